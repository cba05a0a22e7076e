package tiled

import (
	"cmp"
	"slices"
)

// Object is a shape on an object layer, with its template applied.
type Object struct {
	ID, Name, Class string
	// TileClass is the class of its tile, if it has one. The editor shows that
	// for an object with none of its own.
	TileClass string
	Line      int
	// Properties is its own, then its template's, its tile's and its class's.
	Properties Properties
	Shape      Shape
}

func (r *Reader) readObjects(m *Map, layer *element, offset Point) {
	for e := range layer.all("object") {
		if o, err := r.readObject(e, m.tilesets, offset); err != nil {
			m.Faults = append(m.Faults, err)
		} else {
			m.Objects = append(m.Objects, o)
		}
	}
}

func (r *Reader) readObject(e *element, sets tilesets, offset Point) (Object, error) {
	var numbers numberReader
	if e.text("template") != "" {
		template, err := r.follow(e, "template", "template")
		if err != nil {
			return Object{}, err
		}
		if e.text("gid") == "" {
			sets = r.tilesetsOf(template, &numbers)
		}
		e = e.over(template.first("object"))
	}
	o := Object{ID: e.text("id"), Name: e.text("name"), Class: e.class(), Line: e.line}
	sources := []*element{e}
	var anchor Point
	if gid := uint32(int64(numbers.real(e, "gid"))); gid != 0 {
		anchor = anchors["bottomleft"]
		// A tileset that cannot be read says nothing, as in the editor.
		if tile, ok := sets.tile(gid); ok {
			if set, err := tile.set.resolve(); err == nil {
				entry := tile.entryIn(set)
				o.TileClass, sources, anchor = entry.class(), append(sources, entry), anchorOf(set)
			}
		}
	}
	o.Shape = shapeOf(e, offset, anchor, &numbers)
	class := r.classes.find(o.Class, "object")
	if o.Class == "" {
		class = r.classes.find(o.TileClass, "object", "tile")
	}
	var err error
	o.Properties, err = r.propertiesOf(class, sources...)
	return o, cmp.Or(numbers.err, err)
}

// class returns what some versions of the editor call the class, and others the type.
func (e *element) class() string { return cmp.Or(e.text("class"), e.text("type")) }

// over returns e with the attributes and children of base, which may be nil, after
// its own. Its own are therefore found first.
func (e *element) over(base *element) *element {
	merged := *e
	if base != nil {
		own := []attribute{{"class", cmp.Or(e.class(), base.class())}}
		merged.attributes = slices.Concat(own, e.attributes, base.attributes)
		merged.children = slices.Concat(e.children, base.children)
	}
	return &merged
}

// anchors says which point of a tile object is at its position, in shares of its size.
var anchors = map[string]Point{
	"topleft": {0, 0}, "top": {0.5, 0}, "topright": {1, 0},
	"left": {0, 0.5}, "center": {0.5, 0.5}, "right": {1, 0.5},
	"bottomleft": {0, 1}, "bottom": {0.5, 1}, "bottomright": {1, 1},
}

func anchorOf(set *element) Point {
	if anchor, ok := anchors[set.word("objectalignment")]; ok {
		return anchor
	}
	return anchors["bottomleft"]
}
