package loader

import (
	"bytes"
	"fmt"
	"math"

	"github.com/tickhold/tickhold/world/content/internal/raster"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/tiled"
)

func (d *draft) bounds() nav.Rect { return nav.Rect{Width: int32(d.Width), Height: int32(d.Height)} }

func (d *draft) free(c nav.Cell) bool {
	return d.bounds().Holds(c, nil) && !d.blocked[int(c.Y)*d.Width+int(c.X)]
}

// areaOf returns the cells of the map whose centres lie in the rectangle around
// a shape. Counting every cell that it touches would let a warp that is a pixel
// off the grid cover the arrival cell of the warp back.
func (d *draft) areaOf(shape tiled.Shape) nav.Rect {
	least, most := shape.Bounds()
	x, width := span(least.X, most.X, d.TileWidth, d.Width)
	y, height := span(least.Y, most.Y, d.TileHeight, d.Height)
	return nav.Rect{X: x, Y: y, Width: width, Height: height}
}

// span returns the columns whose centres lie between two pixels, or else the one
// in the middle, less those that are off the map.
func span(from, to float64, tile, columns int) (first, count int32) {
	from, to = from/float64(tile), to/float64(tile)
	low, high := math.Ceil(from-0.5), math.Ceil(to-0.5)
	if low == high {
		low = math.Floor((from + to) / 2)
		high = low + 1
	}
	clamp := func(v float64) int32 { return int32(min(max(v, 0), float64(columns))) }
	return clamp(low), clamp(high) - clamp(low)
}

func (d *draft) middleOf(shape tiled.Shape) nav.Cell {
	least, most := shape.Bounds()
	middle := func(from, to float64, tile int) int32 {
		return int32(min(max(math.Floor((from+to)/2/float64(tile)), -1<<30), 1<<30))
	}
	return nav.Cell{X: middle(least.X, most.X, d.TileWidth), Y: middle(least.Y, most.Y, d.TileHeight)}
}

func (d *draft) covers(shape tiled.Shape, c nav.Cell) bool {
	return shape.Contains(tiled.Point{
		X: (float64(c.X) + 0.5) * float64(d.TileWidth),
		Y: (float64(c.Y) + 0.5) * float64(d.TileHeight),
	})
}

// patchOf returns the cells of a shape, as the rectangle around it and the gaps in that.
// One that holds no cell's centre has the cell under its middle.
func (d *draft) patchOf(shape tiled.Shape) (area nav.Rect, gaps nav.Gaps) {
	if shape.Open {
		return patchAround(d.cellsAlong(shape))
	}
	area = d.areaOf(shape)
	if area.Width <= 1 || area.Height <= 1 {
		return area, nil
	}
	bit, cut := 0, 0
	gaps = make(nav.Gaps, (area.Width*area.Height+7)/8)
	for c := range area.Cells {
		if !d.covers(shape, c) {
			gaps[bit/8] |= 1 << (bit % 8)
			cut++
		}
		bit++
	}
	switch cut {
	case 0:
		return area, nil
	case bit:
		return nav.Rect{X: area.X + area.Width/2, Y: area.Y + area.Height/2, Width: 1, Height: 1}, nil
	}
	return area, gaps
}

// cellsAlong returns the cells of the map that an open polyline runs through. A cell may occur twice.
func (d *draft) cellsAlong(line tiled.Shape) []nav.Cell {
	return raster.TraceLine(d.inCells(line), d.bounds(), tiled.Point{X: float64(d.Width), Y: float64(d.Height)})
}

// inCells returns a shape with cells for its unit, in place of pixels.
func (d *draft) inCells(shape tiled.Shape) tiled.Shape {
	return shape.Map(func(p tiled.Point) tiled.Point {
		return tiled.Point{X: p.X / float64(d.TileWidth), Y: p.Y / float64(d.TileHeight)}
	})
}

// patchAround returns the rectangle around some cells, and the gaps in that.
func patchAround(cells []nav.Cell) (area nav.Rect, gaps nav.Gaps) {
	if len(cells) == 0 {
		return area, nil
	}
	area = aroundCells(0, cells...)
	if area.Width == 1 || area.Height == 1 {
		return area, nil
	}
	gaps = bytes.Repeat([]byte{0xff}, int(area.Width*area.Height+7)/8)
	for _, c := range cells {
		bit := (c.Y-area.Y)*area.Width + c.X - area.X
		gaps[bit/8] &^= 1 << (bit % 8)
	}
	return area, gaps
}

// freeCells returns the free cells of a patch, in a set that callers share.
func (d *draft) freeCells(area nav.Rect, gaps nav.Gaps) *nav.CellSet {
	if cells, ok := d.areas[area]; ok && gaps == nil {
		return cells
	}
	cells := nav.NewCellSet(area, func(c nav.Cell) bool { return d.free(c) && area.Holds(c, gaps) })
	if gaps == nil {
		d.areas[area] = cells
	}
	return cells
}

// maxCovered bounds the time and memory that a few bytes of large objects can ask for.
const maxCovered = 8 * tiled.MaxSide * tiled.MaxSide

// cellsUnderObjects counts once each shape that several have.
func (d *draft) cellsUnderObjects() (cells int) {
	seen := map[string]bool{}
	for _, o := range d.Objects {
		if area, shape := d.areaOf(o.Shape), fmt.Sprint(o.Shape); !seen[shape] {
			seen[shape], cells = true, cells+int(area.Width)*int(area.Height)
			if o.Shape.Open {
				cells += raster.LineCost(d.inCells(o.Shape), d.bounds())
			}
		}
	}
	return cells
}
