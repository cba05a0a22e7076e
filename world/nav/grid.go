package nav

import "math/bits"

// NoWarp is what [Grid.WarpAt] returns for a cell outside every warp.
const NoWarp = -1

// Warp sends whoever steps into its area to another place.
type Warp struct {
	Area Rect
	Gaps Gaps
	To   Place
}

// Grid is the walls, warps and edges of one map.
//
// Most of a real map is wall, so the free cells are numbered, and everything
// else, a search's memory included, is kept for those nodes alone.
type Grid struct {
	width, height int32
	warps         []Warp
	index         []int32  // by cell: its node, or wall
	offsets       [8]int32 // by step: how far it moves in index
	nodes         []node
	jumps         []jumps // by node
	edges         []Edge
	beyond        map[Cell]Place // by each cell of the edges
}

type node struct {
	Cell
	warp   int32
	region int32 // equal for cells that no wall separates
	steps  uint8 // a bit for each step that can be taken from here
	byWarp bool  // it or a neighbour is in a warp
}

const wall = -1

// NewGrid returns the grid of a map whose cells, row by row, are blocked or
// not. Where warps overlap, the first one counts.
func NewGrid(width, height int, blocked []bool, warps []Warp) *Grid {
	g := &Grid{width: int32(width), height: int32(height), warps: warps, index: make([]int32, len(blocked))}
	for step, d := range steps {
		g.offsets[step] = d.Y*g.width + d.X
	}
	free := int32(0)
	for i, b := range blocked {
		g.index[i] = wall
		if !b {
			g.index[i] = free
			free++
		}
	}
	g.nodes = make([]node, 0, free)
	for c := range g.Bounds().Cells {
		if g.Free(c) {
			g.nodes = append(g.nodes, node{Cell: c, warp: NoWarp, steps: g.stepsFrom(c)})
		}
	}
	for i, w := range warps {
		for c := range w.Area.Cells {
			if n := g.nodeAt(c); n != wall && g.nodes[n].warp == NoWarp && w.Area.Holds(c, w.Gaps) {
				g.nodes[n].warp = int32(i)
				g.markAround(c)
			}
		}
	}
	g.labelRegions()
	g.measureJumps()
	return g
}

// Bounds returns the rectangle of the whole map.
func (g *Grid) Bounds() Rect { return Rect{Width: g.width, Height: g.height} }

// Warps returns the map's warps, which the caller must not change.
func (g *Grid) Warps() []Warp { return g.warps }

// Free reports whether c is on the map and not a wall.
func (g *Grid) Free(c Cell) bool { return g.nodeAt(c) != wall }

// WarpAt returns the index of the warp that covers c, or [NoWarp].
func (g *Grid) WarpAt(c Cell) int {
	if n := g.nodeAt(c); n != wall {
		return int(g.nodes[n].warp)
	}
	return NoWarp
}

// Connected reports, in constant time, whether the walls allow a walk from a to b. A warp may
// still block that walk.
func (g *Grid) Connected(a, b Cell) bool {
	from, to := g.nodeAt(a), g.nodeAt(b)
	return from != wall && to != wall && g.nodes[from].region == g.nodes[to].region
}

// CanStep reports whether b is a, or a neighbour that one can step to from a.
func (g *Grid) CanStep(a, b Cell) bool {
	return g.Free(b) && g.Free(Cell{a.X, b.Y}) && g.Free(Cell{b.X, a.Y})
}

// Clear reports whether no wall stands on the line between two cells.
func (g *Grid) Clear(a, b Cell) bool {
	// Rounding depends on the end that the line starts from, but line of sight must be symmetric.
	if b.Y < a.Y || b.Y == a.Y && b.X < a.X {
		a, b = b, a
	}
	d := b.minus(a)
	n := max(d.X, -d.X, d.Y)
	for i, at := int32(1), a; i <= n; i++ {
		next := Cell{(2*(a.X*n+d.X*i) + n) / (2 * n), (2*(a.Y*n+d.Y*i) + n) / (2 * n)}
		squeezed := !g.Free(Cell{at.X, next.Y}) && !g.Free(Cell{next.X, at.Y})
		if !g.Free(next) || squeezed {
			return false
		}
		at = next
	}
	return true
}

func (g *Grid) nodeAt(c Cell) int32 {
	if c.X < 0 || c.Y < 0 || c.X >= g.width || c.Y >= g.height {
		return wall
	}
	return g.index[c.Y*g.width+c.X]
}

func (g *Grid) stepsFrom(c Cell) (mask uint8) {
	for step, d := range steps {
		if g.CanStep(c, c.plus(d)) {
			mask |= 1 << step
		}
	}
	return mask
}

// neighbours calls yield with each step that n allows, and the node it leads to.
func (n *node) neighbours(g *Grid) func(yield func(step int, next int32) bool) {
	return func(yield func(int, int32) bool) {
		at := n.Y*g.width + n.X
		for mask := n.steps; mask != 0; mask &= mask - 1 {
			step := bits.TrailingZeros8(mask)
			if !yield(step, g.index[at+g.offsets[step]]) {
				return
			}
		}
	}
}

// enters reports whether the step from n to next takes a warp.
func (n *node) enters(next *node) bool { return next.warp != NoWarp && next.warp != n.warp }

func (g *Grid) labelRegions() {
	var stack []int32
	region := int32(0)
	for first := range g.nodes {
		if g.nodes[first].region != 0 {
			continue
		}
		region++
		g.nodes[first].region = region
		for stack = append(stack, int32(first)); len(stack) > 0; {
			n := &g.nodes[stack[len(stack)-1]]
			stack = stack[:len(stack)-1]
			for _, next := range n.neighbours(g) {
				if g.nodes[next].region == 0 {
					g.nodes[next].region = region
					stack = append(stack, next)
				}
			}
		}
	}
}
