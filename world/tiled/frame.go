package tiled

import (
	"cmp"
	"slices"
)

// Matrix takes a pixel (x, y) of a sprite to (m[0]x + m[2]y + m[4], m[1]x + m[3]y + m[5]), as a canvas does.
type Matrix [6]float64

// Frame is one picture of a tile. A tile that is not animated has one frame.
type Frame struct {
	Sprite
	Matrix Matrix
	// Duration is in milliseconds.
	Duration int
}

// Frames returns how a tile of a tile layer is drawn, from the top left of its cell. The id has its flip bits.
// If only its animation is at fault, the tile's own picture comes with the error.
func (m *Map) Frames(gid uint32) ([]Frame, error) {
	tile, ok := m.Tile(gid)
	if !ok {
		return nil, nil
	}
	drawing, err := m.Place(gid)
	if err != nil {
		return nil, err
	}
	return tile.frames(drawing, position{cos: 1})
}

// Frames returns how a tile object is drawn, from its position on the map, as [Map.Frames] does for a cell.
// An object that is hidden or has no tile has no frames.
func (o Object) Frames() (frames []Frame, at Point, err error) {
	if o.tile == nil || o.tile.hidden {
		return nil, Point{}, nil
	}
	frames, err = o.tile.frames(o.tile.drawing, o.tile.position)
	return frames, o.tile.position.origin, err
}

// frames fits each picture of the tile's animation into the box of its own picture, as the editor does.
func (t Tile) frames(own Drawing, turn position) ([]Frame, error) {
	set, err := t.set.resolve()
	if err != nil {
		return nil, err
	}
	still := []Frame{{own.Sprite, own.matrix(turn), 0}}
	animation := t.entryIn(set).first("animation")
	if animation == nil {
		return still, nil
	}
	var frames []Frame
	for e := range animation.all("frame") {
		var numbers numberReader
		id, duration := int(numbers.real(e, "tileid")), int(numbers.real(e, "duration"))
		sprite := Tile{id, t.set}.sprite(set, &numbers).orSized(own.box)
		if id < 0 || duration < 0 || sprite.Image.element == nil {
			return still, cmp.Or(numbers.err,
				e.errorf("a frame of tile %d must name a tile of its tileset, and last 0 ms or more", t.ID))
		}
		if numbers.err != nil {
			return still, numbers.err
		}
		frames = append(frames, Frame{sprite, sprite.fit(own.corner, own.box, own.Flips).matrix(turn), duration})
	}
	if len(frames) == 0 {
		return still, nil
	}
	// The editor stops for good at a frame that lasts 0 ms, and a player comes upon the map at any time.
	if last := slices.IndexFunc(frames, func(f Frame) bool { return f.Duration == 0 }); last >= 0 {
		return frames[last : last+1], nil
	}
	return frames, nil
}

func (p Drawing) matrix(turn position) Matrix {
	corners := p.Frame().Map(func(at Point) Point {
		return Point{at.X*turn.cos - at.Y*turn.sin, at.X*turn.sin + at.Y*turn.cos}
	}).Points
	origin, right, down, size := corners[0], corners[1], corners[3], p.size()
	return Matrix{
		(right.X - origin.X) / size.X, (right.Y - origin.Y) / size.X,
		(down.X - origin.X) / size.Y, (down.Y - origin.Y) / size.Y, origin.X, origin.Y,
	}
}
