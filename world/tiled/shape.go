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

const ellipseSides = 64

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

func shapeOf(e *element, offset Point) (Shape, error) {
	var numbers numberReader
	origin := Point{offset.X + numbers.real(e, "x"), offset.Y + numbers.real(e, "y")}
	shape := outline(e, &numbers)
	sin, cos := math.Sincos(numbers.real(e, "rotation") * math.Pi / 180)
	// Rounding keeps an edge that was turned by a right angle on its pixel.
	round := func(v float64) float64 { return math.Round(v*1024) / 1024 }
	for i, p := range shape {
		shape[i] = Point{round(origin.X + p.X*cos - p.Y*sin), round(origin.Y + p.X*sin + p.Y*cos)}
	}
	return shape, numbers.err
}

// outline returns an object's shape around its own origin, before it is turned.
func outline(e *element, numbers *numberReader) (shape Shape) {
	w, h := numbers.real(e, "width"), numbers.real(e, "height")
	for _, child := range e.children {
		switch child.name {
		case "polygon", "polyline":
			for pair := range strings.FieldsSeq(child.text("points")) {
				x, y, _ := strings.Cut(pair, ",")
				shape = append(shape, Point{numbers.parse(child, "a point's x", x), numbers.parse(child, "a point's y", y)})
			}
		case "ellipse":
			for side := range ellipseSides {
				sin, cos := math.Sincos(2 * math.Pi * float64(side) / ellipseSides)
				shape = append(shape, Point{w / 2 * (1 + cos), h / 2 * (1 + sin)})
			}
		}
		if shape != nil {
			return shape
		}
	}
	if e.text("gid") != "" {
		h = -h // a tile object stands on its origin
	}
	return Shape{{0, 0}, {w, 0}, {w, h}, {0, h}}
}
