package nav

import "slices"

// Edge is a stretch of a map's border, over which one can step onto a neighbouring map.
type Edge struct {
	// Beyond is a row or a column of cells just off the map. The cells beside them on the map are
	// free, and in no warp.
	Beyond Rect
	// Map is the neighbour, and Arrivals has the free cell of it that each cell of Beyond stands for.
	Map      int
	Arrivals []Cell
}

// AsWarp returns the edge as a warp that lies off the map, and leads where the middle of the edge does.
func (e Edge) AsWarp() Warp {
	return Warp{Area: e.Beyond, To: Place{e.Map, e.Arrivals[len(e.Arrivals)/2]}}
}

// WithEdges returns a grid like g that has these edges.
func (g *Grid) WithEdges(edges []Edge) *Grid {
	joined := *g
	joined.edges, joined.beyond = edges, map[Cell]Place{}
	for _, e := range edges {
		for i, c := range slices.Collect(e.Beyond.Cells) {
			joined.beyond[c] = Place{e.Map, e.Arrivals[i]}
		}
	}
	return &joined
}

// Edges returns the map's edges, which the caller must not change.
func (g *Grid) Edges() []Edge { return g.edges }

// Exits returns every way off the map: its warps, and then its edges as warps.
func (g *Grid) Exits() []Warp {
	exits := slices.Clone(g.warps)
	for _, e := range g.edges {
		exits = append(exits, e.AsWarp())
	}
	return exits
}

// Beyond returns the place that a cell just off the map stands for, if an edge leads there.
func (g *Grid) Beyond(c Cell) (to Place, ok bool) {
	to, ok = g.beyond[c]
	return to, ok
}

// Inside returns the cell of the map that is nearest to c.
func (g *Grid) Inside(c Cell) Cell {
	return Cell{min(max(c.X, 0), g.width-1), min(max(c.Y, 0), g.height-1)}
}

// Toward returns c, or if that is more than a step off the map, the first cell off the map on the way to it.
func (g *Grid) Toward(c Cell) Cell {
	return Cell{min(max(c.X, -1), g.width), min(max(c.Y, -1), g.height)}
}

// Each cell of an edge that the atlas knows as a junction costs a flood of the map behind it. So in a
// large world it knows only some, and a route over several edges may be a little longer than the shortest.
const (
	// maxEdgeWork is how many cells those floods may visit before any junction is left out.
	maxEdgeWork = 2_000_000
	// However large the world, an edge is cut into edgeParts, unless they would be under minEdgePart cells long.
	edgeParts, minEdgePart = 8, 8
)

// edgeStride returns how far apart the junctions on edges must be for maxEdgeWork.
func edgeStride(grids []*Grid) int {
	work := 0
	for _, g := range grids {
		for _, e := range g.edges {
			work += len(e.Arrivals) * grids[e.Map].free.size
		}
	}
	return work/maxEdgeWork + 1
}

// edgeJunctions returns the cells off the map at both ends of each edge, and at most a stride apart between them.
func (g *Grid) edgeJunctions(stride int) (cells []Cell) {
	for _, e := range g.edges {
		last := len(e.Arrivals) - 1
		apart := min(stride, max(last/edgeParts+1, minEdgePart))
		for i, c := range slices.Collect(e.Beyond.Cells) {
			if i%apart == 0 || i == last {
				cells = append(cells, c)
			}
		}
	}
	return cells
}
