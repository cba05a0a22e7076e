package nav

// PlainFinder is A* cell by cell, with the same heap and a cost for each cell. Jumps are measured and
// checked against it.
type PlainFinder struct {
	open    heap
	costs   []Length // by node, plus 1 so that 0 is unreached
	reached []int32
}

// Path returns the length of the shortest walk.
func (f *PlainFinder) Path(g *Grid, from, to Cell) (Length, bool) {
	for _, n := range f.reached {
		f.costs[n] = 0
	}
	if len(f.costs) < len(g.nodes) {
		f.costs = make([]Length, len(g.nodes))
	}
	f.open, f.reached = f.open[:0], f.reached[:0]
	reach := func(n int32, c Cell, cost Length) {
		if f.costs[n] == 0 || cost+1 < f.costs[n] {
			f.costs[n], f.reached = cost+1, append(f.reached, n)
			f.open.push(visit{rank: cost + octile(c, to), cost: cost, node: n})
		}
	}
	goal := g.nodeAt(to)
	for reach(g.nodeAt(from), from, 0); len(f.open) > 0; {
		v := f.open.pop()
		if v.node == goal {
			return v.cost, true
		}
		if v.cost >= f.costs[v.node] {
			continue
		}
		at := g.cellOf(v.node)
		for step, d := range steps {
			n := v.node + g.offsets[step]
			if g.nodes[v.node].steps&(1<<step) != 0 && (!g.enters(v.node, n) || g.warpOf(n) == g.warpOf(goal)) {
				reach(n, at.plus(d), v.cost+stepLength(step))
			}
		}
	}
	return unreached, false
}
