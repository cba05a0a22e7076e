package social

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	invitationLasts = time.Minute
	// maxInvitations is how many one character keeps. The oldest go first.
	maxInvitations = 8
)

// invitation promises nothing: all is checked again when it is accepted.
type invitation struct {
	circle proto.Roll_Circle
	from   string
	// group is 0 if the host had no party yet.
	group   int64
	guild   string
	expires world.Time
}

// hosting returns the group that p may bring someone into. It is nil for a party yet to begin.
func (s *Service) hosting(p *person, circle proto.Roll_Circle) (*group, *proto.Rebuff) {
	g, size := s.memberOf[tie{p.id, circle}], s.Config.PartySize
	if circle == proto.Roll_GUILD {
		size = s.Config.GuildSize
	}
	switch {
	case g == nil && circle == proto.Roll_GUILD:
		return nil, inNone(circle)
	case g == nil:
	case g.rankOf(p.id) == proto.Member_ORDINARY:
		return nil, outranked(circle)
	case len(g.Members) >= size:
		return nil, no(proto.Reason_FULL, "The %s is full.", circle.Label())
	}
	return g, nil
}

func (s *Service) invite(p *person, circle proto.Roll_Circle, name string) *proto.Rebuff {
	g, why := s.hosting(p, circle)
	if why != nil {
		return why
	}
	guest, why := s.reach(p, name)
	if why != nil {
		return why
	}
	if s.memberOf[tie{guest.id, circle}] != nil {
		return no(proto.Reason_ALREADY_A_MEMBER, "%s is in a %s already.", guest.name, circle.Label())
	}
	i := invitation{circle: circle, from: p.name, expires: s.Now.Add(invitationLasts)}
	if g != nil {
		i.group, i.guild = g.ID, g.Name
	}
	open := append(slices.DeleteFunc(s.openInvitations(guest), func(old invitation) bool { return old.circle == circle && old.from == p.name }), i)
	guest.invitations = open[max(0, len(open)-maxInvitations):]
	s.showInvitation(guest, i)
	return nil
}

func (s *Service) openInvitations(p *person) []invitation {
	p.invitations = slices.DeleteFunc(p.invitations, func(i invitation) bool { return i.expires <= s.Now })
	return p.invitations
}

func (s *Service) showInvitations(p *person) {
	for _, i := range s.openInvitations(p) {
		s.showInvitation(p, i)
	}
}

func (s *Service) showInvitation(to *person, i invitation) {
	s.send(&proto.Social{What: &proto.Social_Invitation{Invitation: &proto.Invitation{Circle: i.circle, From: i.from, Guild: i.guild, Expires: uint64(i.expires)}}}, to)
}

// answer accepts or declines the invitation that a petition names, or else the latest.
func (s *Service) answer(p *person, m zoneio.Petitioned) *proto.Rebuff {
	for at, i := range slices.Backward(s.openInvitations(p)) {
		if i.circle != m.Circle || m.Name != "" && saved.NameKey(m.Name) != saved.NameKey(i.from) {
			continue
		}
		host := s.named(i.from)
		if p.invitations = slices.Delete(p.invitations, at, at+1); m.Verb == proto.Petition_ACCEPT {
			return s.accept(p, host, i)
		}
		if host != nil {
			s.rebuff(host, 0, no(proto.Reason_DECLINED, "%s declines your invitation.", p.name))
		}
		return nil
	}
	return no(proto.Reason_NOT_INVITED, "You have no such invitation to a %s.", m.Circle.Label())
}

func (s *Service) accept(p, host *person, i invitation) *proto.Rebuff {
	if s.memberOf[tie{p.id, i.circle}] != nil {
		return no(proto.Reason_ALREADY_A_MEMBER, "You are in a %s already.", i.circle.Label())
	}
	if host == nil {
		return notOnline(i.from)
	}
	switch g, why := s.hosting(host, i.circle); {
	case why.GetReason() == proto.Reason_FULL:
		return why
	case why != nil || i.group != 0 && (g == nil || g.ID != i.group):
		return no(proto.Reason_NOT_INVITED, "%s can no longer bring you into that %s.", i.from, i.circle.Label())
	case g == nil:
		s.change(s.newGroup(i.circle, "", host).with(p))
	default:
		s.change(g.with(p))
	}
	return nil
}
