package social

import (
	"cmp"
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

var groupCircles = []proto.Roll_Circle{proto.Roll_PARTY, proto.Roll_GUILD}

// Group is a party or a guild, as it is saved. It is a value: Members is never changed in place.
type Group struct {
	ID     int64
	Circle proto.Roll_Circle
	// Name is empty for a party.
	Name string
	// Members has the leader first. A group with none has ended.
	Members []Member
	// ChangedBy is the member who asked for the change that led to this state, if one did. It is not saved.
	ChangedBy world.CharacterID `json:",omitempty"`
}

// Member is a character in a group.
type Member = zoneio.Member

func (g Group) indexOf(id world.CharacterID) int {
	return slices.IndexFunc(g.Members, func(m Member) bool { return m.ID == id })
}

func (g Group) rankOf(id world.CharacterID) proto.Member_Rank { return g.Members[g.indexOf(id)].Rank }

func (g Group) with(p *person) Group {
	g.Members = append(slices.Clip(g.Members), Member{ID: p.id, Name: p.name})
	return g
}

func (g Group) without(id world.CharacterID) Group {
	g.Members = slices.DeleteFunc(slices.Clone(g.Members), func(m Member) bool { return m.ID == id })
	return g
}

func (g Group) withRank(id world.CharacterID, rank proto.Member_Rank) Group {
	g.Members = slices.Clone(g.Members)
	g.Members[g.indexOf(id)].Rank = rank
	return g
}

// ledBy returns the group with another leader. In a guild the old one stays an officer.
func (g Group) ledBy(id world.CharacterID) Group {
	oldLeaderRank := proto.Member_ORDINARY
	if g.Circle == proto.Roll_GUILD {
		oldLeaderRank = proto.Member_OFFICER
	}
	return g.withRank(g.Members[0].ID, oldLeaderRank).withRank(id, proto.Member_LEADER)
}

// normalized returns the group in order of rank and with a leader, or ended if it is a party of one.
func (g Group) normalized() Group {
	if len(g.Members) == 0 || len(g.Members) == 1 && g.Circle == proto.Roll_PARTY {
		g.Members = nil
		return g
	}
	byRank := func(a, b Member) int { return cmp.Compare(b.Rank, a.Rank) }
	g.Members = slices.SortedStableFunc(slices.Values(g.Members), byRank)
	g.Members[0].Rank = proto.Member_LEADER
	return g
}

// Party returns the party that a character is in, with its leader first, or nothing.
func (s *Service) Party(id world.CharacterID) (zoneio.PartyID, []Member) {
	if g := s.groups.of(id, proto.Roll_PARTY); g != nil {
		return zoneio.PartyID(g.ID), g.Members
	}
	return 0, nil
}

// GroupsOf returns what a character's zone is to know of its party and its guild.
func (s *Service) GroupsOf(id world.CharacterID) zoneio.Groups {
	of := func(circle proto.Roll_Circle) zoneio.Group {
		g := s.groups.of(id, circle)
		if g == nil {
			return zoneio.Group{}
		}
		members := g.Members[:min(len(g.Members), zoneio.MaxMembers)]
		return zoneio.Group{ID: g.ID, Name: g.Name, Size: len(g.Members), Members: members, Rank: g.rankOf(id)}
	}
	return zoneio.Groups{Party: of(proto.Roll_PARTY), Guild: of(proto.Roll_GUILD)}
}
