package nav

import "slices"

// MaxBarriers is how many barriers a grid may have. Clients can be told of twice as many in one frame.
const MaxBarriers = 2000

// WithBarriers returns a grid like g in which these cells are blocked too, in place of any other barriers. Each is
// an [Grid.Index]. They must be in order, may repeat, and must not be changed later.
//
// It shares all else with g, and so takes constant time. [Grid.Free], [Grid.CanStep], [Grid.Clear] and paths respect
// barriers. [Grid.Connected], routes and catchments take them to be open.
func (g *Grid) WithBarriers(barriers []uint32) *Grid {
	open := g.WithoutBarriers()
	if len(barriers) == 0 {
		return open
	}
	barred := *open
	barred.barriers, barred.open = barriers, open
	return &barred
}

// WithoutBarriers returns the grid of g's walls alone.
func (g *Grid) WithoutBarriers() *Grid {
	if g.open != nil {
		return g.open
	}
	return g
}

// Barriers returns what [Grid.WithBarriers] was given.
func (g *Grid) Barriers() []uint32 { return g.barriers }

// Index numbers the cells of the map, row by row.
func (g *Grid) Index(c Cell) uint32 { return uint32(c.Y*g.width + c.X) }

// Barred reports whether a barrier blocks c.
func (g *Grid) Barred(c Cell) bool {
	if g.open == nil || !g.Bounds().Holds(c, nil) {
		return false
	}
	_, found := slices.BinarySearch(g.barriers, g.Index(c))
	return found
}

// BarsStep reports whether a barrier is in the way of the step from a to its neighbour b.
func (g *Grid) BarsStep(a, b Cell) bool {
	return g.open != nil && a != b &&
		(g.Barred(b) || a.X != b.X && a.Y != b.Y && (g.Barred(Cell{a.X, b.Y}) || g.Barred(Cell{b.X, a.Y})))
}

// WaysOut returns the free cells to which the fewest straight steps lead from c, over barriers and never through
// a wall. It returns none if barriers fill all the space around c.
func (g *Grid) WaysOut(c Cell) (free []Cell) {
	seen := map[Cell]bool{c: true}
	for ring := []Cell{c}; len(ring) > 0 && len(free) == 0; {
		var further []Cell
		for _, from := range ring {
			for _, step := range steps[:4] {
				switch next := from.plus(step); {
				case seen[next] || g.nodeAt(next) == wall:
				case g.Barred(next):
					seen[next], further = true, append(further, next)
				default:
					seen[next], free = true, append(free, next)
				}
			}
		}
		ring = further
	}
	return free
}

// barrierCost is what a barrier adds to a walk through it. It is more than any detour that a search could find.
const barrierCost = straight << 19

// StartPathThrough is [Finder.StartPath] for a walk that passes as few barriers as it can, if it must pass any.
// [Finder.FirstBarrier] tells the result.
func (f *Finder) StartPathThrough(g *Grid, from, to Cell, limit int) {
	f.StartPath(g, from, to, limit)
	f.path.through = true
}

// FirstBarrier returns the first barrier on the walk that a path search has found, and the cell before that.
func (f *Finder) FirstBarrier() (barrier, before Cell, found bool) {
	s := &f.path
	for from, to := range s.stepsBack {
		if s.grid.BarsStep(from, to) {
			barrier, before, found = to, from, true
		}
	}
	return barrier, before, found
}

// stepsBack yields each step of the walk that has been found, the last first.
func (s *pathSearch) stepsBack(yield func(from, to Cell) bool) {
	for at := s.to; at != s.from; {
		came := s.marks.find(s.grid.nodeAt(at))
		for range came.count {
			before := at.minus(steps[came.step])
			if !yield(before, at) {
				return
			}
			at = before
		}
	}
}

// expandStepwise queues each neighbour of a node.
func (s *pathSearch) expandStepwise(v visit, goalWarp int32) {
	g, from := s.grid, s.grid.cellOf(v.node)
	for step, d := range steps {
		n, to, cost := v.node+g.offsets[step], from.plus(d), v.cost+stepLength(step)
		if g.nodes[v.node].steps&(1<<step) == 0 || g.enters(v.node, n) && g.warpOf(n) != goalWarp {
			continue
		}
		if g.BarsStep(from, to) {
			if !s.through || step >= 4 {
				continue
			}
			cost += barrierCost
		}
		if s.marks.improve(n, cost, step, 1) {
			s.open.push(visit{rank: cost + octile(to, s.to), cost: cost, node: n})
		}
	}
}
