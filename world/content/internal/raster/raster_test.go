package raster

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/tiled"
)

func TestCoveredCellsAgreeWithSampling(t *testing.T) {
	const side, margin = 50, 0.02
	random, window := rand.New(rand.NewPCG(3, 4)), nav.Rect{X: -1, Y: -1, Width: 3, Height: 3}
	for range 100 {
		polygons := make([]tiled.Shape, 1+random.IntN(3))
		for i := range polygons {
			for range 3 + random.IntN(4) {
				p := tiled.Point{X: random.Float64()*5 - 2, Y: random.Float64()*5 - 2}
				polygons[i].Points = append(polygons[i].Points, p)
			}
		}
		for c := range window.Cells {
			share := 0.0
			for s := range (nav.Rect{Width: side, Height: side}).Cells {
				p := tiled.Point{X: float64(c.X) + (float64(s.X)+0.5)/side, Y: float64(c.Y) + (float64(s.Y)+0.5)/side}
				if slices.ContainsFunc(polygons, func(polygon tiled.Shape) bool { return polygon.Contains(p) }) {
					share += 1.0 / (side * side)
				}
			}
			exceeds := func(share float64) bool {
				work := Budget(8 * tiled.MaxSide * tiled.MaxSide)
				runs := CoveredCells(polygons, share, window, &work)
				return slices.ContainsFunc(runs, func(r nav.Rect) bool { return r.Holds(c, nil) })
			}
			if share > margin && !exceeds(share-margin) || exceeds(share+margin) {
				t.Fatalf("%v do not cover about %.3f of %v", polygons, share, c)
			}
		}
	}
}
