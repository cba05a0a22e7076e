package nav

// flood is Dijkstra's search on one grid. It finds the length of the walk from
// one cell to every other, and into every warp.
type flood struct {
	grid *Grid
	// backwards makes it find the walks that end at the cell, not start there.
	backwards bool
	frontier  frontier
	doors     []door // by warp
}

// door is the nearest cell by which a walk enters a warp.
type door struct {
	cost Length
	cell Cell
}

func (s *flood) start(m *marks, g *Grid, at Cell, backwards bool) {
	s.grid, s.backwards, s.doors = g, backwards, s.doors[:0]
	for range g.warps {
		s.doors = append(s.doors, door{cost: unreached})
	}
	m.reset(len(g.nodes))
	m.improve(g.nodeAt(at), 0, 0, 0)
	s.frontier.reset()
	s.frontier.push(0, visit{node: g.nodeAt(at)})
}

func (s *flood) run(m *marks, budget int) (spent int, done bool) {
	g := s.grid
	for ; spent < budget; spent++ {
		v, ok := s.frontier.pop()
		if !ok {
			return spent, true
		}
		if v.cost > m.cost(v.node) {
			continue
		}
		at := &g.nodes[v.node]
		for step, n := range at.neighbours(g) {
			next, cost := &g.nodes[n], v.cost+stepLength(step)
			switch {
			case s.backwards && next.enters(at):
			case !s.backwards && at.enters(next):
				if cost < s.doors[next.warp].cost {
					s.doors[next.warp] = door{cost, next.Cell}
				}
			case m.improve(n, cost, step, 1):
				s.frontier.push(step, visit{cost: cost, node: n})
			}
		}
	}
	return spent, false
}

// addEdgeDoors gives a finished flood a door for each of some cells of its grid's edges.
func (s *flood) addEdgeDoors(m *marks, cells []Cell) {
	for _, c := range cells {
		s.doors = append(s.doors, door{s.grid.costBeyond(m, c), c})
	}
}
