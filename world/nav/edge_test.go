package nav_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/worldtest"
)

// patchwork returns a world of count×count maps side by side, where a share of the cells are walls.
func patchwork(t testing.TB, rng *rand.Rand, count, side int, walls float64) *content.World {
	var text strings.Builder
	fmt.Fprintf(&text, `-- world.toml --
maps = ["maps/all.world"]
-- maps/all.world --
{"patterns": [{"regexp": "m(\\d+)_(\\d+)", "multiplierX": %d, "multiplierY": %[1]d}]}
`, side)
	for i := range count * count {
		fmt.Fprintf(&text, "-- m%d_%d --\n", i%count, i/count)
		for cell := range side * side {
			if cell > 0 && rng.Float64() < walls {
				text.WriteByte('#')
			} else {
				text.WriteByte('.')
			}
			if cell%side == side-1 {
				text.WriteByte('\n')
			}
		}
		if i%2 == 1 {
			fmt.Fprintf(&text, "warp %d,%d m0_0 0,0\n", rng.IntN(side), rng.IntN(side))
		}
	}
	return worldtest.Sketch(t, text.String())
}

func TestRoutesAndCatchmentsOverEdgesMatchDijkstra(t *testing.T) {
	far := 0
	for seed := range uint64(40) {
		rng := rand.New(rand.NewPCG(seed, 0))
		w := patchwork(t, rng, 3, 6, 0.2)
		grids := gridsOf(w)
		from := randomPlace(rng, grids, rng.IntN(len(grids)))
		best, catchment := dijkstra(grids, from), w.Atlas.Catchment([]nav.Place{from})
		for m := range grids {
			to := randomPlace(rng, grids, m)
			found := checkRoute(t, w.Atlas, grids, best, from, to)
			if _, walk, ok := catchment.Nearest(to); ok != found || ok && walk != int(best[to]) {
				t.Fatalf("seed %d: the catchment has %d (%v) for %v, want %v", seed, walk, ok, to, best[to])
			}
			if best[to] > 12 {
				far++
			}
		}
	}
	if far < 50 {
		t.Errorf("only %d routes were long, which tests too little", far)
	}
}

func TestRoutesOverTheEdgesOfALargeWorldAreNearlyShortest(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	w := patchwork(t, rng, 4, 64, 0)
	grids, worst := gridsOf(w), 1.0
	from := nav.Place{Map: w.Map("m0_0").Index, Cell: nav.Cell{X: 20, Y: 29}}
	best := dijkstra(grids, from)
	var finder nav.Finder
	for i := range 5 * len(grids) {
		to := randomPlace(rng, grids, i%len(grids))
		length, found := w.Atlas.Distance(&finder, from, to)
		if _, reachable := best[to]; found != reachable {
			t.Fatalf("a route to %v was found: %v", to, found)
		} else if !found {
			continue
		}
		extra := length.Cells() - best[to]
		if extra < -1e-4 || to.Map == w.Map("m1_0").Index && math.Abs(extra) > 1e-4 {
			t.Errorf("the route to %v has %v cells, and the shortest %v", to, length.Cells(), best[to])
		}
		worst = max(worst, length.Cells()/best[to])
	}
	t.Logf("the worst route is %.3f times the shortest", worst)
	if worst > 1.03 {
		t.Fail()
	}
}

func BenchmarkLoadAHundredMapsSideBySide(b *testing.B) {
	for b.Loop() {
		patchwork(b, rand.New(rand.NewPCG(1, 0)), 10, 100, 0)
	}
}

func BenchmarkRouteAcrossAHundredMapsSideBySide(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 0))
	w := patchwork(b, rng, 10, 100, 0)
	places := slices.Collect(w.Atlas.Catchment([]nav.Place{w.Start}).Places)
	var finder nav.Finder
	for b.Loop() {
		w.Atlas.Distance(&finder, places[rng.IntN(len(places))], places[rng.IntN(len(places))])
	}
}
