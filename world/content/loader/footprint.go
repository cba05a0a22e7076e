package loader

import (
	"math"

	"github.com/tickhold/tickhold/world/content/internal/raster"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/tiled"
)

// footprint is some cells, counted from the cell in which a tile is painted.
type footprint []nav.Rect

// reach holds every cell that a footprint can bring onto the map.
func (d *draft) reach() nav.Rect {
	width, height := int32(d.Width), int32(d.Height)
	return nav.Rect{X: -width, Y: -height, Width: 2 * width, Height: 2 * height}
}

// drawnTile is a tile of a layer as Tiled draws it, in pixels from the top left of its cell.
type drawnTile struct {
	drawing tiled.Drawing
	offset  tiled.Point // its layer's
}

func (t drawnTile) move(shape tiled.Shape) tiled.Shape { return shape.Map(t.offset.Add) }

// cellsUnder returns the cells whose centres a tile's picture covers, or else the one under its middle.
func (d *draft) cellsUnder(t drawnTile) nav.Rect {
	least, most := d.inCells(t.move(t.drawing.Frame())).Bounds()
	x, width := centresBetween(least.X, most.X)
	y, height := centresBetween(least.Y, most.Y)
	return nav.Rect{X: x, Y: y, Width: width, Height: height}
}

func centresBetween(from, to float64) (first, count int32) {
	const far = 2 * tiled.MaxSide // span knows no negative columns
	first, count = span(from+far, to+far, 1, 2*far)
	return first - far, count
}

// baseCell returns the one cell that a tile stands on. That is its own cell, moved with its layer, or else the nearest
// cell under its picture. So a tileoffset that centres a wide tree on its cell does not move the tree's wall.
func (d *draft) baseCell(t drawnTile) nav.Rect {
	under := d.cellsUnder(t)
	nearest := func(offset float64, tile int, first, count int32) int32 {
		return int32(min(max(math.Ceil(offset/float64(tile)-0.5), float64(first)), float64(first+count-1)))
	}
	return nav.Rect{
		X: nearest(t.offset.X, d.TileWidth, under.X, under.Width), Width: 1,
		Y: nearest(t.offset.Y, d.TileHeight, under.Y, under.Height), Height: 1,
	}
}

// cellsUnderShapes returns the cells that the collision shapes of one tile block. The shapes and the tile's frame are
// in pixels.
func (w *wallFinder) cellsUnderShapes(shapes []tiled.Shape, frame tiled.Shape, window nav.Rect) (cells footprint) {
	least, most := w.inCells(frame).Bounds()
	var polygons []tiled.Shape
	for _, shape := range shapes {
		shape = w.inCells(shape)
		if !shape.Open {
			polygons = append(polygons, shape)
		} else if w.work.Spend(raster.LineCost(shape, window)) {
			for _, c := range raster.TraceLine(shape, window, most) {
				cells = append(cells, nav.Rect{X: c.X, Y: c.Y, Width: 1, Height: 1})
			}
		}
	}
	covered := raster.CoveredCells(polygons, w.rules.ShapeCover, window, &w.work)
	isOneCell := least == tiled.Point{X: math.Floor(least.X), Y: math.Floor(least.Y)} &&
		most == least.Add(tiled.Point{X: 1, Y: 1})
	if len(polygons) > 0 && !isOneCell && w.rules.ShapeCover > 0 {
		// A wall along a line of the grid may cover too little of the cells on either side. It must not vanish.
		snapped := raster.CoveredCells(snapToGrid(polygons), w.rules.ShapeCover, window, &w.work)
		if countCells(snapped) > countCells(covered) {
			covered = snapped
		}
	}
	return append(cells, covered...)
}

// snapToGrid moves shapes, by half a cell at most, so that their top left is the corner of a cell.
func snapToGrid(shapes []tiled.Shape) (moved []tiled.Shape) {
	least, _ := raster.Bounds(shapes)
	by := tiled.Point{X: math.Ceil(least.X-0.5) - least.X, Y: math.Ceil(least.Y-0.5) - least.Y}
	for _, shape := range shapes {
		moved = append(moved, shape.Map(by.Add))
	}
	return moved
}

func countCells(cells footprint) (n int) {
	for _, r := range cells {
		n += int(r.Width) * int(r.Height)
	}
	return n
}
