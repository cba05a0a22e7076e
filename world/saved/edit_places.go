package saved

import (
	"slices"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/nav"
)

// A zone counts positions from its map's top left, which moves when an infinite map gains a chunk. So every place
// that may outlast a world carries its Origin, which is what Tiled calls the cell that it counts from, and
// the edition of the world that named its map. Following a world twice is the same as following it once.

// eachPlace visits every place that c has. It may change them.
func (c *Character) eachPlace(visit func(area *string, at *geom.Point, origin *nav.Cell)) {
	visit(&c.Map, &c.Position, &c.Origin)
	if c.Death.Map != "" {
		visit(&c.Death.Map, &c.Death.Position, &c.Death.Origin)
	}
	if c.Displaced != nil {
		d := *c.Displaced
		visit(&d.From.Map, &d.From.Position, &d.From.Origin)
		visit(&d.To.Map, &d.To.Position, &d.To.Origin)
		c.Displaced = &d
	}
}

// FollowMaps gives c's places the names and origins that their maps have in w. One whose map is gone stays as it is.
func (c *Character) FollowMaps(w *content.World) {
	c.eachPlace(func(area *string, at *geom.Point, origin *nav.Cell) {
		*area = w.CurrentName(content.MapThing, *area, c.MapEdition)
		if m := w.Map(*area); m != nil {
			*area, *at, *origin = m.Name, at.Rebased(*origin, m.Origin), m.Origin
		}
	})
	c.MapEdition = max(c.MapEdition, w.Edition())
}

// UseTiledCoordinates has all of c's places count from Tiled's (0, 0), as they do in the database.
func (c *Character) UseTiledCoordinates() {
	c.eachPlace(func(_ *string, at *geom.Point, origin *nav.Cell) {
		*at, *origin = at.Rebased(*origin, nav.Cell{}), nav.Cell{}
	})
}

// UpgradeSave takes a save that has neither origins nor plans to be from w, and reports whether that changed it.
func (c *Character) UpgradeSave(w *content.World) (changed bool) {
	c.eachPlace(func(area *string, _ *geom.Point, origin *nav.Cell) {
		if m := w.CurrentMap(*area, c.MapEdition); m != nil && m.Origin != *origin {
			*origin, changed = m.Origin, true
		}
	})
	c.Quests = slices.Clone(c.Quests)
	for i, p := range c.Quests {
		q := w.Quest(w.CurrentName(content.QuestThing, p.Quest, c.Edition))
		if q != nil && p.Step > 0 && p.Plan == nil {
			c.Quests[i], changed = p.withPlan(q), true
		}
	}
	return changed
}
