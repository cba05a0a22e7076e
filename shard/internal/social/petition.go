package social

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/names"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// petitionHandler checks and carries out what characters ask of their groups.
type petitionHandler struct {
	*shared
	editor  *groupEditor
	inviter *inviter
}

// HandlePetition grants or rebuffs what a character asks of its party or guild.
func (s *Service) HandlePetition(id world.CharacterID, m zoneio.Petitioned) {
	if p := s.people.byID[id]; p != nil { // It is nil if another node's update was lost.
		s.outbox.rebuff(p, m.Seq, s.petitions.handle(p, m))
	}
}

func (h *petitionHandler) handle(p *person, m zoneio.Petitioned) *proto.Rebuff {
	g := h.groups.of(p.id, m.Circle)
	switch {
	case m.Verb == proto.Petition_ACCEPT || m.Verb == proto.Petition_DECLINE:
		return h.inviter.answer(p, m)
	case m.Verb == proto.Petition_FOUND && m.Circle == proto.Roll_GUILD:
		return h.foundGuild(p, m.Name)
	case m.Verb == proto.Petition_FOUND:
		return rebuffFor(proto.Reason_INVALID, "A party begins when someone accepts your invitation.")
	case m.Verb == proto.Petition_ADD:
		return h.inviter.invite(p, m.Circle, m.Name)
	case g == nil:
		return notInGroup(m.Circle)
	case m.Verb == proto.Petition_LEAVE:
		h.editor.changeFor(p, g.without(p.id))
	case m.Verb != proto.Petition_DISBAND:
		return h.changeMember(p, g.Group, m)
	case g.rankOf(p.id) != proto.Member_LEADER:
		return rankTooLow(m.Circle)
	default:
		h.editor.changeFor(p, Group{ID: g.ID, Circle: g.Circle, Name: g.Name})
	}
	return nil
}

func rankTooLow(circle proto.Roll_Circle) *proto.Rebuff {
	return rebuffFor(proto.Reason_FORBIDDEN, "Your rank in the %s does not allow that.", circle.Label())
}

func (h *petitionHandler) foundGuild(p *person, name string) *proto.Rebuff {
	name, err := names.CheckGuild(name)
	switch {
	case h.groups.of(p.id, proto.Roll_GUILD) != nil:
		return rebuffFor(proto.Reason_ALREADY_A_MEMBER, "You are in a guild already.")
	case err != nil:
		return rebuffFor(proto.Reason_BAD_NAME, "That name is not allowed: %v.", err)
	case names.PassesForStaff(name):
		return rebuffFor(proto.Reason_BAD_NAME, "That name could be taken for the staff's.")
	case h.groups.guilds[saved.NameKey(name)] != nil:
		return rebuffFor(proto.Reason_NAME_TAKEN, "There is a guild called %q already.", name)
	case h.groups.skeletons[names.Skeleton(name)] > 0:
		return rebuffFor(proto.Reason_NAME_TAKEN, "There is a guild whose name looks like %q already.", name)
	}
	h.editor.change(h.groups.newGroup(proto.Roll_GUILD, name, p))
	return nil
}

// changeMember carries out what one member does to another, who may be offline.
func (h *petitionHandler) changeMember(p *person, g Group, m zoneio.Petitioned) *proto.Rebuff {
	key := saved.NameKey(m.Name)
	at := slices.IndexFunc(g.Members, func(m Member) bool { return saved.NameKey(m.Name) == key })
	if at < 0 {
		return rebuffFor(proto.Reason_NOT_A_MEMBER, "Nobody called %q is in your %s.", m.Name, g.Circle.Label())
	}
	switch rank, other := g.rankOf(p.id), g.Members[at]; {
	case other.ID == p.id:
		return rebuffFor(proto.Reason_INVALID, "That is you.")
	case rank <= other.Rank || m.Verb != proto.Petition_REMOVE && rank != proto.Member_LEADER:
		return rankTooLow(g.Circle)
	case m.Verb == proto.Petition_REMOVE:
		h.editor.changeFor(p, g.without(other.ID))
	case m.Verb == proto.Petition_APPOINT:
		h.editor.changeFor(p, g.ledBy(other.ID))
	case m.Verb == proto.Petition_PROMOTE && g.Circle == proto.Roll_GUILD && other.Rank == proto.Member_ORDINARY:
		h.editor.changeFor(p, g.withRank(other.ID, proto.Member_OFFICER))
	case m.Verb == proto.Petition_DEMOTE && other.Rank == proto.Member_OFFICER:
		h.editor.changeFor(p, g.withRank(other.ID, proto.Member_ORDINARY))
	default:
		return rebuffFor(proto.Reason_INVALID, "There is no such rank for %s in a %s.", other.Name, g.Circle.Label())
	}
	return nil
}
