package roster

import (
	"slices"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
)

// A shard whose map a new world has changed or lacks is retired. It keeps the old world,
// and becomes a draining shard of the map that takes its place, under a number above all
// others. So it empties as any drain does, and [placement.obstacle] finds who has no place to stand.

// firstRetired is above the number of any shard that serves.
const firstRetired = 100_001

// swapWorld goes on with another world, for which the tuning has already been changed.
func (sc *scaler) swapWorld(to *content.World) {
	var waiting []*presence
	for i := range sc.shards.maps {
		waiting = append(waiting, slices.Concat(sc.shards.maps[i].line.ranks[:]...)...)
	}
	for _, p := range waiting {
		sc.queue.stopWaiting(p)
	}
	sc.scanner.LookForCorpses()
	from, maps := sc.config.World, sc.shards.maps
	sc.config.World, sc.shards.maps = to, make([]mapInfo, len(to.Maps))
	var retired []*shardInfo
	for _, was := range from.Maps {
		is, old := to.CurrentMap(was.Name, from.Edition()), maps[was.Index]
		if is != nil && is == to.Map(was.Name) {
			sc.shards.maps[is.Index] = old
			sc.shards.maps[is.Index].shards = nil
		}
		keeps := is != nil && world.Keeps(from, to, was, is)
		for _, s := range old.shards {
			s.area = is
			if is == nil {
				s.area, s.orphaned = to.Maps[to.Start.Map], true
			}
			if !keeps || s.number >= firstRetired {
				retired = append(retired, s)
				continue
			}
			sc.shards.maps[is.Index].shards = append(sc.shards.maps[is.Index].shards, s)
			if !s.handingOver { // or its scripts would start again as it closes
				sc.emit(Post{s.id, shard.Order{Order: zoneio.Reload{World: to, Map: is}}})
			}
		}
	}
	for _, t := range sc.transfers.pending {
		t.To.Map = to.CurrentName(content.MapThing, t.To.Map, from.Edition())
	}
	for _, p := range sc.presences.byID {
		if p.trip != nil {
			p.trip.FollowMaps(to)
		}
	}
	for i, s := range retired {
		m := &sc.shards.maps[s.area.Index]
		sc.transfers.retire(s)
		s.number, m.shards = firstRetired+i, append(m.shards, s)
		if !s.draining {
			sc.shards.startDrain(s)
		}
	}
	for _, area := range to.Maps {
		sc.drainReassigned(area)
		for sc.shards.lacksShard(area) {
			sc.shards.open(area)
		}
	}
	for _, p := range waiting {
		sc.lifecycle.reconcile(p)
	}
}
