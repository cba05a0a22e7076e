package content

import (
	"errors"
	"fmt"
	"path"
	"strings"

	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/tiled"
)

// draft is a map whose walls are known, and whose objects wait for the others.
type draft struct {
	*tiled.Map
	file    string
	result  *Map
	blocked []bool
	warps   []nav.Warp
	areas   map[nav.Rect][]nav.Cell // free cells, shared by spawns of the same rectangle
	counts  MapReport
}

func (l *loader) readMaps() {
	files := l.glob("maps", l.manifest.Maps)
	if len(files) == 0 {
		l.report.add(Error, l.inManifest("maps"), "the world has no maps: no file matches %q", l.manifest.Maps)
	}
	reader := tiled.NewReader(l.files)
	for _, file := range files {
		if e, ok := errors.AsType[*tiled.Error](l.readMap(reader, file)); ok {
			l.report.add(Error, source{e.File, e.Line}, "%s", e.Message)
		}
	}
}

func (l *loader) readMap(reader *tiled.Reader, file string) error {
	m, err := reader.Read(file)
	if err != nil {
		return err
	}
	name, _ := m.Properties.Get(l.manifest.Tiled.Maps.NameProperty)
	if name == "" {
		name = stem(file)
	}
	if other := l.world.Map(name); other != nil {
		return &tiled.Error{File: file, Message: fmt.Sprintf("the name %q is taken by %s", name, l.drafts[other.Index].file)}
	}
	if name != Printable(name) || len(name) > maxNameSize {
		return &tiled.Error{File: file, Message: fmt.Sprintf("the name %q must be printable UTF-8 of at most %d bytes", name, maxNameSize)}
	}
	d := &draft{
		Map:    m,
		file:   file,
		result: &Map{Index: len(l.drafts), Name: name, File: file},
		areas:  map[nav.Rect][]nav.Cell{},
		counts: MapReport{Name: name, Width: m.Width, Height: m.Height},
	}
	d.dropObjectsWith(l.manifest.Tiled.Maps.SkipProperty)
	if err := d.findWalls(l.manifest.Tiled.Collision); err != nil {
		return err
	}
	l.drafts = append(l.drafts, d)
	l.world.Maps = append(l.world.Maps, d.result)
	l.world.byName[strings.ToLower(name)] = d.result
	return nil
}

// maxNameSize bounds the names that go into frames, in bytes.
const maxNameSize = 200

func stem(file string) string {
	base := path.Base(strings.ReplaceAll(file, `\`, "/"))
	return strings.TrimSuffix(base, path.Ext(base))
}

func isMapFile(name string) bool { return strings.EqualFold(path.Ext(name), ".tmx") }

func (d *draft) dropObjectsWith(property string) {
	kept := d.Objects[:0]
	for _, o := range d.Objects {
		if !o.Properties.Has(property) {
			kept = append(kept, o)
		}
	}
	d.counts.Skipped, d.Objects = len(d.Objects)-len(kept), kept
}

// finish turns the draft's objects into warps, spawns and graveyards.
func (l *loader) finish(d *draft) {
	rules := &l.manifest.Tiled
	for _, o := range d.Objects {
		switch {
		case l.isWarp(o):
			l.addWarp(d, o)
		case hasClass(o, rules.Spawn.Class):
			l.addSpawn(d, o)
		case hasClass(o, rules.Graveyard.Class):
			d.counts.Graveyards++
			x, y := d.middleOf(o.Shape)
			l.addGraveyard(location{d.result.Name, x, y}, source{d.file, o.Line}, describe("graveyard", o))
		}
	}
	d.result.Grid = nav.NewGrid(d.Width, d.Height, d.blocked, d.warps)
	data, err := protobuf.Marshal(l.mapData(d))
	if err != nil {
		l.report.add(Error, source{file: d.file}, "the map cannot be sent to clients: %v", err)
	}
	d.result.Data, d.result.Hash = data, proto.MapHash(data)
}

func hasClass(o tiled.Object, class string) bool {
	return class != "" && strings.EqualFold(o.Class, class)
}

// describe names an object so that its maker can find it in Tiled.
func describe(class string, o tiled.Object) string {
	if o.Name != "" {
		class += fmt.Sprintf(" %q", o.Name)
	}
	if o.ID != "" {
		class += " (object " + o.ID + ")"
	}
	return class
}

func (l *loader) mapData(d *draft) *proto.MapData {
	data := &proto.MapData{
		Name:    d.result.Name,
		Width:   uint32(d.Width),
		Height:  uint32(d.Height),
		Blocked: make([]byte, (len(d.blocked)+7)/8),
	}
	for i, blocked := range d.blocked {
		if blocked {
			data.Blocked[i/8] |= 1 << (i % 8)
		}
	}
	for _, w := range d.warps {
		data.Warps = append(data.Warps, &proto.Warp{
			X: uint32(w.Area.X), Y: uint32(w.Area.Y), Width: uint32(w.Area.Width), Height: uint32(w.Area.Height),
			To: &proto.Place{Map: l.world.Maps[w.To.Map].Name, X: w.To.X, Y: w.To.Y},
		})
	}
	return data
}
