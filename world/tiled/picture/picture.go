// Package picture works out how a Tiled map is drawn, so that the page need know nothing of Tiled's formats.
// The types with JSON names are what the page downloads; pages/game/draw/map/picture.ts in net/web declares them too.
package picture

import (
	"cmp"
	"fmt"
	"image/color"
	"io/fs"
	"slices"

	"github.com/tickhold/tickhold/world/internal/fold"
	"github.com/tickhold/tickhold/world/tiled"
)

// These are the limits of one map's picture. What exceeds them is left out, and reported.
const (
	maxFrames  = 200_000
	maxObjects = 200_000
	maxReach   = 256 // how many cells from its own a tile of a tile layer may be drawn
	maxFaults  = 100
)

// Source says where a picture is read from. The zero value stands for a map that has none.
type Source struct {
	File, Project string
	// Markers is the classes of tile object that only mark a place, because the game draws a figure there.
	Markers []string
	// SkipProperty leaves out the objects that have it.
	SkipProperty string
}

// Picture is how to draw a map. Positions are in pixels from the map's top left.
type Picture struct {
	Width      int `json:"width"` // in cells
	Height     int `json:"height"`
	TileWidth  int `json:"tileWidth"`
	TileHeight int `json:"tileHeight"`
	ChunkSide  int `json:"chunkSide"`
	// Leftward and Upward say in which direction the cells of a layer are drawn.
	Leftward bool `json:"leftward"`
	Upward   bool `json:"upward"`
	// Background is a CSS colour, or empty.
	Background     string     `json:"background"`
	ParallaxOrigin [2]float64 `json:"parallaxOrigin"`
	Images         []Image    `json:"images"`
	// Sprites has the frames of each thing that layers place. They are numbered from 1.
	Sprites [][]Frame `json:"sprites"`
	Layers  []Layer   `json:"layers"`

	// Faults is what is wrong with the picture, other than the images that do not exist, which are in Missing.
	Faults  []error       `json:"-"`
	Missing []tiled.Image `json:"-"`
}

// Frame is a part of an image, and where it is drawn from the top left of a cell or from an object's position.
type Frame struct {
	Image int `json:"image"`
	// Part is x, y, width and height.
	Part     [4]int       `json:"part"`
	Matrix   tiled.Matrix `json:"matrix"`
	Duration int          `json:"duration,omitempty"`
}

// Layer is a visible layer that has something to draw. One of its last three fields is set.
type Layer struct {
	Depth    Depth      `json:"depth"`
	Opacity  float64    `json:"opacity"`
	Tint     [3]float64 `json:"tint"`
	Parallax [2]float64 `json:"parallax"`
	Tiles    *Tiles     `json:"tiles,omitempty"`
	// Objects is in the order of drawing.
	Objects []Object  `json:"objects,omitempty"`
	Image   *Backdrop `json:"image,omitempty"`
}

// Object is a tile object.
type Object struct {
	Sprite uint32  `json:"sprite"`
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
}

// Backdrop is the image of an image layer.
type Backdrop struct {
	Image   int     `json:"image"`
	X       float64 `json:"x"`
	Y       float64 `json:"y"`
	RepeatX bool    `json:"repeatX"`
	RepeatY bool    `json:"repeatY"`
}

// builder holds what is needed only while a picture is read.
type builder struct {
	*Picture
	source   Source
	files    fs.FS
	m        *tiled.Map
	headers  map[string]header // by file
	images   map[Image]int
	sprites  map[string]uint32 // by their frames, printed
	reported map[string]bool
	frames   int
	objects  int
}

// Read returns as much of a map's picture as can be drawn. It has no layers if none of its images exist.
func Read(files fs.FS, source Source) *Picture {
	b := &builder{
		Picture: &Picture{ChunkSide: chunkSide, Images: []Image{}, Sprites: [][]Frame{}, Layers: []Layer{}},
		source:  source, files: files, headers: map[string]header{}, images: map[Image]int{},
		sprites: map[string]uint32{}, reported: map[string]bool{},
	}
	if source.File != "" {
		b.report(b.read())
	}
	return b.Picture
}

func (b *builder) read() (err error) {
	reader := tiled.NewReader(b.files)
	reader.ImageSize = func(file string) (int, int) { return b.header(file).width, b.header(file).height }
	if b.source.Project != "" {
		if reader, err = reader.WithProject(b.source.Project); err != nil {
			return err
		}
	}
	if b.m, err = reader.Read(b.source.File); err != nil {
		return err
	}
	style, faults := b.m.Style()
	b.report(faults...)
	b.Width, b.Height, b.TileWidth, b.TileHeight = b.m.Width, b.m.Height, b.m.TileWidth, b.m.TileHeight
	b.Leftward, b.Upward, b.Background = style.Leftward, style.Upward, css(style.Background)
	b.ParallaxOrigin = [2]float64{style.ParallaxOrigin.X, style.ParallaxOrigin.Y}
	objects := map[int][]tiled.Object{}
	for _, o := range b.m.Objects {
		objects[o.LayerIndex] = append(objects[o.LayerIndex], o)
	}
	depth := Under
	for i, l := range b.m.Stack {
		style, faults := b.m.LayerStyle(l)
		b.report(faults...)
		depth = b.depthOf(l, style, depth, i == 0)
		b.addLayer(l, style, depth, objects[i])
	}
	return nil
}

func (b *builder) addLayer(l tiled.Layer, style tiled.LayerStyle, depth Depth, objects []tiled.Object) {
	const maxParallax = 1e6 // groups multiply the factor, which must stay a number that JSON can hold
	bounded := func(factor float64) float64 { return min(max(factor, -maxParallax), maxParallax) }
	layer := Layer{
		Depth: depth, Opacity: min(l.Opacity*style.Tint[3], 1), Tint: [3]float64(style.Tint[:3]),
		Parallax: [2]float64{bounded(style.Parallax.X), bounded(style.Parallax.Y)},
	}
	switch {
	case !(layer.Opacity > 0):
		return
	case l.Kind == tiled.TileLayer:
		layer.Tiles = b.readTiles(l)
	case l.Kind == tiled.ObjectLayer:
		layer.Objects = b.readObjects(objects, style.ByIndex)
	default:
		if n, ok := b.addImage(style.Image); ok {
			layer.Image = &Backdrop{n, style.ImageAt.X, style.ImageAt.Y, style.RepeatX, style.RepeatY}
		}
	}
	if layer.Tiles != nil || layer.Objects != nil || layer.Image != nil {
		b.Layers = append(b.Layers, layer)
	}
}

func (b *builder) readObjects(objects []tiled.Object, byIndex bool) (drawn []Object) {
	for _, o := range objects {
		isClass := func(class string) bool { return class != "" && fold.Equal(cmp.Or(o.Class, o.TileClass), class) }
		if slices.ContainsFunc(b.source.Markers, isClass) || o.Properties.Has(b.source.SkipProperty) {
			continue
		}
		frames, at, err := o.Frames()
		b.report(err)
		sprite := b.addSprite(frames)
		if sprite == 0 {
			continue
		}
		if b.objects == maxObjects {
			b.reportAt(b.m.Line, "only the first %d tile objects are drawn; put the others on tile layers", maxObjects)
			break
		}
		drawn, b.objects = append(drawn, Object{sprite, at.X, at.Y}), b.objects+1
	}
	if !byIndex {
		slices.SortStableFunc(drawn, func(a, b Object) int { return cmp.Compare(a.Y, b.Y) })
	}
	return drawn
}

// addSprite returns the number of a sprite, or 0 if it cannot be drawn.
func (b *builder) addSprite(frames []tiled.Frame) uint32 {
	var sprite []Frame
	for _, f := range frames {
		if image, ok := b.addImage(f.Image); ok && b.liesInImage(f.Sprite) {
			sprite = append(sprite, Frame{image, [4]int{f.X, f.Y, f.Width, f.Height}, f.Matrix, f.Duration})
		}
	}
	if len(sprite) == 0 {
		return 0
	}
	key := fmt.Sprint(sprite)
	if n, ok := b.sprites[key]; ok {
		return n
	}
	if b.frames+len(sprite) > maxFrames {
		b.reportAt(b.m.Line, "the map has over %d different tiles and frames, so some are not drawn; split it",
			maxFrames)
		return 0
	}
	b.Sprites, b.frames = append(b.Sprites, sprite), b.frames+len(sprite)
	b.sprites[key] = uint32(len(b.Sprites))
	return b.sprites[key]
}

// report keeps each fault once. It ignores nil.
func (b *builder) report(faults ...error) {
	for _, fault := range faults {
		if fault != nil && len(b.Faults) < maxFaults && !b.reported[fault.Error()] {
			b.Faults, b.reported[fault.Error()] = append(b.Faults, fault), true
		}
	}
}

func (b *builder) reportAt(line int, format string, args ...any) {
	b.report(&tiled.Error{File: b.source.File, Line: line, Message: fmt.Sprintf(format, args...)})
}

// css returns a colour as #rrggbbaa, or "" for none.
func css(c color.NRGBA) string {
	if c.A == 0 {
		return ""
	}
	return fmt.Sprintf("#%02x%02x%02x%02x", c.R, c.G, c.B, c.A)
}
