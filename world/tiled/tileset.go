package tiled

import "strconv"

type tileset struct {
	reader   *Reader
	firstGID uint32
	element  *element
}

// resolve returns the tileset's own element, which may be in another file.
func (s *tileset) resolve() (*element, error) {
	if s.element.text("source") == "" {
		return s.element, nil
	}
	return s.reader.follow(s.element, "source", "tileset")
}

// Tile is one tile of one of a map's tilesets.
type Tile struct {
	// ID counts from 0 within the tileset.
	ID int

	set *tileset
}

// Tile returns the tile with a global id, if a tileset of the map has it.
func (m *Map) Tile(gid uint32) (tile Tile, ok bool) {
	gid &= gidMask
	for _, set := range m.tilesets {
		if set.firstGID <= gid && (!ok || set.firstGID > tile.set.firstGID) {
			tile, ok = Tile{int(gid - set.firstGID), set}, true
		}
	}
	return tile, ok
}

// TileDetails is what a tileset says about one of its tiles.
type TileDetails struct {
	Properties Properties
	// Cover is the share of the tile, from 0 to 1, inside its collision shapes.
	Cover float64
}

// Details reads the tile's entry in its tileset, which may be another file.
func (t Tile) Details() (details TileDetails, err error) {
	set, err := t.set.resolve()
	if err != nil {
		return details, err
	}
	for e := range set.all("tile") {
		if e.text("id") != strconv.Itoa(t.ID) {
			continue
		}
		var shapes []Object
		if layer := e.first("objectgroup"); layer != nil {
			if shapes, err = t.set.reader.appendObjects(nil, layer, Point{}); err != nil {
				return details, err
			}
		}
		var numbers numberReader
		size := Point{numbers.real(set, "tilewidth"), numbers.real(set, "tileheight")}
		return TileDetails{propertiesOf(e), cover(shapes, size)}, numbers.err
	}
	return details, nil
}

// cover samples a tile, which counts overlapping shapes once.
func cover(shapes []Object, size Point) float64 {
	const side = 32
	covered := 0
	for i := range side * side {
		p := Point{(float64(i%side) + 0.5) * size.X / side, (float64(i/side) + 0.5) * size.Y / side}
		for _, o := range shapes {
			if o.Shape.Contains(p) {
				covered++
				break
			}
		}
	}
	return float64(covered) / (side * side)
}
