package nav

import "math/bits"

// pathSearch is A* on one grid, from one jump point to the next.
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
	f.marks.improve(g.nodeAt(from), 0, 0, 0)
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
		f.expand(v, g.nodes[goal].warp)
	}
	f.run = finished
	return spent, true
}

// expand queues the successors of a node. The only warp that a walk may
// enter is that of its goal.
func (f *Finder) expand(v visit, goalWarp int32) {
	s, g := &f.path, f.path.grid
	at, ways := &g.nodes[v.node], g.nodes[v.node].steps
	if came := f.marks.byNode[v.node]; came.count > 0 {
		ways &= g.successors(at, int(came.step))
	}
	for ; ways != 0; ways &= ways - 1 {
		step := bits.TrailingZeros8(ways)
		count := g.jumps[v.node].towards(step, s.to.minus(at.Cell))
		if count == 0 {
			continue
		}
		cell, cost := at.plus(steps[step].times(count)), v.cost+Length(count)*stepLength(step)
		n := g.index[cell.Y*g.width+cell.X]
		if at.byWarp && at.enters(&g.nodes[n]) && g.nodes[n].warp != goalWarp {
			continue
		}
		if f.marks.improve(n, cost, step, count) {
			s.open.push(visit{rank: cost + octile(cell, s.to), cost: cost, node: n})
		}
	}
}

// AppendPath appends the walk that a path search found, backwards: the goal,
// each cell at which it turns, and last the first cell that it steps to.
func (f *Finder) AppendPath(path []Cell) []Cell {
	s := &f.path
	if s.from == s.to {
		return append(path, s.to)
	}
	var heading Cell
	for at := s.to; at != s.from; {
		came := f.marks.byNode[s.grid.nodeAt(at)]
		if steps[came.step] != heading {
			path, heading = append(path, at), steps[came.step]
		}
		at = at.minus(heading.times(int32(came.count)))
	}
	if first := s.from.plus(heading); first != path[len(path)-1] {
		path = append(path, first)
	}
	return path
}
