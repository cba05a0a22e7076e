package tiled

import (
	"math"
	"strings"
)

// Point is a position in pixels.
type Point struct{ X, Y float64 }

// Shape is the outline of an object, in pixels from the map's top left. A point
// is a shape with no size, and an ellipse is a polygon with many sides.
type Shape []Point

const cornerSides = 32

// Bounds returns the corners of the upright rectangle around s.
func (s Shape) Bounds() (least, most Point) {
	least, most = s[0], s[0]
	for _, p := range s {
		least, most = Point{min(least.X, p.X), min(least.Y, p.Y)}, Point{max(most.X, p.X), max(most.Y, p.Y)}
	}
	return least, most
}

// Contains reports whether p lies inside s. Its top and left edges count, and
// its bottom and right edges do not.
func (s Shape) Contains(p Point) (inside bool) {
	a := s[len(s)-1]
	for _, b := range s {
		if (a.Y > p.Y) != (b.Y > p.Y) && p.X < a.X+(p.Y-a.Y)*(b.X-a.X)/(b.Y-a.Y) {
			inside = !inside
		}
		a = b
	}
	return inside
}

func shapeOf(e *element, offset, anchor Point, numbers *numberReader) Shape {
	origin := Point{offset.X + numbers.real(e, "x"), offset.Y + numbers.real(e, "y")}
	shape := outline(e, anchor, numbers)
	sin, cos := math.Sincos(numbers.real(e, "rotation") * math.Pi / 180)
	// Rounding keeps an edge that was turned by a right angle on its pixel.
	round := func(v float64) float64 { return math.Round(v*1024) / 1024 }
	for i, p := range shape {
		shape[i] = Point{round(origin.X + p.X*cos - p.Y*sin), round(origin.Y + p.X*sin + p.Y*cos)}
	}
	return shape
}

// outline returns an object's shape around its own origin, before it is turned.
func outline(e *element, anchor Point, numbers *numberReader) (shape Shape) {
	w, h := numbers.real(e, "width"), numbers.real(e, "height")
	for _, child := range e.children {
		switch child.name {
		case "polygon", "polyline":
			for pair := range strings.FieldsSeq(child.text("points")) {
				x, y, _ := strings.Cut(pair, ",")
				shape = append(shape, Point{numbers.parse(child, "a point's x", x), numbers.parse(child, "a point's y", y)})
			}
		case "ellipse":
			shape = rounded(Point{w, h}, Point{w / 2, h / 2})
		case "capsule":
			shape = rounded(Point{w, h}, Point{min(w, h) / 2, min(w, h) / 2})
		case "point":
			shape = Shape{{}}
		}
		if shape != nil {
			return shape
		}
	}
	x, y := -anchor.X*w, -anchor.Y*h
	return Shape{{x, y}, {x + w, y}, {x + w, y + h}, {x, y + h}}
}

// rounded returns a rectangle whose corners are quarters of an ellipse.
func rounded(size, radius Point) (shape Shape) {
	near, far := radius, Point{size.X - radius.X, size.Y - radius.Y}
	for quarter, centre := range []Point{far, {near.X, far.Y}, near, {far.X, near.Y}} {
		for side := range cornerSides + 1 {
			sin, cos := math.Sincos(math.Pi / 2 * (float64(quarter) + float64(side)/cornerSides))
			shape = append(shape, Point{centre.X + radius.X*cos, centre.Y + radius.Y*sin})
		}
	}
	return shape
}
