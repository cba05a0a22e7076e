package roster

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
)

// A shard whose map a new world has changed or lacks is retired. It keeps the old world,
// and becomes a draining shard of the map that takes its place, under a number above all
// others. So it empties as any drain does, and [Roster.misfit] catches who has no place.

// firstRetired is above the number of any shard that serves.
const firstRetired = 100_001

// swapWorld goes on with another world, for which the tuning has already been changed.
func (r *Roster) swapWorld(to *content.World) {
	var waiting []*presence
	for i := range r.maps {
		waiting = append(waiting, slices.Concat(r.maps[i].line.ranks[:]...)...)
	}
	for _, p := range waiting {
		r.stopWaiting(p)
	}
	r.lookForCorpses()
	from, maps := r.config.World, r.maps
	r.config.World, r.maps = to, make([]mapSeats, len(to.Maps))
	var retired []*seats
	for _, was := range from.Maps {
		is, old := to.CurrentMap(was.Name, from.Edition()), maps[was.Index]
		if is != nil && is == to.Map(was.Name) {
			r.maps[is.Index] = old
			r.maps[is.Index].shards = nil
		}
		keeps := is != nil && world.Keeps(from, to, was, is)
		for _, s := range old.shards {
			if s.area = is; is == nil {
				s.area, s.orphaned = to.Maps[to.Start.Map], true
			}
			if !keeps || s.number >= firstRetired {
				retired = append(retired, s)
				continue
			}
			r.maps[is.Index].shards = append(r.maps[is.Index].shards, s)
			if !s.handingOver { // or its scripts would start again as it closes
				r.emit(Post{s.id, shard.Order{Order: zoneio.Reload{World: to, Map: is}}})
			}
		}
	}
	for _, t := range r.transfers.pending {
		t.to.Map = to.CurrentName(content.MapThing, t.to.Map, from.Edition())
	}
	for _, p := range r.characters {
		if p.trip != nil {
			p.trip.FollowMaps(to)
		}
	}
	for i, s := range retired {
		m := &r.maps[s.area.Index]
		r.retire(s)
		if s.number, m.shards = firstRetired+i, append(m.shards, s); !s.draining {
			r.startDrain(s)
		}
	}
	for _, area := range to.Maps {
		r.shed(area)
		for r.lacksShard(area) {
			r.open(area)
		}
	}
	for _, p := range waiting {
		r.reconcile(p)
	}
}

// misfit returns why a handoff has no place to stand on the map that it is bound for, or NONE.
func (r *Roster) misfit(h *zoneio.Handoff, area *content.Map) proto.Reason {
	name, cell, known := h.Destination()
	switch {
	case !known:
	case r.config.World.Map(name) != area:
		return proto.Reason_NO_SUCH_MAP
	case !area.Grid.Free(cell):
		return proto.Reason_BLOCKED
	}
	return proto.Reason_NONE
}

// relay lays a corpse from one shard in another, if the place where it lay is still there.
func (r *Roster) relay(corpse world.Corpse, from *seats, number int) {
	switch {
	case from.orphaned || !from.area.Grid.Free(corpse.Position.Rebased(corpse.Origin, from.area.Origin).Cell()):
	case !r.holds(from.area, from.number): // its new node finds it in the database
	case !from.area.Private:
		r.lay(corpse, r.restingPlace(corpse.Owner, from.area, number))
	case !from.draining: // a dungeon that has crashed
		r.lay(corpse, from)
	}
}
