package loader

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tickhold/tickhold/world/aseprite"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/tomlfile"
)

const (
	maxFrames, maxAnimations = 4096, 1024
	usualFrameTime           = 150 * time.Millisecond
)

type sheetSchema struct {
	File          string                     `toml:"file,required" text:"path"`
	Width         int                        `toml:"width" range:"1,8192"`
	Height        int                        `toml:"height" range:"1,8192"`
	Margin        int                        `toml:"margin" range:"0,8192"`
	Spacing       int                        `toml:"spacing" range:"0,8192"`
	Anchor        []float64                  `toml:"anchor" range:"-8192,8192"`
	PixelsPerCell float64                    `toml:"pixels_per_cell" range:"1,4096"`
	Shadow        bool                       `toml:"shadow"`
	Behind        []string                   `toml:"behind" oneof:"down,up,left,right,down_left,down_right,up_left,up_right"`
	Animations    map[string]animationSchema `toml:"animations"`
}

func (s *sheetSchema) SetDefaults() { s.Shadow = true }

type animationSchema struct {
	Row    int           `toml:"row" range:"1,4096"`
	Frames []int         `toml:"frames" range:"1,4096"`
	Each   time.Duration `toml:"each" range:"1ms,1m"`
	Once   bool          `toml:"once"`
}

// sheet is one that has been read.
type sheet struct {
	name         string
	index        int // in the sheets of the art
	frames       []content.Frame
	milliseconds []int                        // by frame
	columns      int                          // of a grid, or else 0
	animations   map[string]content.Animation // by [animationName]
}

func (s *sheet) animationOf(frames []int, once bool) content.Animation {
	a := content.Animation{Frames: frames, Once: once}
	for _, frame := range frames {
		a.Milliseconds = append(a.Milliseconds, s.milliseconds[frame])
	}
	return a
}

func countFrom(first, count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = first + i
	}
	return numbers
}

func (r *artReader) readSheets() {
	r.sheets = readTable(r, artKey{"sheets"}, r.schema.Sheets, func(name string, s sheetSchema, key artKey) *sheet {
		if s.File == "" && r.document.Has(tomlfile.Path(key.with("file"))) {
			r.problem(Error, key.with("file"), "it names no file")
		}
		if s.File == "" {
			return nil
		}
		return r.readSheet(name, s, key)
	})
}

// sheetNamed returns one of the table [sheets], or that of a file. It returns nil for one that it has reported.
func (r *artReader) sheetNamed(name string, key artKey) *sheet {
	if known, ok := r.sheets[content.Key(name)]; ok {
		return known
	}
	if path.Ext(name) == "" {
		r.problem(Error, key, "there is no sheet %q, and a file's name needs its ending%s",
			name, r.names.suggest(name, slices.Sorted(maps.Keys(r.schema.Sheets))))
		return nil
	}
	s := r.readSheet(name, sheetSchema{File: name, Shadow: true}, key)
	r.sheets[content.Key(name)] = s
	return s
}

func (r *artReader) readSheet(name string, schema sheetSchema, key artKey) *sheet {
	s := &sheet{name: name, index: len(r.art.Sheets), animations: map[string]content.Animation{}}
	read := r.readGrid
	switch strings.ToLower(path.Ext(schema.File)) {
	case ".json":
		read = r.readAseprite
	case ".ase", ".aseprite":
		r.problem(Error, key, "%q is Aseprite's own file; name the JSON from File > Export Sprite Sheet", schema.File)
		return nil
	}
	image := read(s, schema, key)
	if image == nil {
		return nil
	}
	if schema.Anchor != nil && len(schema.Anchor) != 2 {
		r.problem(Error, key.with("anchor"), "it must be [x, y]")
	}
	for _, name := range slices.Sorted(maps.Keys(schema.Animations)) {
		s.animations[animationName(name)] = r.readAnimation(s, schema.Animations[name], key.with("animations", name))
	}
	r.art.Sheets = append(r.art.Sheets, content.Sheet{
		Image: image.id, PixelsPerCell: cmp.Or(schema.PixelsPerCell, r.schema.PixelsPerCell), Anchor: schema.Anchor,
		Shadow: schema.Shadow, Behind: schema.Behind, Frames: s.frames,
	})
	return s
}

// fileKey returns the key that names a sheet's file.
func fileKey(sheet artKey) artKey {
	if sheet[0] == "sheets" {
		return sheet.with("file")
	}
	return sheet
}

func (r *artReader) readGrid(s *sheet, g sheetSchema, key artKey) *mediaFile {
	image := r.image(g.File, fileKey(key))
	if image == nil {
		return nil
	}
	across, down := image.width-2*g.Margin, image.height-2*g.Margin
	width, height := cmp.Or(g.Width, max(across, 1)), cmp.Or(g.Height, max(down, 1))
	columns, rows := (across+g.Spacing)/(width+g.Spacing), (down+g.Spacing)/(height+g.Spacing)
	switch {
	case columns < 1 || rows < 1:
		r.problem(Error, key, "a frame of %d × %d pixels is outside %q, which has %d × %d",
			width, height, g.File, image.width, image.height)
		return nil
	case columns*rows > maxFrames:
		r.problem(Error, key, "it has %d frames, and may have %d; split the image", columns*rows, maxFrames)
		return nil
	}
	r.checkGridFits(g, key, image, g.Margin+columns*(width+g.Spacing), g.Margin+rows*(height+g.Spacing))
	s.columns = columns
	for i := range columns * rows {
		s.frames = append(s.frames, content.Frame{
			X: g.Margin + i%columns*(width+g.Spacing), Y: g.Margin + i/columns*(height+g.Spacing),
			Width: width, Height: height, WholeWidth: width, WholeHeight: height,
		})
		s.milliseconds = append(s.milliseconds, int(usualFrameTime.Milliseconds()))
	}
	return image
}

func (r *artReader) readAseprite(s *sheet, schema sheetSchema, key artKey) *mediaFile {
	file := path.Clean(schema.File)
	if schema.Width+schema.Height+schema.Margin+schema.Spacing > 0 {
		r.problem(Error, key, "width, height, margin and spacing are for a grid, and %q has its own frames", file)
	}
	data, ok := r.readNamed(file, fileKey(key))
	if !ok {
		return nil
	}
	export, fault := aseprite.Parse(tomlfile.UTF8(data))
	if fault == nil && (len(export.Frames) > maxFrames || len(export.Tags) > maxAnimations) {
		r.problem(Error, key, "%q may have %d frames and %d tags; split it", file, maxFrames, maxAnimations)
		return nil
	} else if fault != nil {
		r.report.add(Error, source{file, fault.Line}, "%s", fault.Message)
		return nil
	}
	imageFile := r.imageOfExport(file, export.Image)
	image := r.image(imageFile, fileKey(key))
	if image == nil {
		return nil
	}
	for i, f := range export.Frames {
		b := f.InImage
		if min(b.X, b.Y, b.W, b.H) < 0 || b.W > image.width-b.X || b.H > image.height-b.Y {
			r.report.add(Error, source{file, f.Line}, "frame %d, of %d × %d pixels at (%d, %d), is outside %q, "+
				"which has %d × %d; export both again", i+1, b.W, b.H, b.X, b.Y, imageFile, image.width, image.height)
			return nil
		}
		s.frames = append(s.frames, content.Frame{
			X: b.X, Y: b.Y, Width: b.W, Height: b.H, Left: f.InSprite.X, Top: f.InSprite.Y,
			WholeWidth: f.Size.W, WholeHeight: f.Size.H,
		})
		s.milliseconds = append(s.milliseconds, f.Milliseconds)
	}
	for _, tag := range export.Tags {
		if _, twice := s.animations[animationName(tag.Name)]; twice {
			r.report.add(Warning, source{file, tag.Line}, "an earlier tag is also called %q, so this one is not used", tag.Name)
			continue
		}
		s.animations[animationName(tag.Name)] = s.animationOf(tag.Sequence(maxFrames))
	}
	return image
}

// imageOfExport finds the image that an export names. Some versions of Aseprite write a path on the artist's machine,
// and people rename both files afterwards.
func (r *artReader) imageOfExport(file, named string) string {
	namesake := strings.TrimSuffix(file, path.Ext(file)) + ".png"
	if named == "" {
		return namesake
	}
	candidates := []string{path.Join(path.Dir(file), named), path.Join(path.Dir(file), path.Base(named)), namesake}
	if isAbsolute(named) {
		candidates = candidates[1:]
	}
	for _, candidate := range candidates {
		if _, err := fs.Stat(r.files.fs, candidate); err == nil {
			return candidate
		}
	}
	return candidates[0]
}

// readAnimation returns the sheet's first frame in place of an animation that it has reported.
func (r *artReader) readAnimation(s *sheet, a animationSchema, key artKey) content.Animation {
	first, count, whose := 0, len(s.frames), "the sheet"
	if a.Row > 0 {
		first, count, whose = (a.Row-1)*s.columns, s.columns, "a row"
	}
	frames := countFrom(first, count)
	if len(a.Frames) > 0 {
		frames = nil
		for _, number := range a.Frames {
			frames = append(frames, first+max(number, 1)-1) // the schema has reported a number below 1
		}
	}
	switch {
	case a.Row > 0 && s.columns == 0:
		r.problem(Error, key.with("row"), "only a grid has rows; list its frames")
	case first >= len(s.frames):
		r.problem(Error, key.with("row"), "there is no row %d; the image has %d", a.Row, len(s.frames)/s.columns)
	case slices.Max(frames) >= first+count:
		r.problem(Error, key.with("frames"), "there is no frame %d; %s has %d", slices.Max(a.Frames), whose, count)
	default:
		animation := s.animationOf(frames, a.Once)
		if a.Each > 0 {
			animation.Milliseconds = slices.Repeat([]int{int(a.Each.Milliseconds())}, len(frames))
		}
		return animation
	}
	return s.animationOf([]int{0}, false)
}
