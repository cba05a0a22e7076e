package tiled

import (
	"cmp"
	"strconv"
)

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
func (m *Map) Tile(gid uint32) (Tile, bool) { return m.tilesets.tile(gid) }

// tilesets is those of a map or a template.
type tilesets []*tileset

func (r *Reader) tilesetsOf(root *element, numbers *numberReader) (sets tilesets) {
	for e := range root.all("tileset") {
		sets = append(sets, &tileset{reader: r, firstGID: uint32(numbers.count(e, "firstgid", gidMask)), element: e})
	}
	return sets
}

func (sets tilesets) tile(gid uint32) (tile Tile, ok bool) {
	gid &= gidMask
	for _, set := range sets {
		if set.firstGID <= gid && (!ok || set.firstGID > tile.set.firstGID) {
			tile, ok = Tile{int(gid - set.firstGID), set}, true
		}
	}
	return tile, ok
}

// TilesetFaults reads the map's tilesets, and says why any of them cannot be read.
func (m *Map) TilesetFaults() (faults []error) {
	for _, set := range m.tilesets {
		if _, err := set.resolve(); err != nil {
			faults = append(faults, err)
		}
	}
	return faults
}

// entryIn returns all that its tileset says of the tile, which may be nothing.
func (t Tile) entryIn(set *element) *element {
	entry, id := &element{file: set.file, line: set.line}, strconv.Itoa(t.ID)
	for e := range set.all("tile") {
		if e.text("id") == id {
			entry = e.over(entry)
		}
	}
	return entry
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
	var (
		entry   = t.entryIn(set)
		shapes  []Shape
		numbers numberReader
	)
	for layer := range entry.all("objectgroup") {
		for e := range layer.all("object") {
			o, err := t.set.reader.readObject(e, nil, Point{})
			if err != nil {
				return details, err
			}
			shapes = append(shapes, o.Shape)
		}
	}
	size := Point{numbers.real(set, "tilewidth"), numbers.real(set, "tileheight")}
	if own := entry.first("image"); own != nil {
		size = Point{cmp.Or(numbers.real(own, "width"), size.X), cmp.Or(numbers.real(own, "height"), size.Y)}
	}
	properties, err := t.set.reader.propertiesOf(t.set.reader.classes.find(entry.class(), "tile"), entry)
	return TileDetails{properties, cover(shapes, size)}, cmp.Or(numbers.err, err)
}

// cover samples a tile, which counts overlapping shapes once.
func cover(shapes []Shape, size Point) float64 {
	const side = 32
	covered := 0
	for i := range side * side {
		p := Point{(float64(i%side) + 0.5) * size.X / side, (float64(i/side) + 0.5) * size.Y / side}
		for _, shape := range shapes {
			if shape.Contains(p) {
				covered++
				break
			}
		}
	}
	return float64(covered) / (side * side)
}
