package nav_test

import (
	"container/heap"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/worldtest"
)

type reached struct {
	nav.Place
	cost float64
}

type queue []reached

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].cost < q[j].cost }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(x any)        { *q = append(*q, x.(reached)) }
func (q *queue) Pop() (x any)      { x, *q = (*q)[len(*q)-1], (*q)[:len(*q)-1]; return x }

// dijkstra is the plain search of every cell of a world, with no warp graph.
func dijkstra(grids []*nav.Grid, from nav.Place) map[nav.Place]float64 {
	best := map[nav.Place]float64{from: 0}
	for open := (&queue{{from, 0}}); open.Len() > 0; {
		at := heap.Pop(open).(reached)
		if at.cost > best[at.Place] {
			continue
		}
		g := grids[at.Map]
		for c := range (nav.Rect{X: at.X - 1, Y: at.Y - 1, Width: 3, Height: 3}).Cells {
			beyond, overEdge := g.Beyond(c)
			overEdge = overEdge && g.Inside(c) == at.Cell
			if !overEdge && (!g.Free(c) || !g.Free(nav.Cell{X: c.X, Y: at.Y}) || !g.Free(nav.Cell{X: at.X, Y: c.Y})) {
				continue
			}
			next := reached{nav.Place{Map: at.Map, Cell: c}, at.cost + math.Hypot(float64(c.X-at.X), float64(c.Y-at.Y))}
			if w := g.WarpAt(c); w != nav.NoWarp && w != g.WarpAt(at.Cell) {
				next.Place = g.Warps()[w].To
			} else if overEdge {
				next.Place = beyond
			}
			if cost, ok := best[next.Place]; !ok || next.cost < cost {
				best[next.Place] = next.cost
				heap.Push(open, next)
			}
		}
	}
	return best
}

func randomPlace(rng *rand.Rand, grids []*nav.Grid, m int) nav.Place {
	for {
		bounds := grids[m].Bounds()
		if c := (nav.Cell{X: rng.Int32N(bounds.Width), Y: rng.Int32N(bounds.Height)}); grids[m].Free(c) {
			return nav.Place{Map: m, Cell: c}
		}
	}
}

// checkRoute compares a route with the plain search, then walks its waypoints.
func checkRoute(
	t *testing.T, atlas *nav.Atlas, grids []*nav.Grid, best map[nav.Place]float64, from, to nav.Place,
) bool {
	t.Helper()
	var finder nav.Finder
	length, found := atlas.Distance(&finder, from, to)
	want, reachable := best[to]
	if found != reachable || found && math.Abs(length.Cells()-want) > 1e-4 {
		t.Fatalf("from %v to %v: got %v (%v), want %v (%v)", from, to, length.Cells(), found, want, reachable)
	}
	for at, legs := from, 0; found && at != to; legs++ {
		if _, ok := atlas.Distance(&finder, at, to); !ok || legs > 100 {
			t.Fatalf("from %v to %v: the waypoints end at %v", from, to, at)
		}
		g, waypoint := grids[at.Map], finder.Waypoint()
		if w := g.WarpAt(waypoint); w != nav.NoWarp && w != g.WarpAt(at.Cell) {
			at = g.Warps()[w].To
		} else if beyond, ok := g.Beyond(waypoint); ok {
			at = beyond
		} else {
			at.Cell = waypoint
		}
	}
	return found
}

func threeWorkers(work func(worker, workers int)) {
	for worker := range 3 {
		work(worker, 3)
	}
}

func gridsOf(w *content.World) (grids []*nav.Grid) {
	for _, m := range w.Maps {
		grids = append(grids, m.Grid)
	}
	return grids
}

func TestRoutesAcrossManaMatchDijkstra(t *testing.T) {
	w := worldtest.Load(t, loader.Folder(worldtest.Shared(t, "mana")))
	rng, grids, maze := rand.New(rand.NewPCG(1, 2)), gridsOf(w), w.Map("031-3")
	found := 0
	for _, from := range []nav.Place{
		w.Start, randomPlace(rng, grids, maze.Index), randomPlace(rng, grids, w.Map("001-2").Index),
	} {
		var goals []nav.Place
		for m, g := range grids {
			goals = append(goals, randomPlace(rng, grids, m))
			// Every region of the maze that can be entered has a warp that leads into it.
			for _, warp := range g.Warps() {
				if warp.To.Map == maze.Index {
					goals = append(goals, warp.To)
				}
			}
		}
		best := dijkstra(grids, from)
		for _, to := range goals {
			if checkRoute(t, w.Atlas, grids, best, from, to) {
				found++
			}
		}
	}
	if found < 150 {
		t.Errorf("only %d goals had a route, which tests too little", found)
	}
}

// Small random worlds have what Mana lacks: warps that overlap, and warps that
// lead into warps.
func TestRoutesAndCatchmentsOnRandomWorlds(t *testing.T) {
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var plain, grids []*nav.Grid
		walls := make([][]bool, 3)
		for m := range walls {
			for range 36 {
				walls[m] = append(walls[m], rng.IntN(4) == 0)
			}
			plain = append(plain, nav.NewGrid(6, 6, walls[m], nil))
		}
		for m := range walls {
			var warps []nav.Warp
			for range rng.IntN(4) {
				area := nav.Rect{
					X: rng.Int32N(5), Y: rng.Int32N(5), Width: 1 + rng.Int32N(2), Height: 1 + rng.Int32N(2),
				}
				warps = append(warps, nav.Warp{Area: area, To: randomPlace(rng, plain, rng.IntN(3))})
			}
			grids = append(grids, nav.NewGrid(6, 6, walls[m], warps))
		}
		atlas := nav.NewAtlas(grids, threeWorkers)
		sources := []nav.Place{randomPlace(rng, grids, 0), randomPlace(rng, grids, 1)}
		best := []map[nav.Place]float64{dijkstra(grids, sources[0]), dijkstra(grids, sources[1])}
		catchment := atlas.Catchment(sources)
		for range 20 {
			to, costs := randomPlace(rng, grids, rng.IntN(3)), []float64{math.Inf(1), math.Inf(1)}
			for i, from := range sources {
				if checkRoute(t, atlas, grids, best[i], from, to) {
					costs[i] = best[i][to]
				}
			}
			least := slices.Min(costs)
			i, walk, ok := catchment.Nearest(to)
			if ok == math.IsInf(least, 1) || ok && (costs[i] > least+1e-6 || walk != int(least)) {
				t.Fatalf("seed %d: the nearest source to %v is %d (%v), but the walks are %v", seed, to, i, ok, costs)
			}
		}
	}
}

func BenchmarkRouteAcrossMana(b *testing.B) {
	w := worldtest.Load(b, loader.Folder(worldtest.Shared(b, "mana")))
	places := slices.Collect(w.Atlas.Catchment([]nav.Place{w.Start}).Places)
	rng := rand.New(rand.NewPCG(1, 2))
	var finder nav.Finder
	for b.Loop() {
		w.Atlas.Distance(&finder, places[rng.IntN(len(places))], places[rng.IntN(len(places))])
	}
}
