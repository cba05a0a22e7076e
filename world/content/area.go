package content

import (
	"math"

	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/tiled"
)

func (d *draft) free(c nav.Cell) bool { return !d.blocked[int(c.Y)*d.Width+int(c.X)] }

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

func (d *draft) middleOf(shape tiled.Shape) (x, y int) {
	least, most := shape.Bounds()
	return int(math.Floor((least.X + most.X) / 2 / float64(d.TileWidth))), int(math.Floor((least.Y + most.Y) / 2 / float64(d.TileHeight)))
}

func (d *draft) covers(shape tiled.Shape, c nav.Cell) bool {
	return shape.Contains(tiled.Point{X: (float64(c.X) + 0.5) * float64(d.TileWidth), Y: (float64(c.Y) + 0.5) * float64(d.TileHeight)})
}

// freeCells returns the free cells of an area, in a slice that callers share.
func (d *draft) freeCells(area nav.Rect) []nav.Cell {
	cells, ok := d.areas[area]
	if !ok {
		for c := range area.Cells {
			if d.free(c) {
				cells = append(cells, c)
			}
		}
		d.areas[area] = cells
	}
	return cells
}
