package client

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
)

// Interact returns the command that uses an object.
func Interact(id uint64) *proto.Command {
	return &proto.Command{Action: &proto.Command_Interact{Interact: id}}
}

// StateOf returns the state in which the character finds an object, or nil for any other entity.
func (v *View) StateOf(e *Entity) *proto.ObjectState {
	return e.Object.StateFor(e.ID, e.Appearance, v.objectStates)
}

// Walls returns what blocks the character: the grid of [View.Area], without its barriers while that is a ghost.
func (v *View) Walls() *nav.Grid {
	if me := v.Me(); me != nil && me.State == proto.State_GHOST {
		return v.Area.Grid.WithoutBarriers()
	}
	return v.Area.Grid
}

// Beside returns the free cell next to an object that is nearest to another cell, if it has one. A character there
// can use it.
func (v *View) Beside(o *proto.Object, from nav.Cell) (cell nav.Cell, found bool) {
	return v.Area.Grid.Beside(nav.Rect{X: o.X, Y: o.Y, Width: int32(o.Width), Height: int32(o.Height)}, from)
}

func (v *View) applyObjects(update *proto.View) {
	if update.ObjectStates != nil {
		v.objectStates = update.ObjectStates
	}
	if update.Barriers != nil {
		v.barriers = update.Barriers.AppliedTo(v.barriers)
		v.setArea(v.Area)
	}
}

// setArea gives the view a map, which may be nil. Sessions share maps, so with barriers the view has a copy.
func (v *View) setArea(area *Map) {
	v.Area = area
	if area != nil && !slices.Equal(area.Grid.Barriers(), v.barriers) {
		v.Area = new(*area)
		v.Area.Grid = area.Grid.WithBarriers(v.barriers)
	}
}
