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
	// Layer is the name of its layer. LayerPath has the names of that layer's groups before it, as [Layer.Path] does.
	Layer, LayerPath string
	// LayerIndex is the place of its layer in [Map.Stack].
	LayerIndex int

	tile *placedTile // nil if it has no tile that can be read
}

// placedTile is the tile of a tile object.
type placedTile struct {
	Tile
	drawing  Drawing // around the object's origin
	position position
	hidden   bool
}

// TileShapes returns the collision shapes of the object's tile, where they are drawn on the map.
func (o Object) TileShapes() ([]Shape, error) {
	if o.tile == nil {
		return nil, nil
	}
	details, err := o.tile.Details()
	var shapes []Shape
	for _, shape := range details.Shapes {
		shapes = append(shapes, o.tile.drawing.Move(shape).Map(o.tile.position.move))
	}
	return shapes, err
}

func (r *Reader) readObjects(m *Map, layer Layer) {
	offset := layer.Offset.Add(m.editorOrigin())
	for e := range layer.element.all("object") {
		if o, err := r.readObject(e, m.tilesets, offset); err != nil {
			m.Faults = append(m.Faults, err)
		} else {
			o.Layer, o.LayerPath, o.LayerIndex = layer.Name, layer.Path, len(m.Stack)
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
	at, size := positionOf(e, offset, &numbers), Point{numbers.real(e, "width"), numbers.real(e, "height")}
	var corner Point // the top left, from the object's origin
	if gid := uint32(int64(numbers.real(e, "gid"))); gid != 0 {
		corner = Point{0, -size.Y}
		// A tileset that cannot be read is ignored here, as in the editor.
		if tile, ok := sets.tile(gid); ok {
			if set, err := tile.set.resolve(); err == nil {
				entry := tile.entryIn(set)
				o.TileClass, sources = entry.class(), append(sources, entry)
				o.tile = &placedTile{Tile: tile, position: at, hidden: !e.flag("visible", true)}
				corner, size = o.tile.place(set, gid, size, &numbers)
			}
		}
	}
	o.Shape = outline(e, size, &numbers).Map(func(p Point) Point { return at.move(p.Add(corner)) })
	class := r.classes.find(o.Class, "object")
	if o.Class == "" {
		class = r.classes.find(o.TileClass, "object", "tile")
	}
	var err error
	o.Properties, err = r.propertiesOf(class, sources...)
	return o, cmp.Or(numbers.err, err)
}

// place fits the tile into its object, and returns the box that the editor shows around it.
func (t *placedTile) place(set *element, gid uint32, saved Point, numbers *numberReader) (corner, size Point) {
	sprite := t.sprite(set, numbers).orSized(saved)
	// Older versions of the editor save no size for a tile object.
	size = Point{cmp.Or(saved.X, sprite.size().X), cmp.Or(saved.Y, sprite.size().Y)}
	anchor := anchorOf(set)
	corner = Point{-anchor.X * size.X, -anchor.Y * size.Y}
	t.drawing = sprite.fit(corner, size, gid>>flipShift)
	return corner.Add(Point{sprite.offset.X * t.drawing.Scale.X, sprite.offset.Y * t.drawing.Scale.Y}), size
}

// class returns what some versions of the editor call the class, and others the type.
func (e *element) class() string { return cmp.Or(e.text("class"), e.text("type")) }

// over returns e followed by the attributes and children of base, which may be nil.
// Those of e are found first, so they override those of base.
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
