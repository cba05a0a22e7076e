package nav

// Of all the equally short walks on a grid, a search needs only those that go diagonally
// first, and turn only where a corner makes them (Harabor and Grastien's jump point
// search). A grid knows which cells are such jump points, and in which directions one lies
// ahead, so a search queues nothing in between and never looks down a dead end.
//
// A warp is not a wall, as a walk may clip its corner. So every cell next to a warp is a jump point,
// from which every step is tried.

// maxJump is the most cells that one jump passes, which bounds the work of a visit. A longer one goes on in the next.
const maxJump = 64

// noStep stands for the step by which a search reached the node that it starts from.
const noStep = 8

// onward has the steps worth trying from a node that is by no warp. It is indexed by the step that reached the node,
// and by the steps that the node allows.
var onward = func() (table [noStep + 1][256]uint8) {
	for step := range table {
		for allowed := range table[step] {
			table[step][allowed] = stepsAfter(step, uint8(allowed)) & uint8(allowed)
		}
	}
	return table
}()

func stepsAfter(step int, allowed uint8) uint8 {
	switch {
	case step == noStep:
		return 0xff
	case step >= 4:
		return 1<<step | 1<<(step-4) | 1<<((step+1)%4)
	}
	// It turns only round a corner: where a side is open, and the cell behind that is not.
	ways, right, left, back := uint8(1)<<step, (step+1)%4, (step+3)%4, (step+2)%4
	if allowed&(1<<right) != 0 && allowed&(1<<(4+right)) == 0 {
		ways |= 1<<right | 1<<(4+step)
	}
	if allowed&(1<<left) != 0 && allowed&(1<<(4+back)) == 0 {
		ways |= 1<<left | 1<<(4+left)
	}
	return ways
}

// corners has, by the steps that a node allows, the straight steps after which a walk may have to turn there.
var corners = func() (table [256]uint8) {
	for allowed := range table {
		for step := range 4 {
			if stepsAfter(step, uint8(allowed)) != 1<<step {
				table[allowed] |= 1 << step
			}
		}
	}
	return table
}()

// successors returns the steps worth trying from a node that was reached by a given step.
func (n node) successors(step uint8) uint8 {
	if n.flags&byWarp != 0 {
		return n.steps
	}
	return onward[step][n.steps]
}

// jump returns how many of a step to take from a node, with the goal at this offset, or 0 if that
// leads nowhere. A walk also stops at the goal, and diagonally in line with it.
func (g *Grid) jump(from int32, step int, goal Cell) int32 {
	d, bit := steps[step], uint8(1)<<step
	along := min(goal.X*d.X, goal.Y*d.Y)
	if step < 4 && goal.X*d.Y == goal.Y*d.X {
		along = goal.X*d.X + goal.Y*d.Y
	}
	n := g.nodes[from]
	if along <= 0 && n.ahead&bit == 0 {
		return 0
	}
	for count := int32(1); n.steps&bit != 0; count++ {
		from += g.offsets[step]
		n = g.nodes[from]
		if n.stops&bit != 0 || count == along || count == maxJump {
			return count
		}
	}
	return 0
}

// findJumpPoints fills in the stops of each node, and what lies ahead of it.
func (g *Grid) findJumpPoints() {
	for i := range g.nodes {
		n := &g.nodes[i]
		n.stops = corners[n.steps]
		if n.flags&byWarp != 0 {
			n.stops = 0xff
		}
	}
	for step := range 4 {
		g.lookAhead(step)
	}
	// A diagonal stops where either of its two straight parts has a jump point ahead.
	for i := range g.nodes {
		n := &g.nodes[i]
		n.stops |= (n.ahead | n.ahead>>1 | n.ahead<<3) << 4
	}
	for step := 4; step < 8; step++ {
		g.lookAhead(step)
	}
}

// lookAhead scans against the direction of a step, so that the next node is already done.
func (g *Grid) lookAhead(step int) {
	nodes, offset, bit := g.nodes, int(g.offsets[step]), uint8(1)<<step
	first, stride := -offset, 1
	if offset > 0 {
		first, stride = len(nodes)-1-offset, -1
	}
	for i := first; i >= 0 && i < len(nodes); i += stride {
		n, next := &nodes[i], &nodes[i+offset]
		n.ahead |= n.steps & (next.stops | next.ahead) & bit
	}
}
