package nav

// PlainPath is A* cell by cell, with the same heap and marks. Jumps are measured and
// checked against it.
func (f *Finder) PlainPath(g *Grid, from, to Cell) (Length, bool) {
	goal, open := g.nodeAt(to), &f.path.open
	f.marks.reset(len(g.nodes))
	f.marks.improve(g.nodeAt(from), 0, 0, 0)
	for *open = append((*open)[:0], visit{node: g.nodeAt(from)}); len(*open) > 0; {
		v := open.pop()
		if v.node == goal {
			return v.cost, true
		}
		if v.cost > f.marks.cost(v.node) {
			continue
		}
		at := &g.nodes[v.node]
		for step, n := range at.neighbours(g) {
			next, cost := &g.nodes[n], v.cost+stepLength(step)
			if (!at.enters(next) || next.warp == g.nodes[goal].warp) && f.marks.improve(n, cost, step, 1) {
				open.push(visit{rank: cost + octile(next.Cell, to), cost: cost, node: n})
			}
		}
	}
	return unreached, false
}
