package nav

import (
	"iter"
	"slices"
)

// NoWarp is what [Grid.WarpAt] returns for a cell outside every warp.
const NoWarp = -1

// Warp sends whoever steps into its area to another place.
type Warp struct {
	Area Rect
	Gaps Gaps
	To   Place
}

// Grid is the walls, warps and edges of one map.
type Grid struct {
	width, height int32
	nodes         []node   // by cell, row by row
	offsets       [8]int32 // by step: how far it moves in nodes
	free          rankedSet
	regions       regions

	warps       []Warp
	inWarps     rankedSet
	warpIndexes []int32 // by rank in inWarps

	edges  []Edge
	beyond map[Cell]Place // by each cell of the edges

	barriers []uint32
	open     *Grid // the same without its barriers, or nil if it has none
}

// node is what searches need to know of a cell. It is small, as a map may have millions.
type node struct {
	// Each of these has a bit for each step: it can be taken from here; a jump by it stops here; a jump by it from
	// here comes to such a stop.
	steps, stops, ahead uint8
	flags               uint8
}

// The flags of a node.
const (
	isFree = 1 << iota
	byWarp // it or a neighbour is in a warp
)

const wall = -1

// NewGrid returns the grid of a map whose cells, row by row, are blocked or
// not. Where warps overlap, the first one counts.
func NewGrid(width, height int, blocked []bool, warps []Warp) *Grid {
	g := &Grid{width: int32(width), height: int32(height), warps: warps, nodes: make([]node, len(blocked))}
	for step, d := range steps {
		g.offsets[step] = d.Y*g.width + d.X
	}
	g.findSteps(blocked)
	g.markWarps()
	g.regions = findRegions(g)
	g.findJumpPoints()
	return g
}

// nodesByWindow has the node for each pattern of free cells in a square of nine. The pattern has three bits for each
// column, the western one highest, and in each column the northern cell lowest.
var nodesByWindow = func() (table [512]node) {
	for window := range table {
		free := func(x, y int32) bool { return window>>(3*(1-x)+y+1)&1 != 0 }
		if !free(0, 0) {
			continue
		}
		table[window].flags = isFree
		for step, d := range steps {
			if free(d.X, d.Y) && free(d.X, 0) && free(0, d.Y) {
				table[window].steps |= 1 << step
			}
		}
	}
	return table
}()

// findSteps slides a square of nine cells along each row.
func (g *Grid) findSteps(blocked []bool) {
	width, free := int(g.width), newBitset(len(blocked))
	columns := make([]uint8, width+1) // whether the cells above, in and below the row are free
	for y := -1; y < int(g.height); y++ {
		for x := range columns {
			columns[x] >>= 1
		}
		if y+1 < int(g.height) {
			for x, isWall := range blocked[(y+1)*width:][:width] {
				if !isWall {
					columns[x] |= 4
					free.add(int32((y+1)*width + x))
				}
			}
		}
		if y < 0 {
			continue
		}
		row, window := g.nodes[y*width:][:width], int(columns[0])
		for x := range row {
			window = (window<<3 | int(columns[x+1])) & 511
			row[x] = nodesByWindow[window]
		}
	}
	g.free = free.ranked()
}

func (g *Grid) markWarps() {
	covered := newBitset(len(g.nodes))
	for _, w := range g.warps {
		for n := range g.nodesIn(w) {
			covered.add(n)
		}
	}
	g.inWarps = covered.ranked()
	g.warpIndexes = make([]int32, g.inWarps.size)
	for i, w := range slices.Backward(g.warps) {
		for n := range g.nodesIn(w) {
			g.warpIndexes[g.inWarps.rank(n)] = int32(i)
		}
	}
	for inside := range covered.all {
		at := g.cellOf(inside)
		for c := range (Rect{at.X - 1, at.Y - 1, 3, 3}).Cells {
			if n := g.nodeAt(c); n != wall {
				g.nodes[n].flags |= byWarp
			}
		}
	}
}

// nodesIn yields the free nodes of a warp.
func (g *Grid) nodesIn(w Warp) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for c := range w.Area.Cells {
			if n := g.nodeAt(c); n != wall && w.Area.Holds(c, w.Gaps) && !yield(n) {
				return
			}
		}
	}
}

// Bounds returns the rectangle of the whole map.
func (g *Grid) Bounds() Rect { return Rect{Width: g.width, Height: g.height} }

// Warps returns the map's warps, which the caller must not change.
func (g *Grid) Warps() []Warp { return g.warps }

// Free reports whether c is on the map and is neither a wall nor a barrier.
func (g *Grid) Free(c Cell) bool { return g.nodeAt(c) != wall && (g.open == nil || !g.Barred(c)) }

// WarpAt returns the index of the warp that covers c, or [NoWarp].
func (g *Grid) WarpAt(c Cell) int {
	if n := g.nodeAt(c); n != wall {
		return int(g.warpOf(n))
	}
	return NoWarp
}

// Connected reports, in constant time, whether the walls allow a walk from a to b. A warp or a
// barrier may still block that walk.
func (g *Grid) Connected(a, b Cell) bool {
	from, to := g.nodeAt(a), g.nodeAt(b)
	return from != wall && to != wall && g.regions.of(from) == g.regions.of(to)
}

// CanStep reports whether b is a, or a neighbour that one can step to from a.
func (g *Grid) CanStep(a, b Cell) bool {
	return g.nodeAt(b) != wall && g.nodeAt(Cell{a.X, b.Y}) != wall && g.nodeAt(Cell{b.X, a.Y}) != wall &&
		(g.open == nil || !g.BarsStep(a, b))
}

// Clear reports whether no wall stands on the line between two cells.
func (g *Grid) Clear(a, b Cell) bool { return g.clear(a, b, false) }

// ClearBetween is [Grid.Clear] for cells that may be blocked themselves.
func (g *Grid) ClearBetween(a, b Cell) bool { return g.clear(a, b, true) }

func (g *Grid) clear(a, b Cell, endMayBlock bool) bool {
	// Rounding depends on the end that the line starts from, but line of sight must be symmetric.
	if b.Y < a.Y || b.Y == a.Y && b.X < a.X {
		a, b = b, a
	}
	d := b.minus(a)
	n := max(d.X, -d.X, d.Y)
	for i, at := int32(1), a; i <= n; i++ {
		next := Cell{(2*(a.X*n+d.X*i) + n) / (2 * n), (2*(a.Y*n+d.Y*i) + n) / (2 * n)}
		squeezed := !g.Free(Cell{at.X, next.Y}) && !g.Free(Cell{next.X, at.Y})
		if !g.Free(next) && (i < n || !endMayBlock) || squeezed {
			return false
		}
		at = next
	}
	return true
}

// nodeAt returns the index of a free cell's node, or wall.
func (g *Grid) nodeAt(c Cell) int32 {
	n := c.Y*g.width + c.X
	if c.X < 0 || c.Y < 0 || c.X >= g.width || c.Y >= g.height || !g.free.has(n) {
		return wall
	}
	return n
}

func (g *Grid) cellOf(node int32) Cell { return Cell{node % g.width, node / g.width} }

func (g *Grid) warpOf(node int32) int32 {
	if !g.inWarps.has(node) {
		return NoWarp
	}
	return g.warpIndexes[g.inWarps.rank(node)]
}

// enters reports whether the step from one node to the next takes a warp.
func (g *Grid) enters(from, next int32) bool {
	return g.inWarps.has(next) && g.warpOf(next) != g.warpOf(from)
}
