package tiled

import "cmp"

// Sprite is the part of an image that shows a tile, in pixels.
type Sprite struct {
	Image               Image
	X, Y, Width, Height int

	offset     Point // the tileset's tileoffset
	fillsCell  bool  // on a tile layer it is scaled to the map's grid
	keepsRatio bool  // it is scaled by the same factor in both directions
}

// sprite reads where the tile's picture is. It does not open the image.
func (t Tile) sprite(set *element, numbers *numberReader) Sprite {
	whole := func(e *element, attribute string) int { return int(numbers.real(e, attribute)) }
	s := Sprite{
		Width: whole(set, "tilewidth"), Height: whole(set, "tileheight"),
		fillsCell: set.word("tilerendersize") == "grid", keepsRatio: set.word("fillmode") == "preserve-aspect-fit",
	}
	if offset := set.first("tileoffset"); offset != nil {
		s.offset = Point{numbers.real(offset, "x"), numbers.real(offset, "y")}
	}
	entry := t.entryIn(set)
	image := cmp.Or(entry.first("image"), set.first("image"))
	s.Image = t.set.reader.imageOf(image, numbers)
	if entry.first("image") != nil {
		s.Width, s.Height = cmp.Or(s.Image.Width, s.Width), cmp.Or(whole(image, "height"), s.Image.Height, s.Height)
	} else if image != nil {
		margin, spacing := whole(set, "margin"), whole(set, "spacing")
		// The editor needs no margin after the last column.
		columns := max(cmp.Or(whole(set, "columns"), (s.Image.Width-margin+spacing)/max(s.Width+spacing, 1)), 1)
		s.X, s.Y = margin+t.ID%columns*(s.Width+spacing), margin+t.ID/columns*(s.Height+spacing)
	}
	if entry.first("image") != nil || whole(entry, "width") > 0 {
		s.X, s.Y = whole(entry, "x"), whole(entry, "y")
		s.Width, s.Height = cmp.Or(whole(entry, "width"), s.Width), cmp.Or(whole(entry, "height"), s.Height)
	}
	return s
}

// orSized returns s with a size, if its tileset gives none.
func (s Sprite) orSized(size Point) Sprite {
	if s.Width <= 0 || s.Height <= 0 {
		s.Width, s.Height = max(int(size.X), 1), max(int(size.Y), 1)
	}
	return s
}

func (s Sprite) size() Point { return Point{float64(s.Width), float64(s.Height)} }

// flipShift is how far up a global tile id has its flip bits.
const flipShift = 29

// The bits of [Drawing.Flips]. The diagonal flip swaps x and y, and is done first.
const (
	flippedDiagonally = 1 << iota
	flippedVertically
	flippedHorizontally
)

// Drawing is how the editor draws a sprite: it is scaled, then flipped, and its middle is put on a point.
type Drawing struct {
	Sprite
	Scale, Middle Point
	// Flips has 4 for horizontal, 2 for vertical and 1 for diagonal.
	Flips uint32

	corner, box Point // the top left and the size of the box that it was fitted into
}

// fit places a sprite in a box, whose top left is corner.
func (s Sprite) fit(corner, box Point, flips uint32) Drawing {
	scale := Point{box.X / float64(s.Width), box.Y / float64(s.Height)}
	if s.keepsRatio {
		scale = Point{min(scale.X, scale.Y), min(scale.X, scale.Y)}
	}
	p := Drawing{s, scale, Point{box.X/2 + s.offset.X*scale.X, box.Y/2 + s.offset.Y*scale.Y}, flips, corner, box}
	if p.Flips&flippedDiagonally != 0 { // the box is turned too, and keeps its bottom left corner
		p.Middle = p.Middle.Add(Point{(box.Y - box.X) / 2, (box.Y - box.X) / 2})
	}
	p.Middle = p.Middle.Add(corner)
	return p
}

// Place returns where a tile of a tile layer is drawn, in pixels from the top left of its cell. The id has its
// flip bits. A tile that no readable tileset has fills its cell.
func (m *Map) Place(gid uint32) (Drawing, error) {
	var (
		s       Sprite
		numbers numberReader
		cell    = Point{float64(m.TileWidth), float64(m.TileHeight)}
	)
	if tile, ok := m.Tile(gid); ok {
		if set, err := tile.set.resolve(); err == nil {
			s = tile.sprite(set, &numbers)
		}
	}
	s = s.orSized(cell)
	box := s.size()
	if s.fillsCell {
		box = cell
	}
	return s.fit(Point{0, cell.Y - box.Y}, box, gid>>flipShift), numbers.err // it stands on the bottom of its cell
}

// Move returns where a shape on the sprite is drawn.
func (p Drawing) Move(shape Shape) Shape {
	return shape.Map(func(at Point) Point {
		at = Point{(at.X - float64(p.Width)/2) * p.Scale.X, (at.Y - float64(p.Height)/2) * p.Scale.Y}
		if p.Flips&flippedDiagonally != 0 {
			at.X, at.Y = at.Y, at.X
		}
		if p.Flips&flippedHorizontally != 0 {
			at.X = -at.X
		}
		if p.Flips&flippedVertically != 0 {
			at.Y = -at.Y
		}
		return at.Add(p.Middle)
	})
}

// Frame returns the outline of the sprite as it is drawn.
func (p Drawing) Frame() Shape { return p.Move(rectangle(p.size())) }
