package nav

// pathSearch is A* on one grid.
type pathSearch struct {
	grid     *Grid
	from, to Cell
	open     heap
	allowed  int // visits left before giving up
}

// StartPath begins a search for the shortest walk between two cells of g. It
// gives up after limit visits. The goal may be in a warp.
func (f *Finder) StartPath(g *Grid, from, to Cell, limit int) {
	f.run, f.length = finished, unreached
	if !g.Connected(from, to) {
		return
	}
	f.run = (*Finder).runPath
	f.path = pathSearch{grid: g, from: from, to: to, open: f.path.open[:0], allowed: limit}
	f.marks.reset(len(g.nodes))
	f.marks.improve(g.nodeAt(from), 0, 0)
	f.path.open.push(visit{node: g.nodeAt(from)})
}

func (f *Finder) runPath(budget int) (spent int, done bool) {
	s, g := &f.path, f.path.grid
	goal := g.nodeAt(s.to)
	for ; len(s.open) > 0 && s.allowed > 0; spent++ {
		if spent >= budget {
			return spent, false
		}
		v := s.open.pop()
		if v.node == goal {
			f.length = v.cost
			break
		}
		if v.cost > f.marks.cost(v.node) {
			continue
		}
		s.allowed--
		at := &g.nodes[v.node]
		for step, n := range at.neighbours(g) {
			next, cost := &g.nodes[n], v.cost+stepLength(step)
			if at.enters(next) && next.warp != g.nodes[goal].warp {
				continue
			}
			if f.marks.improve(n, cost, step) {
				s.open.push(visit{rank: cost + octile(next.Cell, s.to), cost: cost, node: n})
			}
		}
	}
	f.run = finished
	return spent, true
}

// AppendPath appends the walk that a path search found, backwards: the goal,
// each cell at which it turns, and last the first cell that it steps to.
func (f *Finder) AppendPath(path []Cell) []Cell {
	s := &f.path
	if s.from == s.to {
		return append(path, s.to)
	}
	heading := -1
	for at := s.to; at != s.from; {
		step := int(f.marks.byNode[s.grid.nodeAt(at)].step)
		before := at.minus(steps[step])
		if step != heading || before == s.from {
			path = append(path, at)
		}
		at, heading = before, step
	}
	return path
}
