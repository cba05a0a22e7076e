package saved

import (
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/nav"
)

// Displacement remembers where a character stood until its map was removed or its cell was walled up.
// The character goes back there if the place returns before it has left the cell where it was put instead.
type Displacement struct {
	From Spot `json:"from"`
	To   Spot `json:"to"`
}

// Spot is a position on a map that the world need not have.
type Spot struct {
	Map      string     `json:"map"`
	Position geom.Point `json:"position"`
	// Origin is what Tiled calls the cell that Position counts from. In the database that is (0, 0).
	Origin nav.Cell `json:"-"`
}

func (s Spot) holds(c *Character) bool {
	return content.Key(s.Map) == content.Key(c.Map) && s.Position.Cell() == c.Position.Cell()
}

// Displace puts c at the world's start, because there is no place for it where it stood.
func (c *Character) Displace(w *content.World) {
	from := Spot{c.Map, c.Position, c.Origin}
	if c.Displaced != nil && c.Displaced.To.holds(c) {
		from = c.Displaced.From
	}
	c.Map, c.Position, c.Origin = w.Maps[w.Start.Map].Name, geom.Centre(w.Start.Cell), w.Maps[w.Start.Map].Origin
	c.Displaced = &Displacement{From: from, To: Spot{c.Map, c.Position, c.Origin}}
}

// FormerPlace returns the place that c was displaced from, if it can go back there.
func (c *Character) FormerPlace(w *content.World) (Spot, bool) {
	if c.Displaced == nil || !c.Displaced.To.holds(c) {
		return Spot{}, false
	}
	from := c.Displaced.From
	area := w.Map(from.Map)
	if area == nil || area.Private || !area.Grid.Free(from.Position.Cell()) {
		return Spot{}, false
	}
	return Spot{area.Name, from.Position, from.Origin}, true
}

// ForgetFormerPlace ends the displacement of a character that has played on.
func (c *Character) ForgetFormerPlace() {
	if c.Displaced != nil && !c.Displaced.To.holds(c) {
		c.Displaced = nil
	}
}
