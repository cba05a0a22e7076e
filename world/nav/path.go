package nav

import "math/bits"

// pathSearch is A* on one grid, from one jump point to the next.
type pathSearch struct {
	grid     *Grid
	from, to Cell
	open     heap
	marks    marks
	allowed  int // visits left before giving up
	// The grid's jump points know nothing of barriers. So if the shortest walk meets one, the search starts again
	// stepwise. It passes barriers only if through is set.
	stepwise, through bool
}

// StartPath begins a search for the shortest walk between two cells of g. It
// gives up after limit visits. The goal may be in a warp.
func (f *Finder) StartPath(g *Grid, from, to Cell, limit int) {
	f.run, f.length = finished, unreached
	if !g.Connected(from, to) {
		return
	}
	f.run = (*Finder).runPath
	f.path = pathSearch{grid: g, from: from, to: to, open: f.path.open[:0], marks: f.path.marks, allowed: limit}
	f.path.begin()
}

func (s *pathSearch) begin() {
	s.open = s.open[:0]
	s.marks.reset()
	s.marks.improve(s.grid.nodeAt(s.from), 0, noStep, 0)
	s.open.push(visit{node: s.grid.nodeAt(s.from)})
}

func (f *Finder) mustStartAgain() bool {
	if f.path.stepwise || f.path.grid.open == nil {
		return false
	}
	_, _, barred := f.FirstBarrier()
	return barred
}

func (f *Finder) runPath(budget int) (spent int, done bool) {
	s, g := &f.path, f.path.grid
	goal := g.nodeAt(s.to)
	for ; len(s.open) > 0 && s.allowed > 0; spent++ {
		if spent >= budget {
			return spent, false
		}
		v := s.open.pop()
		if v.node == goal && f.mustStartAgain() {
			s.stepwise = true
			s.begin()
			continue
		}
		if v.node == goal {
			f.length = v.cost
			break
		}
		if came := s.marks.find(v.node); v.cost == came.cost {
			s.allowed--
			s.expand(v, came.step, g.warpOf(goal))
		}
	}
	f.run = finished
	return spent, true
}

// expand queues the successors of a node. The only warp that a walk may
// enter is that of its goal.
func (s *pathSearch) expand(v visit, came uint8, goalWarp int32) {
	if s.stepwise {
		s.expandStepwise(v, goalWarp)
		return
	}
	g := s.grid
	at, from := g.nodes[v.node], g.cellOf(v.node)
	for ways := at.successors(came); ways != 0; ways &= ways - 1 {
		step := bits.TrailingZeros8(ways)
		count := g.jump(v.node, step, s.to.minus(from))
		if count == 0 {
			continue
		}
		n, cost := v.node+count*g.offsets[step], v.cost+Length(count)*stepLength(step)
		if at.flags&byWarp != 0 && g.enters(v.node, n) && g.warpOf(n) != goalWarp {
			continue
		}
		if s.marks.improve(n, cost, step, count) {
			s.open.push(visit{rank: cost + octile(from.plus(steps[step].times(count)), s.to), cost: cost, node: n})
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
		came := s.marks.find(s.grid.nodeAt(at))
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
