package nav_test

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/worldtest"
)

func randomGrid(rng *rand.Rand, width, height int, walls float64) *nav.Grid {
	blocked := make([]bool, width*height)
	for i := 1; i < len(blocked); i++ {
		blocked[i] = rng.Float64() < walls
	}
	return nav.NewGrid(width, height, blocked, nil)
}

func TestRegionsAndReachableCellsMatchDijkstra(t *testing.T) {
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 0))
		grids := []*nav.Grid{randomGrid(rng, 1+rng.IntN(70), 1+rng.IntN(12), 0.35), randomGrid(rng, 2, 2, 0)}
		from := randomPlace(rng, grids, 0)
		best := dijkstra(grids, from)
		var want []nav.Cell
		for c := range grids[0].Bounds().Cells {
			_, reached := best[nav.Place{Cell: c}]
			if grids[0].Connected(from.Cell, c) != reached {
				t.Fatalf("seed %d: a walk from %v to %v exists: %v", seed, from, c, reached)
			}
			if reached {
				want = append(want, c)
			}
		}
		sets := nav.NewAtlas(grids, threeWorkers).Reachable(from)
		if got := slices.Collect(sets[0].All); !slices.Equal(got, want) || sets[1].Len() != 0 {
			t.Fatalf("seed %d: reached %v, want %v", seed, got, want)
		}
	}
}

func TestACellSetNumbersItsCells(t *testing.T) {
	holds := func(c nav.Cell) bool { return c.X >= 3 && c.X < 90 && c.Y%3 == 0 && c.X%7 != 0 }
	area := nav.Rect{X: 2, Y: 1, Width: 200, Height: 9}
	set := nav.NewCellSet(area, holds)
	want := slices.DeleteFunc(slices.Collect(area.Cells), func(c nav.Cell) bool { return !holds(c) })
	for i, c := range want {
		if set.Len() != len(want) || set.At(i) != c {
			t.Fatalf("cell %d of %d is %v, want %v of %d", i, set.Len(), set.At(i), c, len(want))
		}
	}
	same := nav.NewCellSet(nav.Rect{X: 3, Y: 3, Width: 87, Height: 7}, holds)
	fewer := nav.NewCellSet(nav.Rect{X: 4, Y: 3, Width: 87, Height: 7}, holds)
	if !set.Equal(same) || set.Equal(fewer) || fewer.Equal(set) {
		t.Error("sets must be equal exactly if they have the same cells")
	}
}

// A flood clears only part of what the last one left.
func TestARouteIsTheSameAfterOtherSearches(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	w := patchwork(t, rng, 2, 70, 0.15)
	grids := gridsOf(w)
	var used nav.Finder
	for range 200 {
		from, to := randomPlace(rng, grids, rng.IntN(4)), randomPlace(rng, grids, rng.IntN(4))
		used.StartRoute(w.Atlas, to, from)
		used.Run(rng.IntN(3000))
		var fresh nav.Finder
		want, found := w.Atlas.Distance(&fresh, from, to)
		used.StartRoute(w.Atlas, from, to)
		for done := false; !done; {
			_, done = used.Run(7)
		}
		if got, _ := used.Length(); got != want || found && used.Waypoint() != fresh.Waypoint() {
			t.Fatalf("from %v to %v is %v, want %v", from, to, got.Cells(), want.Cells())
		}
	}
}

func TestAGridAndItsSearchesKeepFewBytesForEachCell(t *testing.T) {
	const side = 1000
	before := worldtest.LiveHeap()
	grid := randomGrid(rand.New(rand.NewPCG(1, 0)), side, side, 0.1)
	var finder nav.Finder
	finder.StartPath(grid, nav.Cell{}, nav.Cell{}, 100)
	finder.Run(100)
	nav.NewAtlas([]*nav.Grid{grid}, threeWorkers).Distance(&finder, nav.Place{}, nav.Place{})
	if each := float64(worldtest.LiveHeap()-before) / (side * side); each > 6 {
		t.Errorf("they keep %.1f bytes for each cell", each)
	}
	runtime.KeepAlive(&finder)
}
