// Package tiled reads the TMX maps of the Tiled editor. It knows the file format
// and nothing of the game, never opens an image, and does no work for a layer
// or a tileset until it is asked for one.
package tiled

import (
	"cmp"
	"fmt"
	"io/fs"
	"strings"
)

// MaxSide is the greatest width or height of a map, in cells.
const MaxSide = 4096

// Error is the reason that a file cannot be read.
type Error struct {
	File    string
	Line    int // 0 if the whole file is at fault
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// Map is an orthogonal map of a fixed size, with its groups flattened.
type Map struct {
	Width, Height         int // in cells
	TileWidth, TileHeight int // in pixels
	Properties            Properties
	Layers                []Layer
	Objects               []Object

	tilesets []*tileset
}

// Reader reads maps, and keeps the tilesets and templates that they share.
type Reader struct {
	files  fs.FS
	shared map[string]*element
}

// NewReader returns a reader of the maps in files.
func NewReader(files fs.FS) *Reader {
	return &Reader{files: files, shared: map[string]*element{}}
}

// Read reads the map in a file. Every error of this package is an [*Error].
func (r *Reader) Read(file string) (*Map, error) {
	root, err := parseFile(r.files, file, "map")
	if err != nil {
		return nil, err
	}
	if o := root.text("orientation"); o != "" && !strings.EqualFold(o, "orthogonal") {
		return nil, root.errorf("the map is %q; only orthogonal maps can be run", o)
	}
	if root.text("infinite") == "1" {
		return nil, root.errorf("the map is infinite; turn that off in Tiled's map properties")
	}
	var numbers numberReader
	m := &Map{
		Width:      numbers.count(root, "width", MaxSide),
		Height:     numbers.count(root, "height", MaxSide),
		TileWidth:  numbers.count(root, "tilewidth", 1<<16),
		TileHeight: numbers.count(root, "tileheight", 1<<16),
		Properties: propertiesOf(root),
	}
	for e := range root.all("tileset") {
		first := uint32(numbers.count(e, "firstgid", gidMask))
		m.tilesets = append(m.tilesets, &tileset{reader: r, firstGID: first, element: e})
	}
	if numbers.err != nil {
		return nil, numbers.err
	}
	if err := r.readGroup(m, root, Point{}, 1); err != nil {
		return nil, err
	}
	return m, nil
}

func (r *Reader) readGroup(m *Map, group *element, offset Point, opacity float64) error {
	for _, e := range group.children {
		var numbers numberReader
		inner := Point{offset.X + numbers.real(e, "offsetx"), offset.Y + numbers.real(e, "offsety")}
		shown := opacity * numbers.parse(e, "opacity", cmp.Or(e.text("opacity"), "1"))
		if e.text("visible") == "0" {
			shown = 0
		}
		err := numbers.err
		switch {
		case err != nil:
		case e.name == "layer":
			m.Layers = append(m.Layers, Layer{Name: e.text("name"), Opacity: shown, Offset: inner, cells: m.Width * m.Height, element: e})
		case e.name == "group":
			err = r.readGroup(m, e, inner, shown)
		case e.name == "objectgroup":
			m.Objects, err = r.appendObjects(m.Objects, e, inner)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// follow reads the file that an attribute of e refers to.
func (r *Reader) follow(e *element, attribute, rootName string) (*element, error) {
	file := e.pathIn(attribute)
	if root, ok := r.shared[file]; ok && root.name == rootName {
		return root, nil
	}
	root, err := parseFile(r.files, file, rootName)
	if err != nil {
		return nil, e.errorf("cannot read the %s: %v", rootName, err)
	}
	r.shared[file] = root
	return root, nil
}
