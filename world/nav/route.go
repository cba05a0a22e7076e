package nav

import "slices"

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
	if !isFreePlace(a.grids, from) || !isFreePlace(a.grids, to) {
		return
	}
	s := &f.route
	s.atlas, s.from, s.to = a, from, to
	s.flood.start(a.grids[from.Map], from.Cell, false)
	s.flood.addEdgeTargets(a.edgeCells[from.Map])
	s.findDirectDoors()
	if from.Map == to.Map {
		// No warp that is further than the goal can make the walk shorter.
		s.flood.addTarget(to.Cell)
		s.flood.goal = s.flood.grid.nodeAt(to.Cell)
	}
	f.run = (*Finder).leaveStart
}

// Waypoint returns the cell to walk to first on the route that was found: the
// goal, a cell of the first warp or edge, or a cell beside the warp that the
// walker stands in and must step out of to take.
func (f *Finder) Waypoint() Cell { return f.route.waypoint }

// findDirectDoors lets a walk onto the next map cross at any cell, and not only at those that the atlas knows.
func (s *routeSearch) findDirectDoors() {
	s.direct = s.direct[:0]
	for _, e := range s.flood.grid.edges {
		if e.Map != s.to.Map {
			continue
		}
		for c := range e.Beyond.Cells {
			s.direct = append(s.direct, door{cell: c})
			s.flood.addTarget(s.flood.grid.Inside(c))
		}
	}
}

func (f *Finder) leaveStart(budget int) (spent int, done bool) {
	s := &f.route
	spent, done = s.flood.run(budget)
	if !done {
		return spent, false
	}
	if s.from.Map == s.to.Map {
		f.length, s.waypoint = s.flood.costTo(s.to.Cell), s.to.Cell
	}
	for i, d := range s.direct {
		s.direct[i].cost = s.flood.costBeyond(d.cell)
	}
	s.flood.addEdgeDoors(s.atlas.edgeCells[s.from.Map])
	spent += s.takeDoors()

	f.run = (*Finder).crossWarps
	more, done := f.crossWarps(budget - spent)
	return spent + more, done
}

// How many warps can be reset, and how many legs followed, in about the time of one visit.
const warpsPerVisit, legsPerVisit = 64, 8

// takeDoors begins the search of the warp graph with the doors that the first flood found.
func (s *routeSearch) takeDoors() (spent int) {
	warps := len(s.atlas.warps)
	s.open = s.open[:0]
	s.costs, s.firsts = slices.Grow(s.costs[:0], warps)[:warps], slices.Grow(s.firsts[:0], warps)[:warps]
	for i := range s.costs {
		s.costs[i] = unreached
	}
	for w, d := range s.flood.doors {
		if w == s.flood.grid.WarpAt(s.from.Cell) {
			d.cell = d.from
		}
		s.reach(s.atlas.firstWarp[s.from.Map]+int32(w), d.cost, d.cell)
	}
	return warps / warpsPerVisit
}

func (s *routeSearch) reach(warp int32, cost Length, first Cell) {
	if cost < s.costs[warp] {
		s.costs[warp], s.firsts[warp] = cost, first
		s.open.push(visit{rank: cost, cost: cost, node: warp})
	}
}

// crossWarps finds the shortest walk that takes each warp of the world, unless the goal is nearer than that.
func (f *Finder) crossWarps(budget int) (spent int, done bool) {
	s := &f.route
	for ; len(s.open) > 0 && s.open[0].cost < f.length; spent++ {
		if spent >= budget {
			return spent, false
		}
		if v := s.open.pop(); v.cost == s.costs[v.node] {
			legs := s.atlas.warps[v.node].onward
			for _, l := range legs {
				s.reach(l.warp, v.cost+l.length, s.firsts[v.node])
			}
			spent += len(legs) / legsPerVisit
		}
	}
	s.flood.start(s.atlas.grids[s.to.Map], s.to.Cell, true)
	s.flood.limit = f.length
	for at, d := range s.entries {
		if d.cost < f.length {
			s.flood.addTarget(at)
		}
	}
	f.run = (*Finder).reachGoal
	more, done := f.reachGoal(budget - spent)
	return spent + more, done
}

// entries calls yield with each cell at which a walk arrives on the goal's map. The door has the length of that walk,
// and its first waypoint.
func (s *routeSearch) entries(yield func(Cell, door) bool) {
	for _, d := range s.direct {
		if !yield(s.atlas.grids[s.from.Map].beyond[d.cell].Cell, d) {
			return
		}
	}
	for _, warp := range s.atlas.arrivals[s.to.Map] {
		if !yield(s.atlas.warps[warp].to.Cell, door{cost: s.costs[warp], cell: s.firsts[warp]}) {
			return
		}
	}
}

func (f *Finder) reachGoal(budget int) (spent int, done bool) {
	s := &f.route
	spent, done = s.flood.run(budget)
	if !done {
		return spent, false
	}
	for at, d := range s.entries {
		if rest := s.flood.costTo(at); d.cost != unreached && rest != unreached && d.cost+rest < f.length {
			f.length, s.waypoint = d.cost+rest, d.cell
		}
	}
	f.run = finished
	return spent, true
}
