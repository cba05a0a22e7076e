package social

import (
	"cmp"
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	// A party whose leader has been offline for leaderGrace gets one who is online.
	leaderGrace = time.Minute
	sweepPause  = 15 * time.Second
)

var groupCircles = []proto.Roll_Circle{proto.Roll_PARTY, proto.Roll_GUILD}

// Group is a party or a guild, as it is saved. It is a value: Members is never changed in place.
type Group struct {
	ID     int64
	Circle proto.Roll_Circle
	// Name is a guild's.
	Name string
	// Members has the leader first. A group with none has ended.
	Members []Member
}

// Member is a character in a group.
type Member struct {
	ID   world.CharacterID
	Name string
	Rank proto.Member_Rank
}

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

func (g Group) ranking(id world.CharacterID, rank proto.Member_Rank) Group {
	g.Members = slices.Clone(g.Members)
	g.Members[g.indexOf(id)].Rank = rank
	return g
}

// ledBy returns the group with another leader. In a guild the old one stays an officer.
func (g Group) ledBy(id world.CharacterID) Group {
	retired := proto.Member_ORDINARY
	if g.Circle == proto.Roll_GUILD {
		retired = proto.Member_OFFICER
	}
	return g.ranking(g.Members[0].ID, retired).ranking(id, proto.Member_LEADER)
}

// mended returns the group in order of rank and with a leader, or ended if it is a party of one.
func (g Group) mended() Group {
	if len(g.Members) == 0 || len(g.Members) == 1 && g.Circle == proto.Roll_PARTY {
		g.Members = nil
		return g
	}
	g.Members = slices.SortedStableFunc(slices.Values(g.Members), func(a, b Member) int { return cmp.Compare(b.Rank, a.Rank) })
	g.Members[0].Rank = proto.Member_LEADER
	return g
}

// group is one that exists.
type group struct {
	Group
	leaderSeen, anyoneSeen world.Time // online, in a party
}

// tie is a character's place in a circle.
type tie struct {
	character world.CharacterID
	circle    proto.Roll_Circle
}

// Restore takes up the groups from before a restart.
func (s *Service) Restore(groups []Group) {
	for _, g := range groups {
		s.nextGroup = max(s.nextGroup, g.ID+1)
		// A character may have been deleted, and its group not saved again.
		if whole := g.mended(); len(whole.Members) > 0 && slices.Equal(whole.Members, g.Members) {
			s.file(g)
		} else {
			s.change(g)
		}
	}
}

// Party returns the party that a character is in, with its leader first, or nothing.
func (s *Service) Party(id world.CharacterID) (zoneio.PartyID, []Member) {
	if g := s.memberOf[tie{id, proto.Roll_PARTY}]; g != nil {
		return zoneio.PartyID(g.ID), g.Members
	}
	return 0, nil
}

// RemoveFromGroups takes a character that has been deleted out of its groups.
func (s *Service) RemoveFromGroups(id world.CharacterID) {
	for _, circle := range groupCircles {
		if g := s.memberOf[tie{id, circle}]; g != nil {
			s.change(g.without(id))
		}
	}
}

func (s *Service) newGroup(circle proto.Roll_Circle, name string, founder *person) Group {
	s.nextGroup++
	return Group{ID: s.nextGroup - 1, Circle: circle, Name: name}.with(founder)
}

// change is the only way that a group begins, changes or ends. All that follows from that
// is worked out from the difference.
func (s *Service) change(to Group) {
	is := to.mended()
	stayers := s.following(is)
	was := s.file(is)
	if !s.Follower {
		s.out.Saves = append(s.out.Saves, is)
	}
	news := &proto.Roll{Circle: is.Circle}
	for _, m := range was.Members {
		if is.indexOf(m.ID) < 0 {
			news.Gone = append(news.Gone, saved.NameKey(m.Name))
			s.moved(Group{Circle: is.Circle}, PartyChange{Character: m.ID, From: zoneio.PartyID(is.ID), KeepsDungeons: len(is.Members) == 0 && m.ID == heir(was, to)})
		}
	}
	for _, m := range is.Members {
		if !slices.Contains(was.Members, m) {
			news.Members = append(news.Members, s.entry(is.Circle, m.Name, m.Rank))
		}
		if !slices.Contains(stayers, m) {
			s.moved(is, PartyChange{Character: m.ID, To: zoneio.PartyID(is.ID)})
		}
	}
	s.sendRoll(news, s.online(stayers)...)
}

// following returns those of a group's members whose clients show it. A follower that has missed
// some news may have one in two groups, of which it shows the later.
func (s *Service) following(g Group) []Member {
	return slices.DeleteFunc(slices.Clone(g.Members), func(m Member) bool {
		shown := s.memberOf[tie{m.ID, g.Circle}]
		return shown == nil || shown.ID != g.ID
	})
}

// heir returns the last member of a group that ends, or if all go at once, its leader.
func heir(was, to Group) world.CharacterID {
	if len(to.Members) > 0 {
		return to.Members[0].ID
	}
	return was.Members[0].ID
}

// moved tells of a character that has joined or left, and shows it the group that it now has.
func (s *Service) moved(now Group, m PartyChange) {
	if now.Circle == proto.Roll_PARTY {
		s.out.PartyChanges = append(s.out.PartyChanges, m)
	}
	// A follower may hear of a move to another group before it hears of this one.
	if p := s.people[m.Character]; p != nil && (now.ID != 0 || s.memberOf[tie{p.id, now.Circle}] == nil) {
		s.showGroup(now, p)
	}
}

// file puts a group in place of its last state, which it returns.
func (s *Service) file(is Group) (was Group) {
	g := cmp.Or(s.groups[is.ID], &group{leaderSeen: s.Now, anyoneSeen: s.Now})
	was, g.Group = g.Group, is
	for _, m := range was.Members {
		if s.memberOf[tie{m.ID, is.Circle}] == g {
			delete(s.memberOf, tie{m.ID, is.Circle})
		}
	}
	for _, m := range is.Members {
		s.memberOf[tie{m.ID, is.Circle}] = g
	}
	switch s.groups[is.ID] = g; {
	case len(is.Members) == 0:
		delete(s.groups, is.ID)
		if key := saved.NameKey(is.Name); s.guilds[key] == g {
			delete(s.guilds, key)
		}
	case is.Circle == proto.Roll_GUILD:
		s.guilds[saved.NameKey(is.Name)] = g
	default:
		s.sweepAt = min(s.sweepAt, s.Now.Add(sweepPause))
	}
	return was
}

func (s *Service) online(members []Member) (people []*person) {
	for _, m := range members {
		if p := s.people[m.ID]; p != nil {
			people = append(people, p)
		}
	}
	return people
}

// noteAttendance records who of a party, which may be nil, is online now.
func (s *Service) noteAttendance(g *group) {
	if g != nil && s.people[g.Members[0].ID] != nil {
		g.leaderSeen = s.Now
	}
	if g != nil && len(s.online(g.Members)) > 0 {
		g.anyoneSeen = s.Now
	}
}

// sweepParties replaces the leaders who stay away, and ends the parties that all have left.
func (s *Service) sweepParties() {
	s.sweepAt = world.Never
	for _, g := range inOrder(s.groups) {
		if g.Circle != proto.Roll_PARTY {
			continue
		}
		s.noteAttendance(g)
		if s.sweepAt = s.Now.Add(sweepPause); s.Follower {
			continue
		}
		if here := s.online(g.Members); len(here) == 0 && s.Now >= g.anyoneSeen.Add(s.Config.PartyExpiry) {
			s.change(Group{ID: g.ID, Circle: g.Circle})
		} else if len(here) > 0 && s.Now >= g.leaderSeen.Add(leaderGrace) {
			s.change(g.ledBy(here[0].id))
		}
	}
}
