package nav

import "math/bits"

// flood is Dijkstra's search on one grid. It finds the length of the walk from one cell into every warp, and to some
// cells that are its targets. It keeps two bits for each cell, and stops when it has found all that it looks for.
type flood struct {
	grid *Grid
	// backwards makes it find the walks that end at the cell, not start there. It then looks for no warp.
	backwards bool
	frontier  frontier[arrival]
	origin    int32
	radius    Length // of the latest visit
	// limit ends it at walks of this length. Reaching the node goal lowers it to the length of that walk.
	limit Length
	goal  int32

	visited, isTarget bitset
	targets           map[int32]Length // by node
	targetNodes       []int32
	doors             []door // by warp
	missing           int    // targets and doors
}

// arrival is a node that a flood has reached, and the step by which it did.
type arrival struct {
	node       int32
	step       uint8
	entersWarp bool
}

// door is the nearest cell by which a walk enters a warp, and the cell before that.
type door struct {
	cost       Length
	cell, from Cell
}

func (s *flood) start(g *Grid, at Cell, backwards bool) {
	s.forget()
	if len(s.visited)*64 < len(g.nodes) {
		s.visited, s.isTarget, s.targets = newBitset(len(g.nodes)), newBitset(len(g.nodes)), map[int32]Length{}
	}
	s.grid, s.backwards, s.origin = g, backwards, g.nodeAt(at)
	s.radius, s.limit, s.goal = 0, unreached, wall
	if !backwards {
		for range g.warps {
			s.doors = append(s.doors, door{cost: unreached})
		}
	}
	s.missing = len(s.doors)
	s.frontier.push(0, 0, arrival{node: s.origin, step: noStep})
}

// forget clears what the last flood left. It clears only the rows that it can have reached, so that a small flood is
// cheap on a large map.
func (s *flood) forget() {
	if s.grid == nil {
		return
	}
	reach := (int(s.radius/straight) + 1) * int(s.grid.width+1)
	clear(s.visited[max(int(s.origin)-reach, 0)/64 : min((int(s.origin)+reach)/64+1, len(s.visited))])
	for _, node := range s.targetNodes {
		s.isTarget.remove(node)
	}
	clear(s.targets)
	s.frontier.reset()
	s.targetNodes, s.doors = s.targetNodes[:0], s.doors[:0]
}

// addTarget has a flood that has yet to run find the walk to a free cell.
func (s *flood) addTarget(c Cell) {
	node, regions := s.grid.nodeAt(c), &s.grid.regions
	if !s.isTarget.has(node) && regions.of(node) == regions.of(s.origin) {
		s.isTarget.add(node)
		s.targetNodes = append(s.targetNodes, node)
		s.missing++
	}
}

// costTo returns the length of the walk that was found to a target.
func (s *flood) costTo(c Cell) Length {
	if cost, ok := s.targets[s.grid.nodeAt(c)]; ok {
		return cost
	}
	return unreached
}

// costBeyond returns the length of the walk to a cell of an edge. The cell beside it on the map must be a target.
func (s *flood) costBeyond(c Cell) Length {
	if cost := s.costTo(s.grid.Inside(c)); cost != unreached {
		return cost + straight
	}
	return unreached
}

func (s *flood) run(budget int) (spent int, done bool) {
	g := s.grid
	for ; spent < budget; spent++ {
		cost, v := s.frontier.pop(s.limit)
		if cost == unreached || s.missing == 0 {
			return spent, true
		}
		if v.entersWarp {
			s.reachDoor(cost, v)
			continue
		}
		if s.visited.has(v.node) {
			continue
		}
		s.visited.add(v.node)
		s.radius = cost
		if len(s.targetNodes) > 0 && s.isTarget.has(v.node) { // the first test saves a cache miss
			s.reachTarget(cost, v.node)
		}
		at := g.nodes[v.node]
		for ways := at.successors(v.step); ways != 0; ways &= ways - 1 {
			step := bits.TrailingZeros8(ways) & 7
			next := arrival{node: v.node + g.offsets[step], step: uint8(step)}
			if at.flags&byWarp != 0 {
				if s.backwards && g.enters(next.node, v.node) {
					continue
				}
				next.entersWarp = !s.backwards && g.enters(v.node, next.node)
			}
			if next.entersWarp || !s.visited.has(next.node) {
				s.frontier.push(step, cost+stepLength(step), next)
			}
		}
	}
	return spent, false
}

func (s *flood) reachDoor(cost Length, v arrival) {
	if d := &s.doors[s.grid.warpOf(v.node)]; d.cost == unreached {
		cell := s.grid.cellOf(v.node)
		*d = door{cost, cell, cell.minus(steps[v.step])}
		s.missing--
	}
}

func (s *flood) reachTarget(cost Length, node int32) {
	s.targets[node] = cost
	s.missing--
	if node == s.goal {
		s.limit = cost
	}
}

// addEdgeTargets has a flood that has yet to run find the walks to some cells of its grid's edges.
func (s *flood) addEdgeTargets(cells []Cell) {
	for _, c := range cells {
		s.addTarget(s.grid.Inside(c))
	}
}

// addEdgeDoors gives a finished flood a door for each of those cells.
func (s *flood) addEdgeDoors(cells []Cell) {
	for _, c := range cells {
		s.doors = append(s.doors, door{cost: s.costBeyond(c), cell: c})
	}
}
