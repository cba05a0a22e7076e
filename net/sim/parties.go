package sim

import (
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
		if all[g.ID] = g; len(g.Members) == 0 {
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

// absence is a character's stay in a shard where it does not belong.
type absence struct {
	in    *runner
	since world.Time
}

// checkParties fails if anyone who could move is long apart from its party's first member on
// its map, or long in a dungeon with a stranger.
func (n *node) checkParties() {
	apart, patience := map[world.CharacterID]absence{}, gatherPatience
	if len(n.weather.faults) > 0 {
		patience = gatherPatienceInAStorm
	}
	for _, r := range n.shards {
		if r.closed {
			continue
		}
		here := r.shard.Zone().Characters()
		for _, c := range here {
			if !n.misplaced(c, r, here) {
				continue
			}
			if apart[c.ID] = n.apart[c.ID]; apart[c.ID].in != r {
				apart[c.ID] = absence{r, n.now}
			}
			if n.now.Sub(apart[c.ID].since) > patience {
				fail("parties", "%s has long been in shard %d of %s; its party is %+v, and the roster has %+v", c.Name, c.Shard, c.Map, n.groups.of(c.ID, proto.Roll_PARTY), n.roster.Who())
			}
		}
	}
	n.apart = apart
}

func (n *node) misplaced(c world.Character, r *runner, here []world.Character) bool {
	party := n.groups.of(c.ID, proto.Roll_PARTY)
	if r.area.Private && !n.summoned[c.Name] && slices.ContainsFunc(here, func(other world.Character) bool {
		return other.ID != c.ID && !n.summoned[other.Name] && (party.ID == 0 || n.groups.of(other.ID, proto.Roll_PARTY).ID != party.ID)
	}) {
		return true
	}
	for _, m := range party.Members {
		if theirs := n.owners[m.ID]; theirs != nil && theirs.area.Name == r.area.Name {
			if theirs == r && m.ID != c.ID {
				n.tally["mates found together"]++
			}
			guest := r.area.Private && (n.summoned[c.Name] || n.summoned[m.Name])
			return theirs != r && c.Life == world.Alive && c.CalmAt == 0 && !guest
		}
	}
	return false
}

// checkRolls runs once messages have settled. Each client must know its party and its guild.
func (n *node) checkRolls() {
	n.board.Deliver(n.clock())
	for _, p := range n.players {
		if p.bot == nil || !p.collect() {
			continue
		}
		if p.take(len(p.down)); p.bot == nil || p.bot.View() == nil || n.owners[p.id()] == nil {
			continue
		}
		for _, circle := range []proto.Roll_Circle{proto.Roll_PARTY, proto.Roll_GUILD} {
			got, want := map[string]proto.Member_Rank{}, map[string]proto.Member_Rank{}
			for _, m := range p.bot.Circles().Of(circle) {
				got[m.Name] = m.Rank
			}
			for _, m := range n.groups.of(p.id(), circle).Members {
				want[m.Name] = m.Rank
			}
			if n.tally["rolls compared"] += min(len(want), 1); !maps.Equal(got, want) {
				fail("groups", "the %s of %s is %v, and its client has %v", circle.Label(), p.name, want, got)
			}
		}
	}
}
