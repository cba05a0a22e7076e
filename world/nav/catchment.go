package nav

import "slices"

// Catchment has, for every place in the world, the source with the shortest walk to it,
// such as the nearest graveyard.
type Catchment struct {
	grids []*Grid
	maps  []catchmentMap
}

// catchmentMap is a catchment's part of one map. It is empty if no source leads there.
type catchmentMap struct {
	reached bitset    // by node
	nearest []nearest // by free cell
}

// nearest is a source, and the whole cells of the walk from it. The source is in halves so that this takes six bytes.
type nearest struct{ sourceHigh, sourceLow, walk uint16 }

// NewCatchment floods the whole world from sources, which must be free cells. It needs no atlas.
func NewCatchment(grids []*Grid, sources []Place) *Catchment {
	c := &Catchment{grids: grids, maps: make([]catchmentMap, len(grids))}
	f := worldFlood{Catchment: c, keepNearest: true, frontiers: make([]mapFrontier, len(grids))}
	f.run(sources)
	return c
}

// Catchment returns that of some sources in the atlas's world.
func (a *Atlas) Catchment(sources []Place) *Catchment { return NewCatchment(a.grids, sources) }

// Reachable returns, for each map, the cells that one can walk to from a free place, if some others are shut.
func (a *Atlas) Reachable(from Place, shut ...Place) []*CellSet {
	c := &Catchment{grids: a.grids, maps: make([]catchmentMap, len(a.grids))}
	f := worldFlood{Catchment: c, frontiers: make([]mapFrontier, len(a.grids))}
	shut = slices.DeleteFunc(slices.Clone(shut), func(p Place) bool { return p == from || !isFreePlace(a.grids, p) })
	for _, p := range shut { // a flood does not go on from where it has already been
		f.activate(p.Map)
		c.maps[p.Map].reached.add(a.grids[p.Map].nodeAt(p.Cell))
	}
	f.run([]Place{from})
	for _, p := range shut {
		c.maps[p.Map].reached.remove(a.grids[p.Map].nodeAt(p.Cell))
	}
	sets := make([]*CellSet, len(a.grids))
	for m, g := range a.grids {
		sets[m] = &CellSet{g.Bounds(), c.maps[m].reached.ranked()}
	}
	return sets
}

// Nearest returns the index of the source with the shortest walk to p, and the
// whole cells of that walk, up to 65,535.
func (c *Catchment) Nearest(p Place) (source, walk int, ok bool) {
	if !isFreePlace(c.grids, p) {
		return 0, 0, false
	}
	g, m := c.grids[p.Map], &c.maps[p.Map]
	node := g.nodeAt(p.Cell)
	if m.reached == nil || !m.reached.has(node) {
		return 0, 0, false
	}
	n := m.nearest[g.free.rank(node)]
	return int(n.sourceHigh)<<16 | int(n.sourceLow), int(n.walk), true
}

// Places calls yield with every place that one can walk to from a source.
func (c *Catchment) Places(yield func(Place) bool) {
	for m, g := range c.grids {
		for node := range c.maps[m].reached.all {
			if !yield(Place{m, g.cellOf(node)}) {
				return
			}
		}
	}
}
