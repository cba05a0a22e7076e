package travel

import (
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/space"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/zoneio"
)

func (r *Rules) enterCell(change space.CellChange) {
	r.enterRegions(change.Entity, change.From)
	switch grid := r.z.Map.Grid; {
	case !change.Walked:
		r.standInWarp(change.Entity)
	case grid.WarpAt(change.From) != nav.NoWarp || grid.WarpAt(change.Entity.Position.Cell()) != nav.NoWarp:
		r.enterWarp(change.Entity)
	}
}

// standInWarp keeps a warp from firing for a character that has been put on it.
func (r *Rules) standInWarp(e *entity.Entity) {
	*r.warps.Of(e) = r.z.Map.Grid.WarpAt(e.Position.Cell())
}

// enterWarp fires the warp that a character has just stepped into. One that it was already in does not fire.
func (r *Rules) enterWarp(e *entity.Entity) {
	grid, left := r.z.Map.Grid, *r.warps.Of(e)
	r.standInWarp(e)
	warp := *r.warps.Of(e)
	if warp == nav.NoWarp || warp == left {
		return
	}
	if end, walking := r.z.Movement.PathEnd(e); walking && grid.WarpAt(end) != warp {
		return // a diagonal step clips the corner of a warp that the path goes around
	}
	if to := grid.Warps()[warp].To; to.Map == r.z.Map.Index {
		r.z.Movement.Put(e, geom.Centre(to.Cell))
	} else {
		r.SetOut(e, r.TripTo(to, zoneio.ToCell, 0))
	}
}

// crossEdge sends a character to the place that a cell just off the map stands for, and reports whether it has set out.
func (r *Rules) crossEdge(e *entity.Entity, beyond nav.Cell) bool {
	to, ok := r.z.Map.Grid.Beyond(beyond)
	return ok && e.Player != nil && r.SetOut(e, r.TripTo(to, zoneio.ToCell, 0)) == zone.Accepted
}

// ArriveInRegions tells handlers of the regions in which a character that is new to the zone stands.
func (r *Rules) ArriveInRegions(e *entity.Entity) { r.enterRegions(e, nav.Cell{X: -1}) }

// enterRegions tells handlers of the regions that a living character has entered since it was in a cell.
func (r *Rules) enterRegions(e *entity.Entity, from nav.Cell) {
	for i := range r.z.Map.Regions {
		region := &r.z.Map.Regions[i]
		if !region.Area.Holds(e.Position.Cell(), region.Gaps) || region.Area.Holds(from, region.Gaps) || !e.Alive() {
			continue
		}
		entered := event.Region{ID: e.ID, Name: region.Name}
		if !r.z.Handlers.Handles(entered.Topic()) {
			continue
		}
		entered.Properties = event.PropertiesOf(region.Properties)
		dispatch.Notify(r.z.Handlers, entered)
	}
}
