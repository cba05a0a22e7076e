package tiled

import "cmp"

// Sprite is the part of an image that shows a tile, in pixels.
type Sprite struct {
	// Image is a file's path, or empty if the tile has none.
	Image               string
	X, Y, Width, Height int
	// Offset moves it from where it stands on the bottom left corner of its cell.
	Offset Point
}

// Sprite reads where the tile's picture is. It does not open the image.
func (t Tile) Sprite() (Sprite, error) {
	set, err := t.set.resolve()
	if err != nil {
		return Sprite{}, err
	}
	var (
		s       Sprite
		numbers numberReader
	)
	whole := func(e *element, attribute string) int { return int(numbers.real(e, attribute)) }
	if offset := set.first("tileoffset"); offset != nil {
		s.Offset = Point{numbers.real(offset, "x"), numbers.real(offset, "y")}
	}
	image := set.first("image")
	if image != nil {
		s.Width, s.Height = whole(set, "tilewidth"), whole(set, "tileheight")
		margin, spacing := whole(set, "margin"), whole(set, "spacing")
		columns := max(cmp.Or(whole(set, "columns"), (whole(image, "width")-2*margin+spacing)/max(s.Width+spacing, 1)), 1)
		s.X, s.Y = margin+t.ID%columns*(s.Width+spacing), margin+t.ID/columns*(s.Height+spacing)
	}
	if e := t.entryIn(set); e.first("image") != nil {
		image, s.X, s.Y = e.first("image"), whole(e, "x"), whole(e, "y")
		s.Width, s.Height = cmp.Or(whole(e, "width"), whole(image, "width")), cmp.Or(whole(e, "height"), whole(image, "height"))
	}
	if image != nil && image.text("source") != "" {
		s.Image = image.pathIn("source")
	}
	return s, numbers.err
}
