package world

import "github.com/tickhold/tickhold/world/nav"

// crossEdge sends a character to the place that a cell just off the map stands for. It reports whether it has set out.
func (z *Zone) crossEdge(e *entity, beyond nav.Cell) bool {
	to, ok := z.area.Grid.Beyond(beyond)
	return ok && e.player != nil && z.setOut(e, z.tripTo(to, ToCell, 0)) == accepted
}
