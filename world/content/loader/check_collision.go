package loader

import (
	"fmt"
	"slices"

	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/tomlfile"
)

// collisionHint is a rule of [tiled.collision] that is off by default, and that a map may seem to need.
type collisionHint struct {
	key, on, off string
	// cells completes "cells that".
	cells string
	// find returns the free cells of a map that the rule seems to be needed for.
	find func(d *draft) []nav.Cell
}

func (c checker) collisionHints() []collisionHint {
	newWalls := func(rules collisionRules) func(*draft) []nav.Cell {
		return func(d *draft) []nav.Cell { return d.newWallsBy(rules) }
	}
	large := c.manifest.Tiled.Collision
	large.LargeTiles, large.EmptyCells, large.ShapeLayers = true, false, nil
	hints := []collisionHint{
		{"shape_layers", `["*"]`, "[]", "lie under the collision shapes of tiles",
			newWalls(collisionRules{ShapeLayers: []string{"*"}, ShapeCover: large.ShapeCover})},
		{"large_tiles", "true", "false", "lie under wall tiles larger than a cell", newWalls(large)},
		{"object_layers", `["collision*"]`, "[]", "lie in objects on a collision layer",
			newWalls(collisionRules{ObjectLayers: []string{"collision*"}})},
	}
	// A world whose start has no tile makes its ground of something else, such as an image.
	if start := c.world.Start; !c.report.unread["start"] {
		if !slices.Contains(c.maps.drafts[start.Map].newWallsBy(collisionRules{EmptyCells: true}), start.Cell) {
			hints = append(hints, collisionHint{"empty_cells", "true", "false", "have no tile", (*draft).findOpenVoid})
		}
	}
	return hints
}

// suggestCollisionRules warns once of each rule that maps seem to need, unless world.toml has decided on it.
func (c checker) suggestCollisionRules() {
	if c.manifest.document == nil || c.report.unread["tiled"] {
		return
	}
	for _, hint := range c.collisionHints() {
		if c.manifest.document.Has(tomlfile.Path{"tiled", "collision", hint.key}) {
			continue
		}
		var (
			first  *draft
			cells  []nav.Cell
			others int
		)
		for _, d := range c.maps.drafts {
			if len(d.Faults) > 0 {
				continue
			}
			switch found := hint.find(d); {
			case len(found) == 0:
			case first == nil:
				first, cells = d, found
			default:
				others++
			}
		}
		if first != nil {
			c.warnOfCollisionRule(hint, first, cells, others)
		}
	}
}

func (c checker) warnOfCollisionRule(hint collisionHint, d *draft, cells []nav.Cell, otherMaps int) {
	more := ""
	if otherMaps > 0 {
		more = fmt.Sprintf(", as in %d more of the maps", otherMaps)
	}
	x, y := d.result.Coordinates(cells[len(cells)/2])
	c.report.add(Warning, source{d.file, d.Line},
		"players can walk on cells that %s, such as (%d, %d)%s; to make them walls, set %s = %s under "+
			"[tiled.collision] in world.toml, or set it to %s to keep them free",
		hint.cells, x, y, more, hint.key, hint.on, hint.off)
}

// newWallsBy returns the free cells that other rules would block. A map that those rules cannot read has none.
func (d *draft) newWallsBy(rules collisionRules) (cells []nav.Cell) {
	walls, faults := d.wallsBy(rules)
	for i, wall := range walls {
		if wall && !d.blocked[i] && faults == nil {
			cells = append(cells, nav.Cell{X: int32(i % d.Width), Y: int32(i / d.Width)})
		}
	}
	return cells
}

// findOpenVoid returns the free cells with no tile onto which one can step from a tile.
func (d *draft) findOpenVoid() (cells []nav.Cell) {
	empty, faults := d.wallsBy(collisionRules{EmptyCells: true})
	if faults != nil {
		return nil
	}
	isGround := func(x, y int32) bool { return d.free(nav.Cell{X: x, Y: y}) && !empty[int(y)*d.Width+int(x)] }
	for c := range d.bounds().Cells {
		if !d.free(c) || isGround(c.X, c.Y) {
			continue
		}
		if isGround(c.X-1, c.Y) || isGround(c.X+1, c.Y) || isGround(c.X, c.Y-1) || isGround(c.X, c.Y+1) {
			cells = append(cells, c)
		}
	}
	return cells
}
