package effects

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/nav"
)

// pushStep is how far a push goes between two looks for a wall.
const pushStep = proto.UnitsPerCell / 4

// Push moves a living entity at once, so many cells in a direction, and returns how many it has gone. It stops short
// of a wall, a warp and the edge of the map. A mob of a kind that cannot walk stays where it is.
func (r *Rules) Push(e *entity.Entity, direction geom.Point, cells float64) float64 {
	if e.Mob != nil && e.Mob.Speed == 0 {
		return 0
	}
	from, to, length := e.Position, e.Position, geom.Units(cells)
	for gone := int32(0); gone < length; {
		gone = min(gone+pushStep, length)
		next := from.Along(direction, gone)
		if !r.mayBePushed(to.Cell(), next.Cell()) {
			break
		}
		to = next
	}
	if to == from {
		return 0
	}
	r.z.Movement.Put(e, to)
	r.z.Views.ShowAction(0, e, &proto.Event{What: &proto.Event_Push{Push: &proto.Push{
		Target: uint64(e.ID), FromX: from.X, FromY: from.Y, X: to.X, Y: to.Y,
	}}})
	return from.Distance(to) / proto.UnitsPerCell
}

func (r *Rules) mayBePushed(from, to nav.Cell) bool {
	grid := r.z.Map.Grid
	if from == to {
		return true
	}
	return grid.CanStep(from, to) && (grid.WarpAt(to) == nav.NoWarp || grid.WarpAt(to) == grid.WarpAt(from))
}
