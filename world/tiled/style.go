package tiled

import (
	"cmp"
	"image/color"
	"slices"
)

// The settings in this file change only how a map looks. They are read when they are asked for, so a fault in one
// never keeps a map from running. Each function returns defaults in place of the values that it reports.

// MapStyle is the settings that apply to the whole picture of a map.
type MapStyle struct {
	// Background is the zero value if the map has no colour of its own.
	Background color.NRGBA
	// ParallaxOrigin is in pixels from the map's top left.
	ParallaxOrigin Point
	// Leftward and Upward say in which direction the cells of a layer are drawn.
	Leftward, Upward bool
}

// Style returns how the map is drawn.
func (m *Map) Style() (s MapStyle, faults []error) {
	var (
		numbers numberReader
		err     error
	)
	s.Background, err = m.settings.colour("backgroundcolor", color.NRGBA{})
	origin := Point{numbers.real(m.settings, "parallaxoriginx"), numbers.real(m.settings, "parallaxoriginy")}
	if numbers.err != nil {
		origin = Point{}
	}
	s.ParallaxOrigin = origin.Add(m.editorOrigin())
	order, unknown := m.settings.choice("renderorder", "right-down", "right-up", "left-down", "left-up")
	s.Leftward, s.Upward = order == "left-down" || order == "left-up", order == "right-up" || order == "left-up"
	faults = []error{err, numbers.err, unknown}
	for _, set := range m.tilesets {
		if e, err := set.resolve(); err == nil {
			_, size := e.choice("tilerendersize", "tile", "grid")
			_, fill := e.choice("fillmode", "stretch", "preserve-aspect-fit")
			faults = append(faults, size, fill)
		}
	}
	return s, withoutNil(faults)
}

// editorOrigin returns where the editor's (0, 0) is, in pixels from the map's top left.
func (m *Map) editorOrigin() Point {
	return Point{-float64(m.OriginX * m.TileWidth), -float64(m.OriginY * m.TileHeight)}
}

// LayerStyle is how a layer is drawn, with the settings of its groups worked in.
type LayerStyle struct {
	// Tint is the factors for red, green, blue and alpha, from 0 to 1.
	Tint     [4]float64
	Parallax Point
	// Names and Properties are those of the layer, and then of each group that it is in, from the innermost.
	Names      []string
	Properties []Properties
	// ByIndex is true of an object layer that is drawn in the order of the file, and not from the top down.
	ByIndex bool
	// These are for an image layer. ImageAt is in pixels from the map's top left, and includes the layer's offset.
	Image            Image
	ImageAt          Point
	RepeatX, RepeatY bool
}

// LayerStyle returns how one of the map's layers is drawn.
func (m *Map) LayerStyle(l Layer) (s LayerStyle, faults []error) {
	s.Tint, s.Parallax = [4]float64{1, 1, 1, 1}, Point{1, 1}
	for each := &l; each != nil; each = each.group {
		var numbers numberReader
		e := each.element
		x := numbers.parse(e, "parallaxx", cmp.Or(e.text("parallaxx"), "1"))
		y := numbers.parse(e, "parallaxy", cmp.Or(e.text("parallaxy"), "1"))
		if numbers.err == nil {
			s.Parallax = Point{s.Parallax.X * x, s.Parallax.Y * y}
		}
		tint, wrongTint := e.colour("tintcolor", color.NRGBA{255, 255, 255, 255})
		for i, part := range []uint8{tint.R, tint.G, tint.B, tint.A} {
			s.Tint[i] *= float64(part) / 255
		}
		properties, err := m.reader.propertiesOf(m.reader.classes.find(e.text("class"), "layer"), e)
		s.Names, s.Properties = append(s.Names, each.Name), append(s.Properties, properties)
		faults = append(faults, numbers.err, wrongTint, err)
	}
	e := l.element
	order, unknown := e.choice("draworder", "topdown", "index")
	s.ByIndex, faults = order == "index", append(faults, unknown)
	if l.Kind == ImageLayer {
		var numbers numberReader
		s.Image, s.ImageAt = m.reader.imageOf(e.first("image"), &numbers), l.Offset.Add(m.editorOrigin())
		s.RepeatX, s.RepeatY = e.flag("repeatx", false), e.flag("repeaty", false)
		// Older versions of the editor save the offset of an image layer as x and y.
		if old := (Point{numbers.real(e, "x"), numbers.real(e, "y")}); numbers.err == nil && e.text("offsetx") == "" {
			s.ImageAt = s.ImageAt.Add(old)
		}
		faults = append(faults, numbers.err)
	}
	return s, withoutNil(faults)
}

// choice returns an attribute that must be one of some keywords. The first of them is the default.
func (e *element) choice(attribute string, words ...string) (string, error) {
	if word := cmp.Or(e.word(attribute), words[0]); slices.Contains(words, word) {
		return word, nil
	}
	return words[0], e.errorf("%s must be one of %q, not %.40q", attribute, words, e.text(attribute))
}

func withoutNil(faults []error) []error {
	return slices.DeleteFunc(faults, func(err error) bool { return err == nil })
}
