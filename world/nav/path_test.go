package nav_test

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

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

func TestPathsMatchMovingAI(t *testing.T) {
	lines := func(name string) []string {
		data, err := os.ReadFile(worldtest.Shared(t, "movingai/"+name))
		if err != nil {
			t.Fatal(err)
		}
		return strings.Split(strings.TrimSpace(strings.ReplaceAll(string(data), "\r", "")), "\n")
	}
	var finder nav.Finder
	checked := 0
	for _, row := range worldtest.Table(t, "movingai/expected.tsv") {
		grid := gridOf(lines(row["map"])[4:])
		for _, line := range lines(row["map"] + ".scen")[1:] {
			var (
				skip     string
				from, to nav.Cell
				want     float64
			)
			if _, err := fmt.Sscan(line, &skip, &skip, &skip, &skip, &from.X, &from.Y, &to.X, &to.Y, &want); err != nil {
				t.Fatal(err)
			}
			finder.StartPath(grid, from, to, math.MaxInt)
			for done := false; !done; {
				_, done = finder.Run(1000)
			}
			length, found := finder.Length()
			if !found || math.Abs(length.Cells()-want) > 0.01 || math.Abs(walk(t, grid, from, finder.AppendPath(nil))-want) > 0.01 {
				t.Errorf("%s: from %v to %v is %v, want %v", row["map"], from, to, length.Cells(), want)
			}
			checked++
		}
	}
	if checked != 1196 {
		t.Errorf("checked %d problems, want 1196", checked)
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
