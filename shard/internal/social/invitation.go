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
	// InvitationLifetime is how long an invitation may be accepted.
	InvitationLifetime = time.Minute
	// maxInvitations is how many one character keeps. The oldest go first.
	maxInvitations = 8
)

// invitation reserves no place. Every condition is checked again when it is accepted.
type invitation struct {
	circle proto.Roll_Circle
	from   string
	// group is 0 if the host had no party yet.
	group   int64
	guild   string
	expires world.Time
}

// inviter sends invitations and handles their answers.
type inviter struct {
	*shared
	editor *groupEditor
}

// hostGroup returns the group that p may bring someone into. It is nil if p has no party yet.
func (v *inviter) hostGroup(p *person, circle proto.Roll_Circle) (*group, *proto.Rebuff) {
	g, size := v.groups.of(p.id, circle), v.Config.PartySize
	if circle == proto.Roll_GUILD {
		size = v.Config.GuildSize
	}
	switch {
	case g == nil && circle == proto.Roll_GUILD:
		return nil, notInGroup(circle)
	case g == nil:
	case g.rankOf(p.id) == proto.Member_ORDINARY:
		return nil, rankTooLow(circle)
	case len(g.Members) >= size:
		return nil, rebuffFor(proto.Reason_FULL, "The %s is full.", circle.Label())
	}
	return g, nil
}

func (v *inviter) invite(p *person, circle proto.Roll_Circle, name string) *proto.Rebuff {
	g, why := v.hostGroup(p, circle)
	if why != nil {
		return why
	}
	guest, why := v.people.target(p, name)
	if why != nil {
		return why
	}
	if v.groups.of(guest.id, circle) != nil {
		return rebuffFor(proto.Reason_ALREADY_A_MEMBER, "%s is in a %s already.", guest.name, circle.Label())
	}
	i := invitation{circle: circle, from: p.name, expires: v.Now.Add(InvitationLifetime)}
	if g != nil {
		i.group, i.guild = g.ID, g.Name
	}
	replaced := func(old invitation) bool { return old.circle == circle && old.from == p.name }
	open := append(slices.DeleteFunc(v.openInvitations(guest), replaced), i)
	guest.invitations = open[max(0, len(open)-maxInvitations):]
	v.showInvitation(guest, i)
	return nil
}

func (v *inviter) openInvitations(p *person) []invitation {
	p.invitations = slices.DeleteFunc(p.invitations, func(i invitation) bool {
		return i.expires <= v.Now || p.ignores(saved.NameKey(i.from))
	})
	return p.invitations
}

func (v *inviter) showInvitations(p *person) {
	for _, i := range v.openInvitations(p) {
		v.showInvitation(p, i)
	}
}

func (v *inviter) showInvitation(to *person, i invitation) {
	m := &proto.Invitation{Circle: i.circle, From: i.from, Guild: i.guild, Expires: uint64(i.expires)}
	v.outbox.send(&proto.Social{What: &proto.Social_Invitation{Invitation: m}}, to)
}

// answer accepts or declines the invitation that a petition names, or else the latest.
func (v *inviter) answer(p *person, m zoneio.Petitioned) *proto.Rebuff {
	for at, i := range slices.Backward(v.openInvitations(p)) {
		if i.circle != m.Circle || m.Name != "" && saved.NameKey(m.Name) != saved.NameKey(i.from) {
			continue
		}
		host := v.people.named(i.from)
		p.invitations = slices.Delete(p.invitations, at, at+1)
		if m.Verb == proto.Petition_ACCEPT {
			return v.accept(p, host, i)
		}
		if host != nil && !host.ignores(p.key) {
			v.outbox.rebuff(host, 0, rebuffFor(proto.Reason_DECLINED, "%s declines your invitation.", p.name))
		}
		return nil
	}
	return rebuffFor(proto.Reason_NOT_INVITED, "You have no such invitation to a %s.", m.Circle.Label())
}

func (v *inviter) accept(p, host *person, i invitation) *proto.Rebuff {
	if v.groups.of(p.id, i.circle) != nil {
		return rebuffFor(proto.Reason_ALREADY_A_MEMBER, "You are in a %s already.", i.circle.Label())
	}
	if host == nil {
		return notOnline(i.from)
	}
	switch g, why := v.hostGroup(host, i.circle); {
	case why.GetReason() == proto.Reason_FULL:
		return why
	case why != nil || i.group != 0 && (g == nil || g.ID != i.group):
		return rebuffFor(proto.Reason_NOT_INVITED, "%s can no longer bring you into that %s.", i.from, i.circle.Label())
	case g == nil:
		v.editor.change(v.groups.newGroup(i.circle, "", host).with(p))
	default:
		v.editor.change(g.with(p))
	}
	return nil
}
