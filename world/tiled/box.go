package tiled

// box is a rectangle of cells, as the editor counts them.
type box struct{ x, y, width, height int }

func (b box) cells() int { return b.width * b.height }

// around returns the least box that holds both. b may be empty.
func (b box) around(other box) box {
	if b.cells() == 0 {
		return other
	}
	x, y := min(b.x, other.x), min(b.y, other.y)
	return box{x, y, max(b.x+b.width, other.x+other.width) - x, max(b.y+b.height, other.y+other.height) - y}
}

func boxOf(chunk *element) (box, error) {
	var numbers numberReader
	b := box{
		int(numbers.real(chunk, "x")), int(numbers.real(chunk, "y")),
		numbers.count(chunk, "width", MaxSide), numbers.count(chunk, "height", MaxSide),
	}
	if numbers.err == nil && max(b.x, -b.x, b.y, -b.y) > MaxOrigin {
		return b, chunk.errorf("a chunk must lie within %d cells of (0, 0)", MaxOrigin)
	}
	return b, numbers.err
}

// aroundChunks returns b, grown to hold every chunk under e.
func (b box) aroundChunks(e *element) (_ box, err error) {
	if e.name == "chunk" {
		own, err := boxOf(e)
		b = b.around(own)
		if err == nil && max(b.width, b.height) > MaxSide {
			err = e.errorf("with this chunk the map spans %d×%d cells, and a side may have %d",
				b.width, b.height, MaxSide)
		}
		return b, err
	}
	for _, child := range e.children {
		if b, err = b.aroundChunks(child); err != nil {
			break
		}
	}
	return b, err
}
