// Package tiled reads the maps of the Tiled editor, as TMX or as JSON. It knows the
// file formats and nothing of the game, never opens an image, and decodes no layer
// until it is asked to.
package tiled

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

const (
	// MaxSide is the greatest width or height of a map, in cells.
	MaxSide = 4096
	// MaxOrigin is how many cells from (0, 0) a chunk of an infinite map may begin.
	MaxOrigin = 1_000_000
)

// ErrOtherKind is the cause of an [Error] about a valid file of another kind, such as
// a tileset in place of a map.
var ErrOtherKind = errors.New("another kind of file")

// Error is something that is wrong with a file.
type Error struct {
	File    string
	Line    int // 0 if the whole file is at fault
	Message string
	cause   error
}

func errorAt(file string, line int, format string, args ...any) error {
	return &Error{File: file, Line: line, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

func (e *Error) Unwrap() error { return e.cause }

// Map is a map with its groups flattened. An infinite one is cut to the rectangle
// around its chunks.
type Map struct {
	// Orientation is in lower case. Line is where the file sets it.
	Orientation string
	Line        int
	Infinite    bool
	// OriginX and OriginY are what the editor calls its top left cell. They are 0
	// unless it is infinite.
	OriginX, OriginY      int
	Width, Height         int // in cells
	TileWidth, TileHeight int // in pixels
	Properties            Properties
	// Stack is all layers from the lowest up, and Layers is those that hold tiles.
	Stack, Layers []Layer
	Objects       []Object
	// Faults is what is wrong with the objects and layers that were left out.
	Faults []error

	tilesets tilesets
	reader   *Reader
	settings *element // the root's attributes, without its children
}

// Reader reads maps, and keeps the tilesets and templates that they share.
type Reader struct {
	// ImageSize, if it is set, gives the size of an image for which a tileset records none.
	ImageSize func(file string) (width, height int)

	files   fs.FS
	shared  map[string]*element
	project string
	classes classes
	entries map[*element]map[string]*element // of each tileset, by tile id
}

// NewReader returns a reader of the maps in files.
func NewReader(files fs.FS) *Reader {
	return &Reader{files: files, shared: map[string]*element{}, entries: map[*element]map[string]*element{}}
}

// Read reads the map in a file. Every error of this package is an [*Error].
func (r *Reader) Read(file string) (*Map, error) {
	root, err := parseFile(r.files, file, "map")
	if err != nil {
		return nil, err
	}
	m := &Map{Line: root.line, Infinite: root.flag("infinite", false)}
	m.reader, m.settings = r, &element{file: file, line: root.line, attributes: root.attributes}
	m.Orientation = cmp.Or(root.word("orientation"), "orthogonal")
	m.Properties, err = r.propertiesOf(r.classes.find(root.class(), "map"), root)
	if err != nil {
		return nil, err
	}
	var (
		bounds  box
		numbers numberReader
	)
	if m.Infinite {
		bounds, numbers.err = bounds.aroundChunks(root)
	}
	if bounds.cells() == 0 {
		bounds = box{width: numbers.count(root, "width", MaxSide), height: numbers.count(root, "height", MaxSide)}
	}
	m.OriginX, m.OriginY, m.Width, m.Height = bounds.x, bounds.y, bounds.width, bounds.height
	m.TileWidth, m.TileHeight = numbers.count(root, "tilewidth", 1<<16), numbers.count(root, "tileheight", 1<<16)
	m.tilesets = r.tilesetsOf(root, &numbers)
	if numbers.err != nil {
		return nil, numbers.err
	}
	r.readGroup(m, root, Layer{Opacity: 1, bounds: bounds, infinite: m.Infinite})
	return m, nil
}

// readGroup adds the layers and objects of a group, which inherit the settings of outer.
func (r *Reader) readGroup(m *Map, group *element, outer Layer) {
	for _, e := range group.children {
		var numbers numberReader
		l := outer
		l.Kind, l.Line = LayerKind(e.name), e.line
		if outer.element != nil {
			l.group = &outer
		}
		l.element, l.Name, l.Path = e, e.text("name"), outer.Path+e.text("name")
		l.Offset = Point{l.Offset.X + numbers.real(e, "offsetx"), l.Offset.Y + numbers.real(e, "offsety")}
		l.Opacity *= numbers.parse(e, "opacity", cmp.Or(e.text("opacity"), "1"))
		if !e.flag("visible", true) {
			l.Opacity = 0
		}
		if l.Kind == TileLayer { // older versions of the editor move a tile layer by whole cells
			cells := Point{numbers.real(e, "x"), numbers.real(e, "y")}
			l.Offset = l.Offset.Add(Point{cells.X * float64(m.TileWidth), cells.Y * float64(m.TileHeight)})
		}
		switch {
		case numbers.err != nil:
			m.Faults = append(m.Faults, numbers.err)
		case l.Kind == TileLayer:
			m.Stack, m.Layers = append(m.Stack, l), append(m.Layers, l)
		case l.Kind == ImageLayer:
			m.Stack = append(m.Stack, l)
		case e.name == "group":
			l.Path += "/"
			r.readGroup(m, e, l)
		case l.Kind == ObjectLayer:
			r.readObjects(m, l)
			m.Stack = append(m.Stack, l)
		}
	}
}

// follow reads the file that an attribute of e refers to. Tiled never chains such references, so a
// further reference in that file is only checked for a cycle.
func (r *Reader) follow(e *element, attribute, rootName string) (*element, error) {
	first, err := r.open(e, attribute, rootName)
	var chain []string
	for next, broken := first, err; broken == nil; next, broken = r.open(next, attribute, rootName) {
		if seen := slices.Contains(chain, next.file); seen || len(chain) == maxDepth {
			return nil, e.errorf("the %ss refer to each other without end: %s",
				rootName, strings.Join(append(chain, next.file), " → "))
		}
		chain = append(chain, next.file)
		if rootName == "template" {
			next = next.first("object")
		}
		if next == nil || next.text(attribute) == "" {
			break
		}
	}
	return first, err
}

func (r *Reader) open(e *element, attribute, rootName string) (*element, error) {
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
