package nav

import "math"

// Atlas is the maps of a world and the graph of their warps.
//
// The graph joins warps, not maps: a map may be many regions with no way
// between them, or with doors from one to another. A cell of an edge counts
// as a warp here, and comes after the real ones of its map.
type Atlas struct {
	grids     []*Grid
	firstWarp []int32 // by map: the index in warps of its first warp
	warps     []junction
	arrivals  [][]int32 // by map: the warps that lead to it
	edgeCells [][]Cell  // by map: the cells of its edges that are among the warps
}

// junction is a warp, and the warps that one can walk to from where it leads.
type junction struct {
	to     Place
	onward []leg
}

type leg struct {
	warp   int32
	length Length
}

// Parallel calls work once for each of some workers, which count from 0, and returns when all are done. They may run
// at the same time.
type Parallel func(work func(worker, workers int))

// NewAtlas joins grids, whose warps and edges must all lead to free cells.
func NewAtlas(grids []*Grid, parallel Parallel) *Atlas {
	a := &Atlas{grids: grids, arrivals: make([][]int32, len(grids))}
	add := func(to Place) {
		a.arrivals[to.Map] = append(a.arrivals[to.Map], int32(len(a.warps)))
		a.warps = append(a.warps, junction{to: to})
	}
	stride := edgeStride(grids)
	for i, g := range grids {
		a.firstWarp = append(a.firstWarp, int32(len(a.warps)))
		for _, w := range g.warps {
			add(w.To)
		}
		a.edgeCells = append(a.edgeCells, g.edgeJunctions(stride))
		for _, c := range a.edgeCells[i] {
			add(g.beyond[c])
		}
	}
	a.measureLegs(parallel)
	return a
}

// measureLegs finds the way on from each warp. That takes a flood for each place where warps arrive.
func (a *Atlas) measureLegs(parallel Parallel) {
	var places []Place
	indexes := map[Place]int{}
	for _, arrivals := range a.arrivals {
		for _, warp := range arrivals {
			to := a.warps[warp].to
			if _, known := indexes[to]; !known {
				indexes[to], places = len(places), append(places, to)
			}
		}
	}
	legs := make([][]leg, len(places))
	parallel(func(worker, workers int) {
		var s flood
		for i := worker; i < len(places); i += workers {
			legs[i] = a.legsFrom(&s, places[i])
		}
	})
	for i := range a.warps {
		a.warps[i].onward = legs[indexes[a.warps[i].to]]
	}
}

func (a *Atlas) legsFrom(s *flood, p Place) (legs []leg) {
	s.start(a.grids[p.Map], p.Cell, false)
	s.addEdgeTargets(a.edgeCells[p.Map])
	s.run(math.MaxInt)
	s.addEdgeDoors(a.edgeCells[p.Map])
	for w, d := range s.doors {
		if d.cost != unreached {
			legs = append(legs, leg{a.firstWarp[p.Map] + int32(w), d.cost})
		}
	}
	return legs
}

// Distance returns the length of the shortest walk between two places, with no
// limit on the work that it takes f to find.
func (a *Atlas) Distance(f *Finder, from, to Place) (length Length, found bool) {
	f.StartRoute(a, from, to)
	f.Run(math.MaxInt)
	return f.Length()
}

func isFreePlace(grids []*Grid, p Place) bool {
	return p.Map >= 0 && p.Map < len(grids) && grids[p.Map].Free(p.Cell)
}
