package nav

// routeSearch finds the shortest walk across maps in three stages: a flood from
// the start to the warps around it, Dijkstra's search of the warp graph, and a
// flood back from the goal to where warps arrive around it.
type routeSearch struct {
	atlas    *Atlas
	from, to Place
	flood    flood
	open     heap
	costs    []Length // by warp: the shortest walk that takes it
	firsts   []Cell   // by warp: the waypoint with which that walk begins
	direct   []door   // each cell of an edge that leads from the start's map onto the goal's
	waypoint Cell
}

// StartRoute begins a search for the shortest walk between two places. Nobody
// can stand in a warp, so there is no walk to a place in one, unless another
// warp leads into it.
func (f *Finder) StartRoute(a *Atlas, from, to Place) {
	f.run, f.length = finished, unreached
	if !a.free(from) || !a.free(to) {
		return
	}
	s := &f.route
	s.atlas, s.from, s.to = a, from, to
	s.flood.start(&f.marks, a.grids[from.Map], from.Cell, false)
	f.run = (*Finder).leaveStart
}

// Waypoint returns the cell to walk to first on the route that was found: the
// goal, a cell of the first warp or edge, or a cell beside the warp that the
// walker stands in and must step out of to take.
func (f *Finder) Waypoint() Cell { return f.route.waypoint }

func (f *Finder) leaveStart(budget int) (spent int, done bool) {
	s := &f.route
	spent, done = s.flood.run(&f.marks, budget)
	if !done {
		return spent, false
	}
	if s.from.Map == s.to.Map {
		f.length, s.waypoint = f.marks.cost(s.flood.grid.nodeAt(s.to.Cell)), s.to.Cell
	}
	s.flood.addEdgeDoors(&f.marks, s.atlas.edgeCells[s.from.Map])
	s.findDirectDoors(&f.marks)
	spent += s.crossWarps(&f.marks)

	s.flood.start(&f.marks, s.atlas.grids[s.to.Map], s.to.Cell, true)
	f.run = (*Finder).reachGoal
	more, done := f.reachGoal(budget - spent)
	return spent + more, done
}

// findDirectDoors lets a walk onto the next map cross at any cell, and not only at those that the atlas knows.
func (s *routeSearch) findDirectDoors(m *marks) {
	s.direct = s.direct[:0]
	for _, e := range s.flood.grid.edges {
		if e.Map != s.to.Map {
			continue
		}
		for c := range e.Beyond.Cells {
			s.direct = append(s.direct, door{s.flood.grid.costBeyond(m, c), c})
		}
	}
}

// crossWarps finds the shortest walk that takes each warp of the world.
func (s *routeSearch) crossWarps(m *marks) (spent int) {
	s.costs, s.firsts = s.costs[:0], s.firsts[:0]
	for range s.atlas.warps {
		s.costs, s.firsts = append(s.costs, unreached), append(s.firsts, Cell{})
	}
	reach := func(warp int32, cost Length, first Cell) {
		if cost < s.costs[warp] {
			s.costs[warp], s.firsts[warp] = cost, first
			s.open.push(visit{rank: cost, cost: cost, node: warp})
		}
	}
	for w, d := range s.flood.doors {
		if d.cost != unreached && w == s.flood.grid.WarpAt(s.from.Cell) {
			d.cell = s.entryCell(m, d)
		}
		reach(s.atlas.firstWarp[s.from.Map]+int32(w), d.cost, d.cell)
	}
	for ; len(s.open) > 0; spent++ {
		if v := s.open.pop(); v.cost == s.costs[v.node] {
			for _, l := range s.atlas.warps[v.node].onward {
				reach(l.warp, v.cost+l.length, s.firsts[v.node])
			}
		}
	}
	return spent
}

// entryCell returns the cell from which the first flood entered a door.
func (s *routeSearch) entryCell(m *marks, d door) Cell {
	g := s.flood.grid
	inside := &g.nodes[g.nodeAt(d.cell)]
	for step, n := range inside.neighbours(g) {
		if g.nodes[n].enters(inside) && m.cost(n) == d.cost-stepLength(step) {
			return g.nodes[n].Cell
		}
	}
	return d.cell
}

func (f *Finder) reachGoal(budget int) (spent int, done bool) {
	s := &f.route
	spent, done = s.flood.run(&f.marks, budget)
	if !done {
		return spent, false
	}
	arrive := func(at Place, cost Length, first Cell) {
		rest := f.marks.cost(s.flood.grid.nodeAt(at.Cell))
		if cost != unreached && rest != unreached && cost+rest < f.length {
			f.length, s.waypoint = cost+rest, first
		}
	}
	for _, d := range s.direct {
		arrive(s.atlas.grids[s.from.Map].beyond[d.cell], d.cost, d.cell)
	}
	for _, warp := range s.atlas.arrivals[s.to.Map] {
		arrive(s.atlas.warps[warp].to, s.costs[warp], s.firsts[warp])
	}
	f.run = finished
	return spent, true
}
