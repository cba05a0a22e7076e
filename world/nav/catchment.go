package nav

import (
	"math"
	"slices"
)

// Catchment has, for every place in the world, the source with the shortest walk to it,
// such as the nearest graveyard.
type Catchment struct {
	atlas     *Atlas
	firstNode []int32  // by map: the index in sources of its first node
	sources   []int32  // by node
	walks     []uint16 // by node, in whole cells
}

const noSource = -1

// Catchment floods the whole world from sources, which must be free cells.
func (a *Atlas) Catchment(sources []Place) *Catchment {
	c := &Catchment{atlas: a}
	nodes := 0
	for _, g := range a.grids {
		c.firstNode = append(c.firstNode, int32(nodes))
		nodes += len(g.nodes)
	}
	c.sources, c.walks = slices.Repeat([]int32{noSource}, nodes), make([]uint16, nodes)

	var (
		m    marks
		open frontier
	)
	m.reset(nodes)
	reach := func(node int32, cost Length, step int, source int32) {
		if m.improve(node, cost, step, 1) {
			c.sources[node], c.walks[node] = source, uint16(min(cost/straight, math.MaxUint16))
			open.push(step, visit{cost: cost, node: node})
		}
	}
	for i, p := range sources {
		reach(c.nodeAt(p), 0, 0, int32(i))
	}
	for v, ok := open.pop(); ok; v, ok = open.pop() {
		if v.cost > m.cost(v.node) {
			continue
		}
		after, _ := slices.BinarySearch(c.firstNode, v.node+1)
		g, first := a.grids[after-1], c.firstNode[after-1]
		at := &g.nodes[v.node-first]
		for step, n := range at.neighbours(g) {
			next := first + n
			if at.enters(&g.nodes[n]) {
				next = c.nodeAt(g.warps[g.nodes[n].warp].To)
			}
			reach(next, v.cost+stepLength(step), step, c.sources[v.node])
		}
		if len(g.edges) == 0 {
			continue
		}
		for step, d := range steps[:4] {
			if at.steps&(1<<step) != 0 {
				continue
			}
			if to, ok := g.Beyond(at.plus(d)); ok {
				reach(c.nodeAt(to), v.cost+straight, step, c.sources[v.node])
			}
		}
	}
	return c
}

// Nearest returns the index of the source with the shortest walk to p, and the
// whole cells of that walk, up to 65,535.
func (c *Catchment) Nearest(p Place) (source, walk int, ok bool) {
	if !c.atlas.free(p) {
		return 0, 0, false
	}
	node := c.nodeAt(p)
	return int(c.sources[node]), int(c.walks[node]), c.sources[node] != noSource
}

// Places calls yield with every place that one can walk to from a source.
func (c *Catchment) Places(yield func(Place) bool) {
	for m, g := range c.atlas.grids {
		for i := range g.nodes {
			if c.sources[int(c.firstNode[m])+i] != noSource && !yield(Place{m, g.nodes[i].Cell}) {
				return
			}
		}
	}
}

func (c *Catchment) nodeAt(p Place) int32 {
	return c.firstNode[p.Map] + c.atlas.grids[p.Map].nodeAt(p.Cell)
}
