package content

import (
	"errors"
	"fmt"
	"path"
	"slices"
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
	projects := l.newProjects()
	for _, file := range files {
		faults := l.readMap(projects.readerFor(path.Dir(file)), file)
		// A pattern for JSON also matches tilesets and templates.
		if len(faults) == 0 || errors.Is(faults[0], tiled.ErrOtherKind) && Key(path.Ext(file)) == ".json" && !slices.Contains(l.manifest.Maps, file) {
			continue
		}
		l.unreadMaps = append(l.unreadMaps, Key(stem(file)))
		l.addFaults(Error, faults...)
	}
	if len(l.drafts)+len(l.unreadMaps) == 0 {
		l.report.add(Error, l.inManifest("maps"), "the world has no maps: none matches %q", l.manifest.Maps)
	}
}

func (l *loader) addFaults(severity Severity, faults ...error) {
	for _, fault := range faults {
		if e, ok := errors.AsType[*tiled.Error](fault); ok {
			l.report.add(severity, source{e.File, e.Line}, "%s", e.Message)
		}
	}
}

// readMap adds a draft of the map in a file, even if some of its parts have faults.
func (l *loader) readMap(reader *tiled.Reader, file string) (faults []error) {
	m, err := reader.Read(file)
	if err != nil {
		return []error{err}
	}
	refuse := func(format string, args ...any) []error {
		return append(m.Faults, &tiled.Error{File: file, Line: m.Line, Message: fmt.Sprintf(format, args...)})
	}
	if m.Orientation != "orthogonal" {
		return refuse("the map is %q; only orthogonal maps can be run", m.Orientation)
	}
	name, _ := m.Properties.Get(l.manifest.Tiled.Maps.NameProperty)
	if name == "" {
		name = stem(file)
	}
	if other := l.world.Map(name); other != nil {
		return refuse("the name %q is taken by %s; rename one, or list only one under maps", name, l.drafts[other.Index].file)
	}
	if name != Printable(name) || len(name) > maxNameSize {
		return refuse("the name %q must be printable UTF-8 of at most %d bytes", name, maxNameSize)
	}
	d := &draft{
		Map:    m,
		file:   file,
		result: &Map{Index: len(l.drafts), Name: name, File: file, Origin: nav.Cell{X: int32(m.OriginX), Y: int32(m.OriginY)}},
		areas:  map[nav.Rect][]nav.Cell{},
		counts: MapReport{Name: name, Width: m.Width, Height: m.Height},
	}
	d.dropObjectsWith(l.manifest.Tiled.Maps.SkipProperty)
	if cells := d.cellsUnderObjects(); cells > maxCovered {
		return refuse("its objects cover %d cells between them, and may cover %d", cells, maxCovered)
	}
	d.findWalls(l.manifest.Tiled.Collision)
	l.drafts = append(l.drafts, d)
	l.world.Maps = append(l.world.Maps, d.result)
	l.world.byName[Key(name)] = d.result
	return d.Faults
}

// maxNameSize bounds the names that go into frames, in bytes.
const maxNameSize = 200

func stem(file string) string {
	base := path.Base(strings.ReplaceAll(file, `\`, "/"))
	return strings.TrimSuffix(base, path.Ext(base))
}

func isMapFile(name string) bool {
	return slices.Contains([]string{".tmx", ".tmj", ".json"}, Key(path.Ext(name)))
}

// finish gives a draft's map its objects and its grid.
func (l *loader) finish(d *draft) {
	for _, o := range d.Objects {
		l.addObject(d, o)
	}
	d.result.Grid = nav.NewGrid(d.Width, d.Height, d.blocked, d.warps)
	data, err := protobuf.Marshal(l.mapData(d))
	if err != nil {
		l.report.add(Error, source{file: d.file}, "the map cannot be sent to clients: %v", err)
	}
	d.result.Data, d.result.Hash = data, proto.MapHash(data)
}

func (l *loader) mapData(d *draft) *proto.MapData {
	data := &proto.MapData{
		Name:    d.result.Name,
		Width:   uint32(d.Width),
		Height:  uint32(d.Height),
		Blocked: make([]byte, (len(d.blocked)+7)/8),
	}
	if d.Infinite {
		data.Origin = &proto.Cell{X: d.result.Origin.X, Y: d.result.Origin.Y}
	}
	for i, blocked := range d.blocked {
		if blocked {
			data.Blocked[i/8] |= 1 << (i % 8)
		}
	}
	for _, w := range d.warps {
		data.Warps = append(data.Warps, &proto.Warp{
			X: uint32(w.Area.X), Y: uint32(w.Area.Y), Width: uint32(w.Area.Width), Height: uint32(w.Area.Height),
			To: l.world.Named(w.To), Gaps: w.Gaps, Dungeon: l.world.LeadsIntoDungeon(d.result, w),
		})
	}
	return data
}
