package nav

import (
	"math"
	"math/bits"
)

// worldFlood is Dijkstra's search of a whole world, which fills in a catchment.
//
// It goes in rounds, each for the walks of one whole number of cells. No step is shorter than a cell, so what a round
// finds on one map cannot matter to another until a later round. A round therefore takes the maps one at a time, which
// suits the processor's caches far better than one queue for all.
type worldFlood struct {
	*Catchment
	keepNearest bool
	frontiers   []mapFrontier // by map
	active      []int         // the maps whose frontiers may have something
}

type mapFrontier struct {
	walking  frontier[spreading]
	arriving heap // by warps and edges, ranked by the length of the walk; each node is an index in arrivals
	arrivals []spreading
	active   bool
}

// spreading is a node that has been reached from a source, and the step by which it was.
type spreading struct {
	source, node int32
	step         uint8
}

func (f *worldFlood) run(sources []Place) {
	for i, p := range sources {
		f.activate(p.Map)
		f.frontiers[p.Map].walking.push(0, 0, spreading{int32(i), f.grids[p.Map].nodeAt(p.Cell), noStep})
	}
	var round []int
	for limit := straight; len(f.active) > 0; limit += straight {
		round, f.active = f.active, round[:0]
		for _, m := range round {
			f.advance(m, limit)
			if q := &f.frontiers[m]; q.walking.least() != unreached || len(q.arriving) > 0 {
				f.active = append(f.active, m)
			} else {
				*q = mapFrontier{}
			}
		}
	}
}

func (f *worldFlood) activate(m int) {
	if q := &f.frontiers[m]; !q.active {
		q.active, f.active = true, append(f.active, m)
	}
	if g, part := f.grids[m], &f.maps[m]; part.reached == nil {
		part.reached = newBitset(len(g.nodes))
		if f.keepNearest {
			part.nearest = make([]nearest, g.free.size)
		}
	}
}

// advance visits the nodes of a map whose walks are shorter than limit.
func (f *worldFlood) advance(m int, limit Length) {
	g, part, q := f.grids[m], f.maps[m], &f.frontiers[m]
	for {
		cost, v := q.pop(limit)
		if cost == unreached {
			return
		}
		if part.reached.has(v.node) {
			continue
		}
		part.reached.add(v.node)
		if f.keepNearest {
			walk := uint16(min(cost/straight, math.MaxUint16))
			part.nearest[g.free.rank(v.node)] = nearest{uint16(v.source >> 16), uint16(v.source), walk}
		}
		at := g.nodes[v.node]
		for ways := at.successors(v.step); ways != 0; ways &= ways - 1 {
			step := bits.TrailingZeros8(ways) & 7
			switch node := v.node + g.offsets[step]; {
			case at.flags&byWarp != 0 && g.enters(v.node, node):
				f.arrive(g.warps[g.warpOf(node)].To, cost+stepLength(step), v.source)
			case !part.reached.has(node):
				q.walking.push(step, cost+stepLength(step), spreading{v.source, node, uint8(step)})
			}
		}
		if len(g.edges) > 0 && at.steps&straightSteps != straightSteps {
			f.crossEdges(g, cost, v)
		}
	}
}

func (f *worldFlood) crossEdges(g *Grid, cost Length, v spreading) {
	cell := g.cellOf(v.node)
	for _, d := range steps[:4] {
		if beyond := cell.plus(d); g.Inside(beyond) != beyond {
			if to, ok := g.Beyond(beyond); ok {
				f.arrive(to, cost+straight, v.source)
			}
		}
	}
}

// arrive queues the place to which a warp or an edge leads.
func (f *worldFlood) arrive(p Place, cost Length, source int32) {
	f.activate(p.Map)
	q := &f.frontiers[p.Map]
	q.arriving.push(visit{rank: cost, node: int32(len(q.arrivals))})
	q.arrivals = append(q.arrivals, spreading{source, f.grids[p.Map].nodeAt(p.Cell), noStep})
}

// pop returns the node with the shortest walk. The length is unreached if none is shorter than limit.
func (q *mapFrontier) pop(limit Length) (Length, spreading) {
	if len(q.arriving) > 0 && q.arriving[0].rank < min(limit, q.walking.least()) {
		v := q.arriving.pop()
		return v.rank, q.arrivals[v.node]
	}
	return q.walking.pop(limit)
}
