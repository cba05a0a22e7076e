package tiled

import (
	"cmp"
	"strconv"
)

type tileset struct {
	reader   *Reader
	firstGID uint32
	element  *element
	// resolved and err are the result of resolve, once it has been called.
	resolved *element
	err      error
}

// resolve returns the tileset's own element, which may be in another file.
func (s *tileset) resolve() (*element, error) {
	if s.element.text("source") == "" {
		return s.element, nil
	}
	if s.resolved == nil && s.err == nil {
		s.resolved, s.err = s.reader.follow(s.element, "source", "tileset")
	}
	return s.resolved, s.err
}

// Tile is one tile of one of a map's tilesets.
type Tile struct {
	// ID counts from 0 within the tileset.
	ID int

	set *tileset
}

// Tile returns the tile with a global id, if a tileset of the map has it.
func (m *Map) Tile(gid uint32) (Tile, bool) { return m.tilesets.tile(gid) }

// tilesets lists the tilesets of a map or a template.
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
	entries := t.set.reader.entries[set]
	if entries == nil {
		entries = map[string]*element{}
		for e := range set.all("tile") {
			entries[e.text("id")] = e.over(entries[e.text("id")])
		}
		t.set.reader.entries[set] = entries
	}
	return cmp.Or(entries[strconv.Itoa(t.ID)], &element{file: set.file, line: set.line})
}

// TileDetails is what a tileset says about one of its tiles.
type TileDetails struct {
	Properties Properties
	// Shapes is its collision shapes, in pixels from the top left of its sprite.
	Shapes []Shape
}

// Details reads the tile's entry in its tileset, which may be another file.
func (t Tile) Details() (details TileDetails, err error) {
	set, err := t.set.resolve()
	if err != nil {
		return details, err
	}
	entry := t.entryIn(set)
	for layer := range entry.all("objectgroup") {
		for e := range layer.all("object") {
			o, err := t.set.reader.readObject(e, nil, Point{})
			if err != nil {
				return details, err
			}
			details.Shapes = append(details.Shapes, o.Shape)
		}
	}
	details.Properties, err = t.set.reader.propertiesOf(t.set.reader.classes.find(entry.class(), "tile"), entry)
	return details, err
}
