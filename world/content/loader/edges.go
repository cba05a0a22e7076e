package loader

import (
	"iter"
	"math"
	"slices"

	"github.com/tickhold/tickhold/world/nav"
)

// placed is a map with its position in a layout. Here each pair of numbers is by axis: x, and then y.
type placed struct {
	*draft
	corner [2]int // the layout's pixel at which its top left cell begins
}

func (p placed) tile() [2]int { return [2]int{p.TileWidth, p.TileHeight} }

func (p placed) pixels() [2]int { return [2]int{p.Width * p.TileWidth, p.Height * p.TileHeight} }

// cellAt returns the column or row that has a pixel of the layout. It may be off the map.
func (p placed) cellAt(axis int, pixel float64) int {
	return int(math.Floor((pixel - float64(p.corner[axis])) / float64(p.tile()[axis])))
}

// neighbour is two maps of a layout that are at most a tile apart.
type neighbour struct{ from, to placed }

func (n neighbour) near() bool {
	for axis := range 2 {
		start := max(n.from.corner[axis], n.to.corner[axis])
		end := min(n.from.corner[axis]+n.from.pixels()[axis], n.to.corner[axis]+n.to.pixels()[axis])
		if start-end > min(n.from.tile()[axis], n.to.tile()[axis]) {
			return false
		}
	}
	return true
}

// neighbours yields each pair both ways round, in the order of the maps. So as not to compare all with
// all, it sorts the maps into squares that are larger than any of them.
func neighbours(maps []placed) iter.Seq[neighbour] {
	side := 1
	for _, p := range maps {
		side = max(side, p.pixels()[0]+p.TileWidth, p.pixels()[1]+p.TileHeight)
	}
	squares := map[[2]int][]int{}
	for i, p := range maps {
		square := [2]int{p.corner[0] / side, p.corner[1] / side}
		squares[square] = append(squares[square], i)
	}
	return func(yield func(neighbour) bool) {
		for i, p := range maps {
			var around []int
			for d := range (nav.Rect{X: -1, Y: -1, Width: 3, Height: 3}).Cells {
				around = append(around, squares[[2]int{p.corner[0]/side + int(d.X), p.corner[1]/side + int(d.Y)}]...)
			}
			slices.Sort(around)
			for _, j := range around {
				if pair := (neighbour{p, maps[j]}); j != i && pair.near() && !yield(pair) {
					return
				}
			}
		}
	}
}

// arrival returns the neighbour's cell that a step off the map leads to. It is half a tile over the border, and
// shares at least half a tile of the border with the cell that is left. Where the tiles differ, the smaller
// counts. Of several free cells it is the one that is most nearly straight ahead.
func (n neighbour) arrival(inside, step nav.Cell) (arrival nav.Cell, ok bool) {
	across, along := 0, 1
	if step.X == 0 {
		across, along = 1, 0
	}
	own, other, cell := n.from.tile(), n.to.tile(), [2]int32{inside.X, inside.Y}
	middle := func(axis int) float64 {
		return float64(n.from.corner[axis]) + (float64(cell[axis])+0.5)*float64(own[axis])
	}
	// A quarter of a pixel less keeps the point off the lines between cells, so that both ways agree.
	ahead := float64(own[across]+min(own[across], other[across]))/2 - 0.25
	aside := float64(own[along]-min(own[along], other[along]))/2 + 0.25
	var to [2]int
	to[across] = n.to.cellAt(across, middle(across)+ahead*float64(step.X+step.Y))
	first, last := n.to.cellAt(along, middle(along)-aside), n.to.cellAt(along, middle(along)+aside)
	straight, least := n.to.cellAt(along, middle(along)), math.MaxInt
	for to[along] = max(first, 0); to[along] <= min(last, [2]int{n.to.Width, n.to.Height}[along]-1); to[along]++ {
		c, off := nav.Cell{X: int32(to[0]), Y: int32(to[1])}, max(to[along]-straight, straight-to[along])
		if off < least && n.to.free(c) {
			arrival, ok, least = c, true, off
		}
	}
	return arrival, ok
}

// edgesTo returns the stretches of a map's border that lead onto its neighbours. Where these overlap, the
// first with a free cell counts. A warp on the border comes before them all.
func edgesTo(grid *nav.Grid, neighbours []neighbour) (edges []nav.Edge) {
	if len(neighbours) == 0 {
		return nil
	}
	width, height := grid.Bounds().Width, grid.Bounds().Height
	for _, side := range []nav.Rect{
		{Y: -1, Width: width, Height: 1}, {X: width, Width: 1, Height: height},
		{Y: height, Width: width, Height: 1}, {X: -1, Width: 1, Height: height},
	} {
		var open *nav.Edge // the edge that the last cell is in
		for beyond := range side.Cells {
			to, cell := stepOff(grid, neighbours, beyond)
			switch {
			case to == nil:
				open = nil
				continue
			case open == nil || open.Map != to.result.Index || !to.allFree(open.Arrivals[len(open.Arrivals)-1], cell):
				edges = append(edges, nav.Edge{Beyond: nav.Rect{X: beyond.X, Y: beyond.Y}, Map: to.result.Index})
				open = &edges[len(edges)-1]
			}
			open.Beyond.Width, open.Beyond.Height = beyond.X-open.Beyond.X+1, beyond.Y-open.Beyond.Y+1
			open.Arrivals = append(open.Arrivals, cell)
		}
	}
	return edges
}

// stepOff returns the map and the cell that a cell just off a grid stands for, or nil.
func stepOff(grid *nav.Grid, neighbours []neighbour, beyond nav.Cell) (*draft, nav.Cell) {
	inside := grid.Inside(beyond)
	if !grid.Free(inside) || grid.WarpAt(inside) != nav.NoWarp {
		return nil, nav.Cell{}
	}
	for _, n := range neighbours {
		if cell, ok := n.arrival(inside, nav.Cell{X: beyond.X - inside.X, Y: beyond.Y - inside.Y}); ok {
			return n.to.draft, cell
		}
	}
	return nil, nav.Cell{}
}

// allFree reports whether the rectangle between two cells has no wall.
func (d *draft) allFree(a, b nav.Cell) bool {
	for c := range aroundCells(0, a, b).Cells {
		if !d.free(c) {
			return false
		}
	}
	return true
}
