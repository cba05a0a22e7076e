package sim

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
)

// gatherPatience covers the grace for a fight, and a handoff. In a storm each stage of that may stall.
const gatherPatience, gatherPatienceInAStorm = 3 * time.Second, 8 * time.Second

// groups is parties and guilds, by id.
type groups map[int64]store.Group

func (all groups) inOrder() []store.Group {
	return slices.SortedFunc(maps.Values(all), func(a, b store.Group) int { return int(a.ID - b.ID) })
}

// keep takes up changes, and checks what they lead to.
func (all groups) keep(changed []store.Group) {
	for _, g := range changed {
		all[g.ID] = g
		if len(g.Members) == 0 {
			delete(all, g.ID)
		}
	}
	for _, g := range changed {
		for i, m := range g.Members {
			if (i == 0) != (m.Rank == proto.Member_LEADER) || all.of(m.ID, g.Circle).ID != g.ID {
				fail("groups", "%s is out of place in %+v, among %+v", m.Name, g, all)
			}
		}
	}
}

// of returns a character's only group of a circle, or the zero one.
func (all groups) of(id world.CharacterID, circle proto.Roll_Circle) (found store.Group) {
	for _, g := range all {
		for _, m := range g.Members {
			if m.ID == id && g.Circle == circle && found.ID != 0 {
				fail("groups", "%s is in both %+v and %+v", m.Name, found, g)
			} else if m.ID == id && g.Circle == circle {
				found = g
			}
		}
	}
	return found
}

// mismatch is a character in a shard where it should not be: with a stranger in a dungeon, or
// away from a member of its party.
type mismatch struct {
	who, other world.CharacterID
	in         *runner
}

// checkParties fails if any mismatch lasts long.
func (s *sim) checkParties() {
	since, patience := map[mismatch]world.Time{}, gatherPatience
	if s.faults.inStorm() {
		patience = gatherPatienceInAStorm
	}
	if s.clustered && (s.faults.inStorm() || s.now < s.faults.endedAt.Add(agreeTime)) {
		return // nodes that cannot hear each other cannot gather a party
	}
	for _, r := range s.runners() {
		here := r.shard.Zone().Characters()
		for _, c := range here {
			party := s.groups.of(c.ID, proto.Roll_PARTY)
			for _, other := range append(s.strangers(c, party, r, here), s.missed(c, party, r)...) {
				m := mismatch{c.ID, other, r}
				since[m] = cmp.Or(s.mismatched[m], s.now)
				if s.now.Sub(since[m]) > patience {
					fail("parties", "%s has long been in shard %d of %s, in spite of character %d; "+
						"its party is %+v, and the roster has %+v", c.Name, c.Shard, c.Map, other, party, s.who())
				}
			}
		}
	}
	s.mismatched = since
	if !s.faults.inStorm() {
		s.checkDungeons()
		s.checkPresence()
	}
}

// strangers returns those who share a dungeon with c, and are neither of its party nor guests.
func (s *sim) strangers(
	c world.Character, party store.Group, r *runner, here []world.Character,
) (ids []world.CharacterID) {
	for _, other := range here {
		together := other.ID == c.ID || party.ID != 0 && s.groups.of(other.ID, proto.Roll_PARTY).ID == party.ID
		if r.area.Private && !together && !s.summoned[c.Name] && !s.summoned[other.Name] {
			ids = append(ids, other.ID)
		}
	}
	return ids
}

// missed returns the first of c's party on its map, if that is in another shard and c could move.
func (s *sim) missed(c world.Character, party store.Group, r *runner) []world.CharacterID {
	for _, m := range party.Members {
		switch theirs := s.owner(m.ID); {
		case theirs == nil || theirs.area.Name != r.area.Name:
			continue
		case theirs == r && m.ID != c.ID:
			s.tally["members found together"]++
		case theirs != r && c.Life == world.Alive && c.CalmAt == 0 &&
			(!r.area.Private || !s.summoned[c.Name] && !s.summoned[m.Name]):
			return []world.CharacterID{m.ID}
		}
		break
	}
	return nil
}

// checkRolls runs once messages have settled. Each client must know its party and its guild.
func (s *sim) checkRolls() {
	for _, n := range s.nodes {
		n.gateway.Deliver(s.clock())
	}
	for _, p := range s.players {
		if p.bot == nil {
			continue
		}
		open := p.collect()
		if !open {
			continue
		}
		p.take(len(p.down))
		if p.bot == nil || p.bot.View() == nil || p.node.owners[p.id()] == nil ||
			p.bot.View().Epoch != s.disk.characters[p.id()].Epoch {
			continue
		}
		for _, circle := range []proto.Roll_Circle{proto.Roll_PARTY, proto.Roll_GUILD} {
			got, want := map[string]proto.Member_Rank{}, map[string]proto.Member_Rank{}
			for _, m := range p.bot.Circles().Of(circle) {
				got[m.Name] = m.Rank
			}
			for _, m := range s.groups.of(p.id(), circle).Members {
				want[m.Name] = m.Rank
			}
			s.tally["rolls compared"] += min(len(want), 1)
			if !maps.Equal(got, want) {
				fail("groups", "the %s of %s is %v, and its client has %v", circle.Label(), p.name, want, got)
			}
		}
	}
}
