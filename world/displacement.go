package world

// sendBack takes a displaced character to its former place, if a reload has brought that back.
func (z *Zone) sendBack(e *entity) {
	if e.player.Displaced == nil || !e.alive() {
		return
	}
	c := z.stateOf(e)
	if spot, found := c.FormerPlace(z.world); found {
		z.setOut(e, Trip{Purpose: Moved, Map: spot.Map, Cell: spot.Position.Cell()})
	}
}
