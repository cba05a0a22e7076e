package tiled

import (
	"math"
	"strings"
)

// Point is a position in pixels.
type Point struct{ X, Y float64 }

// Add returns p moved by other.
func (p Point) Add(other Point) Point { return Point{p.X + other.X, p.Y + other.Y} }

// Shape is the outline of an object, in pixels from the map's top left. A point
// is a shape with no size, and an ellipse is a polygon with many sides.
type Shape struct {
	Points []Point
	// Open is true of a polyline that does not end where it begins. It has no inside.
	Open bool
}

// Map returns a copy of s with each point moved.
func (s Shape) Map(move func(Point) Point) Shape {
	points := make([]Point, len(s.Points))
	for i, p := range s.Points {
		points[i] = move(p)
	}
	return Shape{points, s.Open}
}

const cornerSides = 32

// Bounds returns the corners of the upright rectangle around s.
func (s Shape) Bounds() (least, most Point) {
	least, most = s.Points[0], s.Points[0]
	for _, p := range s.Points {
		least, most = Point{min(least.X, p.X), min(least.Y, p.Y)}, Point{max(most.X, p.X), max(most.Y, p.Y)}
	}
	return least, most
}

// Contains reports whether p lies inside s. Its top and left edges count, and
// its bottom and right edges do not.
func (s Shape) Contains(p Point) (inside bool) {
	if s.Open {
		return false
	}
	a := s.Points[len(s.Points)-1]
	for _, b := range s.Points {
		if (a.Y > p.Y) != (b.Y > p.Y) && p.X < a.X+(p.Y-a.Y)*(b.X-a.X)/(b.Y-a.Y) {
			inside = !inside
		}
		a = b
	}
	return inside
}

// position is where an object is on the map, and how it is turned.
type position struct {
	origin   Point
	sin, cos float64
}

func positionOf(e *element, offset Point, numbers *numberReader) position {
	sin, cos := math.Sincos(numbers.real(e, "rotation") * math.Pi / 180)
	return position{offset.Add(Point{numbers.real(e, "x"), numbers.real(e, "y")}), sin, cos}
}

// move takes a point from around the object's own origin onto the map.
func (at position) move(p Point) Point {
	// Rounding keeps an edge that was turned by a right angle on its pixel.
	round := func(v float64) float64 { return math.Round(v*1024) / 1024 }
	return Point{round(at.origin.X + p.X*at.cos - p.Y*at.sin), round(at.origin.Y + p.X*at.sin + p.Y*at.cos)}
}

// outline returns an object's shape around its own origin, before it is turned.
func outline(e *element, size Point, numbers *numberReader) Shape {
	for _, child := range e.children {
		switch child.name {
		case "polygon", "polyline":
			if points := pointsOf(child, numbers); points != nil {
				return Shape{points, child.name == "polyline" && !endsMeet(points)}
			}
		case "ellipse":
			return rounded(size, Point{size.X / 2, size.Y / 2})
		case "capsule":
			return rounded(size, Point{min(size.X, size.Y) / 2, min(size.X, size.Y) / 2})
		case "point":
			return Shape{Points: []Point{{}}}
		}
	}
	return rectangle(size)
}

func pointsOf(e *element, numbers *numberReader) (points []Point) {
	for pair := range strings.FieldsSeq(e.text("points")) {
		x, y, _ := strings.Cut(pair, ",")
		points = append(points, Point{numbers.parse(e, "a point's x", x), numbers.parse(e, "a point's y", y)})
	}
	return points
}

// endsMeet reports whether a polyline goes around something. One drawn by hand may miss its start by under a pixel.
func endsMeet(points []Point) bool {
	first, last := points[0], points[len(points)-1]
	return len(points) > 3 && math.Hypot(last.X-first.X, last.Y-first.Y) < 1
}

func rectangle(size Point) Shape { return Shape{Points: []Point{{}, {size.X, 0}, size, {0, size.Y}}} }

// rounded returns a rectangle whose corners are quarters of an ellipse.
func rounded(size, radius Point) Shape {
	var points []Point
	near, far := radius, Point{size.X - radius.X, size.Y - radius.Y}
	for quarter, centre := range []Point{far, {near.X, far.Y}, near, {far.X, near.Y}} {
		for side := range cornerSides + 1 {
			sin, cos := math.Sincos(math.Pi / 2 * (float64(quarter) + float64(side)/cornerSides))
			points = append(points, Point{centre.X + radius.X*cos, centre.Y + radius.Y*sin})
		}
	}
	return Shape{Points: points}
}
