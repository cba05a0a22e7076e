package nav

import "math"

// Cell is one square of a map, counted from the top left.
type Cell struct{ X, Y int32 }

// Rect is a rectangle of cells.
type Rect struct{ X, Y, Width, Height int32 }

// Cells calls yield for each cell of r, row by row.
func (r Rect) Cells(yield func(Cell) bool) {
	for y := r.Y; y < r.Y+r.Height; y++ {
		for x := r.X; x < r.X+r.Width; x++ {
			if !yield(Cell{x, y}) {
				return
			}
		}
	}
}

// Nearest returns the free cells that are nearest to c, row by row, if any is within a distance.
// It looks in ever larger circles, so a great distance costs nothing if a cell is near.
func Nearest(c Cell, within int32, free func(Cell) bool) (nearest []Cell) {
	for radius := int32(0); ; radius = min(2*radius+1, within) {
		least := radius * radius
		for other := range (Rect{c.X - radius, c.Y - radius, 2*radius + 1, 2*radius + 1}).Cells {
			d := other.minus(c)
			switch square := d.X*d.X + d.Y*d.Y; {
			case square > least || !free(other):
			case square < least:
				nearest, least = []Cell{other}, square
			default:
				nearest = append(nearest, other)
			}
		}
		if nearest != nil || radius >= within {
			return nearest
		}
	}
}

// Place is a cell of the map with a given index in the atlas.
type Place struct {
	Map int
	Cell
}

// Length is a distance in fixed point, so that equal walks compare equal.
type Length int64

const (
	straight Length = 1 << 30
	diagonal Length = 1518500250 // straight × √2
)

// Cells returns l as a number of cells.
func (l Length) Cells() float64 { return float64(l) / float64(straight) }

// steps lists the eight moves: four straight, then four diagonal.
var steps = [8]Cell{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}

// Some of the steps by name, and a bit for each straight one.
const (
	west, north, northWest = 2, 3, 6
	straightSteps          = 0x0f
)

// unreached is the length of a walk that has not been found.
const unreached Length = math.MaxInt64

func stepLength(step int) Length {
	if step < 4 {
		return straight
	}
	return diagonal
}

func (c Cell) plus(d Cell) Cell   { return Cell{c.X + d.X, c.Y + d.Y} }
func (c Cell) minus(d Cell) Cell  { return Cell{c.X - d.X, c.Y - d.Y} }
func (c Cell) times(n int32) Cell { return Cell{c.X * n, c.Y * n} }

// octile returns the length of the walk from a to b if nothing were in the way.
func octile(a, b Cell) Length {
	dx, dy := Length(max(a.X-b.X, b.X-a.X)), Length(max(a.Y-b.Y, b.Y-a.Y))
	return max(dx, dy)*straight + min(dx, dy)*(diagonal-straight)
}

// Gaps has a bit for each cell of a [Rect], row by row, lowest bit first. Those that
// are set are cut out of it. Nil cuts out none.
type Gaps []byte

// Holds reports whether c is in r, and is not one of its gaps.
func (r Rect) Holds(c Cell, gaps Gaps) bool {
	x, y := c.X-r.X, c.Y-r.Y
	bit := int(y)*int(r.Width) + int(x)
	return x >= 0 && y >= 0 && x < r.Width && y < r.Height && (bit/8 >= len(gaps) || gaps[bit/8]>>(bit%8)&1 == 0)
}
