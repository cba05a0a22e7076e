package loader

import (
	"slices"
	"strings"

	"github.com/tickhold/tickhold/world/content/internal/raster"
	"github.com/tickhold/tickhold/world/content/internal/worldfs"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/tiled"
)

// findWalls blocks every cell that one of the rules blocks.
func (d *draft) findWalls(rules collisionRules) {
	var faults []error
	d.blocked, faults = d.wallsBy(rules)
	d.Faults = append(d.Faults, faults...)
	for _, blocked := range d.blocked {
		if blocked {
			d.counts.Blocked++
		}
	}
}

// wallFinder applies one set of rules to one map.
type wallFinder struct {
	*draft
	rules collisionRules
	work  raster.Budget
}

// wallsBy returns, row by row, whether the rules block each cell. It does not change the draft.
func (d *draft) wallsBy(rules collisionRules) (walls []bool, faults []error) {
	w := &wallFinder{d, rules, maxCovered}
	note := func(err error) {
		if err != nil {
			faults = append(faults, err)
		}
	}
	walls = make([]bool, d.Width*d.Height)
	if rules.EmptyCells {
		for _, layer := range d.Layers {
			note(w.markTiles(walls, layer, func(_ uint32, t drawnTile) (footprint, error) {
				return footprint{d.cellsUnder(t)}, nil
			}))
		}
		for i, painted := range walls {
			walls[i] = !painted
		}
	}
	for _, layer := range d.Layers {
		note(w.blockTiles(walls, layer))
	}
	for _, o := range d.Objects {
		note(w.blockObject(walls, o))
	}
	if w.work < 0 {
		const message = "its tiles and shapes cover too many cells between them; use fewer or smaller ones"
		note(&tiled.Error{File: d.file, Line: d.Line, Message: message})
	}
	return walls, faults
}

// matchesLayer reports whether a pattern fits a layer's name or, if it has a '/', the layer's path.
func matchesLayer(patterns []string, name, path string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return pattern == "*" || worldfs.Matches(pattern, name) ||
			strings.Contains(pattern, "/") && worldfs.Matches(pattern, path)
	})
}

func (w *wallFinder) blockTiles(walls []bool, layer tiled.Layer) error {
	collision := matchesLayer(w.rules.Layers, layer.Name, layer.Path)
	shaped := matchesLayer(w.rules.ShapeLayers, layer.Name, layer.Path)
	if !collision && !shaped && w.rules.TileProperty == "" {
		return nil
	}
	return w.markTiles(walls, layer, func(gid uint32, t drawnTile) (footprint, error) {
		return w.cellsBlockedBy(gid, t, collision, shaped)
	})
}

// cellsBlockedBy judges a tile on a layer that may be a collision layer, and may be one of shape_layers.
func (w *wallFinder) cellsBlockedBy(gid uint32, t drawnTile, collision, shaped bool) (cells footprint, err error) {
	solid := collision
	if tile, ok := w.Tile(gid); ok {
		free := slices.Contains(w.rules.FreeTiles, tile.ID)
		solid = collision && !free && !w.rules.TileShapes
		shaped = shaped || collision && !free && w.rules.TileShapes
		var details tiled.TileDetails
		if shaped || w.rules.TileProperty != "" {
			details, err = tile.Details()
		}
		solid = solid || details.Properties.Has(w.rules.TileProperty)
		if shaped && len(details.Shapes) > 0 {
			for i, shape := range details.Shapes {
				details.Shapes[i] = t.move(t.drawing.Move(shape))
			}
			cells = w.cellsUnderShapes(details.Shapes, t.move(t.drawing.Frame()), w.reach())
		}
	}
	if solid && w.rules.LargeTiles {
		cells = append(cells, w.cellsUnder(t))
	} else if solid {
		cells = append(cells, w.baseCell(t))
	}
	return cells, err
}

// markTiles marks the footprint of each tile of a layer. It asks once for that of each kind of tile.
func (w *wallFinder) markTiles(
	marks []bool, layer tiled.Layer, footprintOf func(gid uint32, t drawnTile) (footprint, error),
) error {
	tiles, err := layer.FlippedTiles()
	if err != nil {
		return err
	}
	var (
		known = map[uint32]footprint{}
		last  uint32
		cells footprint
	)
	for i, gid := range tiles {
		if tiled.IsEmpty(gid) {
			continue
		}
		if gid != last {
			var ok bool
			cells, ok = known[gid]
			if !ok {
				drawing, err := w.Place(gid)
				if err != nil {
					return err
				}
				if cells, err = footprintOf(gid, drawnTile{drawing, layer.Offset}); err != nil {
					return err
				}
				known[gid] = cells
			}
			last = gid
		}
		if len(cells) > 0 {
			w.work++ // one cell for each tile is free, since the layer holds as many
			w.mark(marks, cells, nav.Cell{X: int32(i % w.Width), Y: int32(i / w.Width)})
		}
	}
	return nil
}

// mark sets those cells of a footprint that are on the map.
func (w *wallFinder) mark(marks []bool, cells footprint, from nav.Cell) {
	for _, r := range cells {
		x, y := int(from.X+r.X), int(from.Y+r.Y)
		left, right := max(x, 0), min(x+int(r.Width), w.Width)
		top, bottom := max(y, 0), min(y+int(r.Height), w.Height)
		if !w.work.Spend(max(right-left, 1) * max(bottom-top, 1)) {
			return
		}
		for row := top; row < bottom; row++ {
			for column := left; column < right; column++ {
				marks[row*w.Width+column] = true
			}
		}
	}
}

func (w *wallFinder) blockObject(walls []bool, o tiled.Object) error {
	// An object with a class on a layer of walls, such as a warp, is something else.
	onWallLayer := o.Class == "" && o.TileClass == "" && matchesLayer(w.rules.ObjectLayers, o.Layer, o.LayerPath)
	if onWallLayer || hasClass(o, w.rules.Objects) {
		w.blockShape(walls, o.Shape)
	}
	if !matchesLayer(w.rules.ShapeLayers, o.Layer, o.LayerPath) {
		return nil
	}
	shapes, err := o.TileShapes()
	if len(shapes) > 0 {
		w.mark(walls, w.cellsUnderShapes(shapes, o.Shape, w.bounds()), nav.Cell{})
	}
	return err
}

func (w *wallFinder) blockShape(walls []bool, shape tiled.Shape) {
	if shape.Open {
		if w.work.Spend(raster.LineCost(w.inCells(shape), w.bounds())) {
			for _, c := range w.cellsAlong(shape) {
				walls[int(c.Y)*w.Width+int(c.X)] = true
			}
		}
		return
	}
	area := w.areaOf(shape)
	if !w.work.Spend(countCells(footprint{area})) {
		return
	}
	for c := range area.Cells {
		if w.covers(shape, c) {
			walls[int(c.Y)*w.Width+int(c.X)] = true
		}
	}
}
