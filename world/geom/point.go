// Package geom has positions and velocities, which are finer than the cells of a map.
package geom

import (
	"cmp"
	"math"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/nav"
)

// Point is a position in 256ths of a cell, or a velocity in 256ths a second.
type Point struct{ X, Y int32 }

// Centre returns the middle of a cell.
func Centre(c nav.Cell) Point {
	return Point{c.X*proto.UnitsPerCell + proto.UnitsPerCell/2, c.Y*proto.UnitsPerCell + proto.UnitsPerCell/2}
}

// Cell returns the cell that p lies in.
func (p Point) Cell() nav.Cell {
	return nav.Cell{X: p.X >> 8, Y: p.Y >> 8} // a shift rounds down left of the map too
}

// After returns where p is after ms milliseconds at a velocity. It rounds
// towards p, so that changing course often never gains ground.
func (p Point) After(velocity Point, ms clock.Time) Point {
	return Point{p.X + int32(clock.Time(velocity.X)*ms/1000), p.Y + int32(clock.Time(velocity.Y)*ms/1000)}
}

// Distance returns how far it is from p to q.
func (p Point) Distance(q Point) float64 { return q.Minus(p).Length() }

// Within reports whether q is at most so many cells from p.
func (p Point) Within(cells float64, q Point) bool { return p.Distance(q) <= float64(Units(cells)) }

// Plus returns p moved by a vector.
func (p Point) Plus(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Along returns the point at a distance from p in a direction.
func (p Point) Along(direction Point, distance int32) Point {
	return p.Plus(direction.Scaled(distance))
}

// Minus returns the vector from q to p.
func (p Point) Minus(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Length returns how long the vector p is.
func (p Point) Length() float64 {
	x, y := int64(p.X), int64(p.Y)
	return math.Sqrt(float64(uint64(x*x) + uint64(y*y)))
}

// Scaled returns the vector in p's direction that has this length.
func (p Point) Scaled(length int32) Point {
	if p == (Point{}) {
		return p
	}
	l := p.Length()
	return Point{int32(float64(p.X) * float64(length) / l), int32(float64(p.Y) * float64(length) / l)}
}

// Nudged returns p moved by one unit along each axis on which direction moves.
func (p Point) Nudged(direction Point) Point {
	return Point{p.X + int32(cmp.Compare(direction.X, 0)), p.Y + int32(cmp.Compare(direction.Y, 0))}
}

// SquareDistance returns how far q is from p along the axis on which that is further.
func (p Point) SquareDistance(q Point) int32 { return max(q.X-p.X, p.X-q.X, q.Y-p.Y, p.Y-q.Y) }

// InSquare reports whether q is at most radius from p along each axis.
func (p Point) InSquare(q Point, radius int32) bool { return p.SquareDistance(q) <= radius }

// Facing returns p's direction in eighths of a turn, clockwise from east.
func (p Point) Facing() int {
	return int(math.Round(math.Atan2(float64(p.Y), float64(p.X))/(math.Pi/4))) & 7
}

// Units converts a distance from cells.
func Units(cells float64) int32 { return int32(cells * proto.UnitsPerCell) }

// Rebased returns p, which counts from one origin, as counted from another.
func (p Point) Rebased(from, to nav.Cell) Point {
	return Point{p.X + (from.X-to.X)*proto.UnitsPerCell, p.Y + (from.Y-to.Y)*proto.UnitsPerCell}
}
