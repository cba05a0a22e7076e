package nav_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/worldtest"
)

func gridOf(rows []string, warps ...nav.Warp) *nav.Grid {
	var blocked []bool
	for _, c := range strings.Join(rows, "") {
		blocked = append(blocked, c != '.')
	}
	return nav.NewGrid(len(rows[0]), len(rows), blocked, warps)
}

// walk follows a path cell by cell, and returns its length.
func walk(t *testing.T, g *nav.Grid, at nav.Cell, path []nav.Cell) (length float64) {
	t.Helper()
	for _, turn := range slices.Backward(path) {
		for at != turn {
			dx, dy := min(max(turn.X-at.X, -1), 1), min(max(turn.Y-at.Y, -1), 1)
			next := nav.Cell{X: at.X + dx, Y: at.Y + dy}
			if !g.Free(next) || !g.Free(nav.Cell{X: at.X, Y: next.Y}) || !g.Free(nav.Cell{X: next.X, Y: at.Y}) {
				t.Fatalf("the path steps from %v to %v", at, next)
			}
			at, length = next, length+math.Hypot(float64(dx), float64(dy))
		}
	}
	return length
}

type problem struct {
	area     string
	grid     *nav.Grid
	from, to nav.Cell
	length   float64
}

func movingAI(t testing.TB) (all []problem) {
	lines := func(name string) []string {
		data, err := os.ReadFile(worldtest.Shared(t, "movingai/"+name))
		if err != nil {
			t.Fatal(err)
		}
		return strings.Split(strings.TrimSpace(strings.ReplaceAll(string(data), "\r", "")), "\n")
	}
	for _, row := range worldtest.Table(t, "movingai/expected.tsv") {
		p, skip := problem{area: row["map"], grid: gridOf(lines(row["map"])[4:])}, ""
		for _, line := range lines(row["map"] + ".scen")[1:] {
			_, err := fmt.Sscan(line, &skip, &skip, &skip, &skip, &p.from.X, &p.from.Y, &p.to.X, &p.to.Y, &p.length)
			if err != nil {
				t.Fatal(err)
			}
			all = append(all, p)
		}
	}
	return all
}

func (p problem) solve(finder *nav.Finder) (nav.Length, bool) {
	finder.StartPath(p.grid, p.from, p.to, math.MaxInt)
	for done := false; !done; {
		_, done = finder.Run(1000)
	}
	return finder.Length()
}

func TestPathsMatchMovingAI(t *testing.T) {
	var finder nav.Finder
	all := movingAI(t)
	for _, p := range all {
		length, found := p.solve(&finder)
		if !found || math.Abs(length.Cells()-p.length) > 0.01 ||
			math.Abs(walk(t, p.grid, p.from, finder.AppendPath(nil))-p.length) > 0.01 {
			t.Errorf("%s: from %v to %v is %v, want %v", p.area, p.from, p.to, length.Cells(), p.length)
		}
	}
	if len(all) != 1196 {
		t.Errorf("checked %d problems, want 1196", len(all))
	}
}

func TestJumpsAreAsShortAsPlainSearchAmongWarps(t *testing.T) {
	var (
		finder nav.Finder
		plain  nav.PlainFinder
	)
	for seed := range uint64(330) {
		width, height := int32(20), int32(15)
		if seed >= 300 { // there is room for jumps that take several visits
			width, height = 170, 90
		}
		random := rand.New(rand.NewPCG(seed, 0))
		cell := func() nav.Cell { return nav.Cell{X: random.Int32N(width), Y: random.Int32N(height)} }
		blocked, warps := make([]bool, width*height), make([]nav.Warp, random.IntN(8))
		for range random.IntN(100) {
			blocked[random.IntN(len(blocked))] = true
		}
		for i := range warps {
			at := cell()
			warps[i].Area = nav.Rect{X: at.X, Y: at.Y, Width: 1 + random.Int32N(4), Height: 1 + random.Int32N(2)}
		}
		grid := nav.NewGrid(int(width), int(height), blocked, warps)
		for range 100 {
			p := problem{grid: grid, from: cell(), to: cell()}
			if !grid.Free(p.from) || !grid.Free(p.to) {
				continue
			}
			want, _ := plain.Path(grid, p.from, p.to)
			got, found := p.solve(&finder)
			if got != want || found && math.Abs(walk(t, grid, p.from, finder.AppendPath(nil))-want.Cells()) > 1e-6 {
				t.Fatalf("seed %d: from %v to %v is %v, want %v", seed, p.from, p.to, got.Cells(), want.Cells())
			}
		}
	}
}

// BenchmarkLongPaths compares the searches on each map's walks of at least half its longest.
func BenchmarkLongPaths(b *testing.B) {
	byMap, longest := map[string][]problem{}, map[string]float64{}
	for _, p := range movingAI(b) {
		byMap[p.area], longest[p.area] = append(byMap[p.area], p), max(longest[p.area], p.length)
	}
	for _, area := range slices.Sorted(maps.Keys(byMap)) {
		long := slices.DeleteFunc(byMap[area], func(p problem) bool { return p.length < longest[area]/2 })
		b.Run(area, func(b *testing.B) {
			var (
				finder       nav.Finder
				plainFinder  nav.PlainFinder
				plain, jumps time.Duration
			)
			for b.Loop() {
				for _, p := range long {
					began := time.Now()
					plainFinder.Path(p.grid, p.from, p.to)
					between := time.Now()
					p.solve(&finder)
					plain, jumps = plain+between.Sub(began), jumps+time.Since(between)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(jumps.Microseconds())/float64(b.N*len(long)), "µs/path")
			b.ReportMetric(plain.Seconds()/jumps.Seconds(), "×plain")
		})
	}
}

func TestPathGoesRoundWarpsAndKeepsToItsLimits(t *testing.T) {
	grid := gridOf([]string{".....", ".....", "#.###"}, nav.Warp{Area: nav.Rect{X: 2, Width: 1, Height: 1}})
	var finder nav.Finder
	finder.StartPath(grid, nav.Cell{}, nav.Cell{X: 4}, 100)
	if spent, done := finder.Run(2); spent != 2 || done {
		t.Errorf("with a budget of 2: spent %d, done %v", spent, done)
	}
	finder.Run(100)
	if got := walk(t, grid, nav.Cell{}, finder.AppendPath(nil)); math.Abs(got-(2+2*math.Sqrt2)) > 1e-9 {
		t.Errorf("round the warp is %v", got)
	}
	finder.StartPath(grid, nav.Cell{}, nav.Cell{X: 4}, 2)
	finder.Run(100)
	if _, found := finder.Length(); found {
		t.Error("the search went past its limit")
	}
}

func TestClear(t *testing.T) {
	grid := gridOf([]string{".#..", "#...", "..#.", "...."})
	for _, test := range []struct {
		a, b nav.Cell
		want bool
	}{
		{nav.Cell{}, nav.Cell{X: 1, Y: 1}, false},
		{nav.Cell{}, nav.Cell{X: 2}, false},
		{nav.Cell{X: 1, Y: 1}, nav.Cell{X: 2}, true},
		{nav.Cell{X: 1, Y: 1}, nav.Cell{X: 3, Y: 3}, false},
		{nav.Cell{X: 3}, nav.Cell{Y: 3}, true},
		{nav.Cell{X: 3}, nav.Cell{X: 3}, true},
	} {
		if grid.Clear(test.a, test.b) != test.want || grid.Clear(test.b, test.a) != test.want {
			t.Errorf("between %v and %v, want clear = %v", test.a, test.b, test.want)
		}
	}
}
