package social

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// guildName is words with one space between them. A zone has checked its length.
var guildName = regexp.MustCompile(`^[\pL\p{Nd}][\pL\p{Mn}\p{Mc}\p{Nd}'-]*( [\pL\p{Nd}][\pL\p{Mn}\p{Mc}\p{Nd}'-]*)*$`)

// HandlePetition grants or rebuffs what a character asks of its party or guild.
func (s *Service) HandlePetition(id world.CharacterID, m zoneio.Petitioned) {
	if p := s.people[id]; p != nil { // or else word of it from another node was lost
		s.rebuff(p, m.Seq, s.grant(p, m))
	}
}

func (s *Service) grant(p *person, m zoneio.Petitioned) *proto.Rebuff {
	g := s.memberOf[tie{p.id, m.Circle}]
	switch {
	case m.Verb == proto.Petition_ACCEPT || m.Verb == proto.Petition_DECLINE:
		return s.answer(p, m)
	case m.Verb == proto.Petition_FOUND && m.Circle == proto.Roll_GUILD:
		return s.found(p, norm.NFC.String(m.Name))
	case m.Verb == proto.Petition_FOUND:
		return no(proto.Reason_INVALID, "A party begins when someone accepts your invitation.")
	case m.Verb == proto.Petition_ADD:
		return s.invite(p, m.Circle, m.Name)
	case g == nil:
		return inNone(m.Circle)
	case m.Verb == proto.Petition_LEAVE:
		s.change(g.without(p.id))
	case m.Verb != proto.Petition_DISBAND:
		return s.rule(p, g.Group, m)
	case g.rankOf(p.id) != proto.Member_LEADER:
		return outranked(m.Circle)
	default:
		s.change(Group{ID: g.ID, Circle: g.Circle, Name: g.Name})
	}
	return nil
}

func outranked(circle proto.Roll_Circle) *proto.Rebuff {
	return no(proto.Reason_FORBIDDEN, "Your rank in the %s does not allow that.", circle.Label())
}

func (s *Service) found(p *person, name string) *proto.Rebuff {
	switch {
	case s.memberOf[tie{p.id, proto.Roll_GUILD}] != nil:
		return no(proto.Reason_ALREADY_A_MEMBER, "You are in a guild already.")
	case !guildName.MatchString(name) || strings.ContainsFunc(name, saved.Invisible):
		return no(proto.Reason_BAD_NAME, "A guild's name has words of letters and digits, with one space between them.")
	case s.guilds[saved.NameKey(name)] != nil:
		return no(proto.Reason_NAME_TAKEN, "There is a guild called %q already.", name)
	}
	s.change(s.newGroup(proto.Roll_GUILD, name, p))
	return nil
}

// rule is for what one member does to another, who may be offline.
func (s *Service) rule(p *person, g Group, m zoneio.Petitioned) *proto.Rebuff {
	key := saved.NameKey(m.Name)
	at := slices.IndexFunc(g.Members, func(m Member) bool { return saved.NameKey(m.Name) == key })
	if at < 0 {
		return no(proto.Reason_NOT_A_MEMBER, "Nobody called %q is in your %s.", m.Name, g.Circle.Label())
	}
	switch rank, other := g.rankOf(p.id), g.Members[at]; {
	case other.ID == p.id:
		return no(proto.Reason_INVALID, "That is you.")
	case rank <= other.Rank || m.Verb != proto.Petition_REMOVE && rank != proto.Member_LEADER:
		return outranked(g.Circle)
	case m.Verb == proto.Petition_REMOVE:
		s.change(g.without(other.ID))
	case m.Verb == proto.Petition_APPOINT:
		s.change(g.ledBy(other.ID))
	case m.Verb == proto.Petition_PROMOTE && g.Circle == proto.Roll_GUILD && other.Rank == proto.Member_ORDINARY:
		s.change(g.ranking(other.ID, proto.Member_OFFICER))
	case m.Verb == proto.Petition_DEMOTE && other.Rank == proto.Member_OFFICER:
		s.change(g.ranking(other.ID, proto.Member_ORDINARY))
	default:
		return no(proto.Reason_INVALID, "There is no such rank for %s in a %s.", other.Name, g.Circle.Label())
	}
	return nil
}
