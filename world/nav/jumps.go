package nav

// Of all the equally short walks on a grid, a search needs only those that go diagonally
// first, and turn only where a corner makes them (Harabor and Grastien's jump point
// search). A grid knows how far it is from each cell to the next such place, so a search
// skips all between. On long walks that is some tens of times faster than A*.
//
// A warp is not a wall, as a walk may clip its corner. So every cell next to a warp is a jump point,
// from which every step is tried.

// jumps is, for each step, how many of them lead to the next jump point, or if there is
// none that way, minus how many can be taken.
type jumps [8]int16

// towards returns how many of a step to take, with the goal at this offset, or 0 if that
// leads nowhere. A walk also stops at the goal, and diagonally in line with it.
func (j *jumps) towards(step int, goal Cell) int32 {
	d, jump := steps[step], int32(j[step])
	along := min(goal.X*d.X, goal.Y*d.Y)
	if step < 4 && goal.X*d.Y == goal.Y*d.X {
		along = goal.X*d.X + goal.Y*d.Y
	}
	if along > 0 && along <= max(jump, -jump) {
		return along
	}
	return max(jump, 0)
}

// successors returns the steps worth trying from a node that was reached by a given step.
func (g *Grid) successors(n *node, step int) uint8 {
	switch {
	case n.byWarp:
		return 0xff
	case step >= 4:
		return 1<<step | 1<<(step-4) | 1<<((step+1)%4)
	}
	// It turns only round a corner: where a side is open, and the cell behind that is not.
	ways, right, left, back := uint8(1)<<step, (step+1)%4, (step+3)%4, (step+2)%4
	if n.steps&(1<<right) != 0 && n.steps&(1<<(4+right)) == 0 {
		ways |= 1<<right | 1<<(4+step)
	}
	if n.steps&(1<<left) != 0 && n.steps&(1<<(4+back)) == 0 {
		ways |= 1<<left | 1<<(4+left)
	}
	return ways
}

func (g *Grid) markAround(warp Cell) {
	for c := range (Rect{warp.X - 1, warp.Y - 1, 3, 3}).Cells {
		if n := g.nodeAt(c); n != wall {
			g.nodes[n].byWarp = true
		}
	}
}

// measureJumps scans opposite to each step's direction, so that the cell ahead is already measured.
func (g *Grid) measureJumps() {
	g.jumps = make([]jumps, len(g.nodes))
	for step, offset := range g.offsets {
		for i := range g.nodes {
			if offset > 0 {
				i = len(g.nodes) - 1 - i
			}
			if n := &g.nodes[i]; n.steps&(1<<step) != 0 {
				g.jumps[i][step] = g.jumpThrough(g.index[n.Y*g.width+n.X+offset], step)
			}
		}
	}
}

func (g *Grid) jumpThrough(next int32, step int) int16 {
	n, ahead := &g.nodes[next], &g.jumps[next]
	switch {
	case n.byWarp, step < 4 && g.successors(n, step) != 1<<step,
		step >= 4 && (ahead[step-4] > 0 || ahead[(step+1)%4] > 0):
		return 1
	case ahead[step] > 0:
		return ahead[step] + 1
	}
	return ahead[step] - 1
}
