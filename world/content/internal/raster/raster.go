// Package raster turns shapes into cells. Its unit is the cell, not the pixel, and it ignores whatever lies
// outside a window.
package raster

import (
	"cmp"
	"math"
	"slices"

	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/tiled"
)

// tolerance is a share of a cell that is small enough to be an error of rounding.
const tolerance = 1e-4

// TraceLine returns the cells that a polyline runs through. No step, straight or diagonal, gets past them. A part
// that lies between two cells takes the right or the lower one, unless it lies on the edges that meet at corner.
func TraceLine(line tiled.Shape, window nav.Rect, corner tiled.Point) (cells []nav.Cell) {
	index := func(at, edge float64) int32 {
		if math.Abs(at-edge) < tolerance {
			at -= 2 * tolerance
		}
		return int32(min(max(math.Floor(at+tolerance), -1<<30), 1<<30))
	}
	for i, to := range line.Points[1:] {
		from := line.Points[i]
		cuts := appendCrossings([]float64{0, 1}, from.X, to.X, window.X, window.Width)
		cuts = appendCrossings(cuts, from.Y, to.Y, window.Y, window.Height)
		slices.Sort(cuts)
		length := math.Hypot(to.X-from.X, to.Y-from.Y)
		for j, end := range cuts[1:] {
			t := (cuts[j] + end) / 2
			c := nav.Cell{X: index(from.X+t*(to.X-from.X), corner.X), Y: index(from.Y+t*(to.Y-from.Y), corner.Y)}
			if (end-cuts[j])*length > tolerance && window.Holds(c, nil) {
				cells = append(cells, c)
			}
		}
	}
	return cells
}

// LineCost bounds the steps of [TraceLine].
func LineCost(line tiled.Shape, window nav.Rect) (steps int) {
	for i, to := range line.Points[1:] {
		from := line.Points[i]
		steps += 1 + int(min(math.Abs(to.X-from.X)+math.Abs(to.Y-from.Y), float64(window.Width+window.Height)))
	}
	return steps * sweepCost
}

// appendCrossings adds the shares of the way between two coordinates at which it crosses the sides of some columns.
func appendCrossings(shares []float64, from, to float64, first, columns int32) []float64 {
	low := max(math.Floor(min(from, to))+1, float64(first))
	high := min(math.Ceil(max(from, to))-1, float64(first+columns))
	for side := low; side <= high; side++ {
		shares = append(shares, (side-from)/(to-from))
	}
	return shares
}

// edge is a side of a polygon, from its upper end to its lower end.
type edge struct {
	top, bottom tiled.Point
	polygon     int
}

func (e edge) xAt(y float64) float64 {
	return e.top.X + (y-e.top.Y)*(e.bottom.X-e.top.X)/(e.bottom.Y-e.top.Y)
}

// sweepCost is the work of one step of geometry, in units of the work to mark one cell.
const sweepCost = 4

// sweep measures how much of each cell lies in any of some polygons, from top to bottom. It cuts them into strips in
// which no edge ends, crosses another or leaves its column. The width at the middle of such a strip gives its exact
// area, so the result does not depend on which way a shape faces.
type sweep struct {
	waiting, active []edge    // waiting is sorted by the top
	inside          []bool    // of each polygon, along the strip
	left            int32     // the first column
	areas           []float64 // of each column, in the current row
	work            *Budget
}

// CoveredCells returns the cells of which the polygons cover more than a share, as runs within rows.
func CoveredCells(polygons []tiled.Shape, share float64, window nav.Rect, work *Budget) (runs []nav.Rect) {
	if len(polygons) == 0 {
		return nil
	}
	least, most := Bounds(polygons)
	left, width := touched(least.X, most.X, window.X, window.Width)
	top, height := touched(least.Y, most.Y, window.Y, window.Height)
	s := sweep{
		waiting: edgesOf(polygons), inside: make([]bool, len(polygons)),
		left: left, areas: make([]float64, width), work: work,
	}
	for row := top; row < top+height && work.Spend(int(width)); row++ {
		s.measureRow(float64(row))
		for i, area := range s.areas {
			x, last := left+int32(i), len(runs)-1
			switch {
			case area <= share+tolerance:
			case last >= 0 && runs[last].Y == row && runs[last].X+runs[last].Width == x:
				runs[last].Width++
			default:
				runs = append(runs, nav.Rect{X: x, Y: row, Width: 1, Height: 1})
			}
		}
	}
	return runs
}

// Bounds returns the corners of the upright rectangle around some shapes.
func Bounds(shapes []tiled.Shape) (least, most tiled.Point) {
	var all tiled.Shape
	for _, shape := range shapes {
		all.Points = append(all.Points, shape.Points...)
	}
	return all.Bounds()
}

// touched returns those of some columns that lie between two coordinates, wholly or in part.
func touched(from, to float64, first, columns int32) (start, count int32) {
	clamp := func(v float64) int32 { return int32(min(max(v, float64(first)), float64(first+columns))) }
	start = clamp(math.Floor(from))
	return start, clamp(math.Ceil(to)) - start
}

func edgesOf(polygons []tiled.Shape) (edges []edge) {
	for i, polygon := range polygons {
		a := polygon.Points[len(polygon.Points)-1]
		for _, b := range polygon.Points {
			if a.Y < b.Y {
				edges = append(edges, edge{a, b, i})
			} else if b.Y < a.Y {
				edges = append(edges, edge{b, a, i})
			}
			a = b
		}
	}
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Compare(a.top.Y, b.top.Y) })
	return edges
}

func (s *sweep) measureRow(row float64) {
	clear(s.areas)
	for y, end := row, 0.0; y < row+1; y = end {
		for len(s.waiting) > 0 && s.waiting[0].top.Y <= y {
			s.active, s.waiting = append(s.active, s.waiting[0]), s.waiting[1:]
		}
		s.active = slices.DeleteFunc(s.active, func(e edge) bool { return e.bottom.Y <= y })
		end = row + 1
		if len(s.waiting) > 0 {
			end = min(end, s.waiting[0].top.Y)
		}
		for _, e := range s.active {
			end = min(end, e.bottom.Y)
		}
		if !s.work.Spend(len(s.active) * (len(s.active) + len(s.areas))) {
			return
		}
		cuts := s.cutsBetween(y, end)
		for i := 1; i < len(cuts) && s.work.Spend(sweepCost*len(s.active)+len(s.areas)); i++ {
			s.measureStrip(y+(end-y)*(cuts[i-1]+cuts[i])/2, (end-y)*(cuts[i]-cuts[i-1]))
		}
	}
}

// cutsBetween returns, in order, the shares of the way from top to bottom at which a strip begins or ends.
func (s *sweep) cutsBetween(top, bottom float64) []float64 {
	cuts := []float64{0, 1}
	for i, e := range s.active {
		from, to := e.xAt(top), e.xAt(bottom)
		cuts = appendCrossings(cuts, from, to, s.left, int32(len(s.areas)))
		for _, other := range s.active[:i] {
			if before, after := from-other.xAt(top), to-other.xAt(bottom); before*after < 0 {
				cuts = append(cuts, before/(before-after))
			}
		}
	}
	slices.Sort(cuts)
	return slices.Compact(cuts)
}

func (s *sweep) measureStrip(middle, height float64) {
	slices.SortFunc(s.active, func(a, b edge) int { return cmp.Compare(a.xAt(middle), b.xAt(middle)) })
	depth, from := 0, 0.0 // how many polygons are around this part of the strip, and since where
	for _, e := range s.active {
		x := e.xAt(middle)
		if depth == 0 {
			from = x
		}
		s.inside[e.polygon] = !s.inside[e.polygon]
		if s.inside[e.polygon] {
			depth++
			continue
		}
		depth--
		if depth == 0 {
			first, count := touched(from, x, s.left, int32(len(s.areas)))
			for column := first; column < first+count; column++ {
				s.areas[column-s.left] += height * (min(x, float64(column+1)) - max(from, float64(column)))
			}
		}
	}
}

// Budget is the work that is left for finding the walls of one map. A few bytes of a file can ask for very much.
type Budget int

// Spend reports whether there was enough.
func (b *Budget) Spend(work int) bool {
	*b -= Budget(work)
	return *b >= 0
}
