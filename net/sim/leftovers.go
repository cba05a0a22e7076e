package sim

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// The world's script may set timers with these names. A keepsake is too far off to ring, so it
// must be in exactly one place for good. A heartbeat is set by "start", and sets itself again.
const keepsake, heartbeat = "keepsake", "heartbeat"

// lastingMap is public in every world, so its shards always have a successor.
const lastingMap = "town"

// leftovers follows the timers and the loot that drains move.
type leftovers struct {
	holders map[int64]*runner    // of each keepsake that is in a zone
	moving  map[int64]world.Time // since when each other one has been on its way
	// loot is when each shard of the lasting map last handed over some.
	loot map[int64]world.Time
	// lossAt is when a node last died or a map was last closed, which may lose what is on its way.
	lossAt world.Time
}

func newLeftovers() leftovers {
	return leftovers{holders: map[int64]*runner{}, moving: map[int64]world.Time{}, loot: map[int64]world.Time{}}
}

// checkTimers looks at each step that has reported something.
func (r *runner) checkTimers(out *shard.Output) {
	if len(out.Reports) == 0 {
		return
	}
	n, held, beats := r.node, map[int64]bool{}, 0
	l := &n.leftovers
	for _, t := range r.shard.Zone().ScriptTimers() {
		if t.Name == heartbeat {
			beats++
		}
		if t.Name != keepsake {
			continue
		}
		if other := l.holders[t.ID]; other != nil && other != r {
			fail("timers", "timer %d is in shards %d and %d", t.ID, other.shard.ID, r.shard.ID)
		}
		if _, moved := l.moving[t.ID]; moved {
			n.tally["timers that came along"]++
		}
		held[t.ID], l.holders[t.ID] = true, r
		delete(l.moving, t.ID)
	}
	if beats > 1 {
		fail("timers", "shard %d has %d of a timer that repeats", r.shard.ID, beats)
	}
	for id, holder := range l.holders {
		if holder == r && !held[id] {
			delete(l.holders, id)
			if r.area.Name == lastingMap {
				l.moving[id] = n.sim.now
			}
		}
	}
	for _, e := range out.Ledger {
		if e.To.Kind == zoneio.InTransit && r.area.Name == lastingMap {
			l.loot[e.To.ID] = n.sim.now
		} else if e.From.Kind == zoneio.InTransit {
			n.tally["heaps that came along"]++
			if e.From.ID>>32 != int64(r.shard.ID>>32) {
				n.tally["heaps that came from another node"]++
			}
		}
	}
}

// checkLeftNothing runs as a shard closes that has not panicked.
func (r *runner) checkLeftNothing() {
	zone := r.shard.Zone()
	if timers, heaps := len(zone.ScriptTimers()), len(zone.Ground()); r.area.Name == lastingMap && timers+heaps > 0 {
		fail("leftovers", "shard %d was closed with %d timers and %d heaps in it", r.shard.ID, timers, heaps)
	}
}

// checkTransit runs after each commit.
func (d *disk) checkTransit() {
	for from, goods := range d.books.transit {
		for item, count := range goods {
			if count < 0 {
				fail("conservation", "%d more %s have arrived from shard %d than left it", -count, item, from)
			}
		}
	}
}

// checkArrivals runs at the end, when nothing can be on its way.
func (s *sim) checkArrivals() {
	l := &s.leftovers
	for _, id := range slices.Sorted(maps.Keys(l.moving)) {
		if l.moving[id] > l.lossAt {
			fail("leftovers", "timer %d left its shard after %v, and never arrived", id, l.moving[id].Sub(start))
		}
	}
	for _, from := range slices.Sorted(maps.Keys(l.loot)) {
		if goods := s.disk.books.transit[from]; len(goods) > 0 && l.loot[from] > l.lossAt {
			fail("leftovers", "%v left shard %d, and never arrived", goods, from)
		}
	}
}
