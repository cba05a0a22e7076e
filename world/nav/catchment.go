package nav

import (
	"math"
	"math/bits"
)

// Catchment has, for every place in the world, the source with the shortest walk to it,
// such as the nearest graveyard.
type Catchment struct {
	atlas *Atlas
	maps  []catchmentMap
}

// catchmentMap is a catchment's part of one map. It is empty if no source leads there.
type catchmentMap struct {
	reached bitset   // by node
	sources []int32  // by free cell
	walks   []uint16 // by free cell, in whole cells
}

// spreading is a node of a map that has been reached from a source, and the step by which it was.
type spreading struct {
	source, grid, node int32
	step               uint8
}

// Catchment floods the whole world from sources, which must be free cells.
func (a *Atlas) Catchment(sources []Place) *Catchment {
	c := &Catchment{atlas: a, maps: make([]catchmentMap, len(a.grids))}
	c.flood(sources, true)
	return c
}

// Reachable returns, for each map, the cells that one can walk to from a free place.
func (a *Atlas) Reachable(from Place) []*CellSet {
	c := &Catchment{atlas: a, maps: make([]catchmentMap, len(a.grids))}
	c.flood([]Place{from}, false)
	sets := make([]*CellSet, len(a.grids))
	for m, g := range a.grids {
		sets[m] = &CellSet{g.Bounds(), c.maps[m].reached.ranked()}
	}
	return sets
}

// flood marks the places that can be reached, and may keep the source and the walk of each.
func (c *Catchment) flood(sources []Place, keepWalks bool) {
	var open frontier[spreading]
	for i, p := range sources {
		open.push(0, 0, c.startAt(p, int32(i)))
	}
	for cost, v, ok := open.pop(); ok; cost, v, ok = open.pop() {
		g, m := c.atlas.grids[v.grid], &c.maps[v.grid]
		if m.reached == nil {
			m.reached = newBitset(len(g.nodes))
			if keepWalks {
				m.sources, m.walks = make([]int32, g.free.size), make([]uint16, g.free.size)
			}
		}
		if m.reached.has(v.node) {
			continue
		}
		m.reached.add(v.node)
		if keepWalks {
			i := g.free.rank(v.node)
			m.sources[i], m.walks[i] = v.source, uint16(min(cost/straight, math.MaxUint16))
		}
		c.spread(&open, cost, v)
	}
}

// spread queues the places that are one step on from v.
func (c *Catchment) spread(open *frontier[spreading], cost Length, v spreading) {
	g, reached := c.atlas.grids[v.grid], c.maps[v.grid].reached
	at := g.nodes[v.node]
	for ways := at.successors(v.step); ways != 0; ways &= ways - 1 {
		step := bits.TrailingZeros8(ways) & 7
		switch node := v.node + g.offsets[step]; {
		case at.flags&byWarp != 0 && g.enters(v.node, node):
			open.push(step, cost+stepLength(step), c.startAt(g.warps[g.warpOf(node)].To, v.source))
		case !reached.has(node):
			open.push(step, cost+stepLength(step), spreading{v.source, v.grid, node, uint8(step)})
		}
	}
	if len(g.edges) == 0 || at.steps&straightSteps == straightSteps {
		return
	}
	cell := g.cellOf(v.node)
	for step, d := range steps[:4] {
		if beyond := cell.plus(d); g.Inside(beyond) != beyond {
			if to, ok := g.Beyond(beyond); ok {
				open.push(step, cost+straight, c.startAt(to, v.source))
			}
		}
	}
}

// startAt returns a place from which the flood goes on in every direction.
func (c *Catchment) startAt(p Place, source int32) spreading {
	return spreading{source, int32(p.Map), c.atlas.grids[p.Map].nodeAt(p.Cell), noStep}
}

// Nearest returns the index of the source with the shortest walk to p, and the
// whole cells of that walk, up to 65,535.
func (c *Catchment) Nearest(p Place) (source, walk int, ok bool) {
	if !c.atlas.free(p) {
		return 0, 0, false
	}
	g, m := c.atlas.grids[p.Map], &c.maps[p.Map]
	node := g.nodeAt(p.Cell)
	if m.reached == nil || !m.reached.has(node) {
		return 0, 0, false
	}
	i := g.free.rank(node)
	return int(m.sources[i]), int(m.walks[i]), true
}

// Places calls yield with every place that one can walk to from a source.
func (c *Catchment) Places(yield func(Place) bool) {
	for m, g := range c.atlas.grids {
		for node := range c.maps[m].reached.all {
			if !yield(Place{m, g.cellOf(node)}) {
				return
			}
		}
	}
}
