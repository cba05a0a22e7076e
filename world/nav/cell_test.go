package nav_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickhold/tickhold/world/nav"
)

func TestNearestFindsWhatALookAtEveryCellFinds(t *testing.T) {
	random, area := rand.New(rand.NewPCG(1, 2)), nav.Rect{Width: 20, Height: 20}
	for range 500 {
		pick := func() nav.Cell { return nav.Cell{X: random.Int32N(area.Width), Y: random.Int32N(area.Height)} }
		free := map[nav.Cell]bool{}
		for range random.IntN(12) {
			free[pick()] = true
		}
		from, within := pick(), random.Int32N(30)
		var want []nav.Cell
		for square := int32(0); square <= within*within && want == nil; square++ {
			for c := range area.Cells {
				if x, y := c.X-from.X, c.Y-from.Y; x*x+y*y == square && free[c] {
					want = append(want, c)
				}
			}
		}
		if got := nav.Nearest(from, within, func(c nav.Cell) bool { return free[c] }); !slices.Equal(got, want) {
			t.Fatalf("within %d of %v it finds %v, and not %v", within, from, got, want)
		}
	}
}
