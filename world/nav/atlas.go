package nav

import (
	"math"
	"runtime"
	"sync"
	"sync/atomic"
)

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

// NewAtlas joins grids, whose warps and edges must all lead to free cells.
func NewAtlas(grids []*Grid) *Atlas {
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
	// Each map's floods depend on nothing else, so all cores share them.
	var (
		workers sync.WaitGroup
		taken   atomic.Int64
	)
	for range min(runtime.GOMAXPROCS(0), len(grids)) {
		workers.Go(func() {
			var s flood
			for m := int(taken.Add(1)) - 1; m < len(grids); m = int(taken.Add(1)) - 1 {
				a.measureLegs(&s, m)
			}
		})
	}
	workers.Wait()
	return a
}

// measureLegs finds the way on from each warp that leads to a map. Those that lead to the same cell share a flood.
func (a *Atlas) measureLegs(s *flood, m int) {
	known := map[Cell][]leg{}
	for _, warp := range a.arrivals[m] {
		j := &a.warps[warp]
		if legs, ok := known[j.to.Cell]; ok {
			j.onward = legs
			continue
		}
		s.start(a.grids[m], j.to.Cell, false)
		s.addEdgeTargets(a.edgeCells[m])
		s.run(math.MaxInt)
		s.addEdgeDoors(a.edgeCells[m])
		for w, d := range s.doors {
			if d.cost != unreached {
				j.onward = append(j.onward, leg{a.firstWarp[m] + int32(w), d.cost})
			}
		}
		known[j.to.Cell] = j.onward
	}
}

// Distance returns the length of the shortest walk between two places, with no
// limit on the work that it takes f to find.
func (a *Atlas) Distance(f *Finder, from, to Place) (length Length, found bool) {
	f.StartRoute(a, from, to)
	f.Run(math.MaxInt)
	return f.Length()
}

func (a *Atlas) free(p Place) bool {
	return p.Map >= 0 && p.Map < len(a.grids) && a.grids[p.Map].Free(p.Cell)
}
