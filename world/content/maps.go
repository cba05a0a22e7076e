package content

import (
	"errors"
	"fmt"
	"path"
	"slices"

	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/tiled"
)

// draft is a map whose walls are known, and whose objects wait for the others.
type draft struct {
	*tiled.Map
	file        string
	result      *Map
	blocked     []bool
	warps       []nav.Warp
	warpObjects []tiled.Object             // by index in warps
	neighbours  []neighbour                // in the order of the layouts
	objectIndex map[string][]*tiled.Object // nil until a door needs it
	areas       map[nav.Rect][]nav.Cell    // free cells, shared by spawns of the same rectangle
	counts      MapReport
}

func (l *loader) readMaps() {
	files := l.readLayouts(l.glob("maps", l.manifest.Maps))
	projects := l.newProjects()
	var drafts []*draft
	for _, file := range files {
		d, faults := l.readMap(projects.readerFor(path.Dir(file)), file)
		if d != nil {
			drafts = append(drafts, d)
		}
		// A pattern for JSON also matches tilesets and templates.
		if len(faults) == 0 || errors.Is(faults[0], tiled.ErrOtherKind) && Key(path.Ext(file)) == ".json" && !slices.Contains(l.manifest.Maps, file) {
			continue
		}
		l.unreadMaps = append(l.unreadMaps, Key(stem(file)))
		l.addFaults(Error, faults...)
	}
	l.nameMaps(drafts)
	l.findNeighbours()
	if len(l.drafts)+len(l.unreadMaps) == 0 && !l.unreadLayout {
		hint := ""
		if unlisted := l.unlistedMaps(); len(unlisted) > 0 {
			hint = listingHint(unlisted[0])
		}
		l.report.add(Error, l.inManifest("maps"), "the world has no maps: none matches %q%s", l.manifest.Maps, hint)
	}
}

func (l *loader) addFaults(severity Severity, faults ...error) {
	for _, fault := range faults {
		if e, ok := errors.AsType[*tiled.Error](fault); ok {
			l.report.add(severity, source{e.File, e.Line}, "%s", e.Message)
		}
	}
}

// readMap returns a draft of the map in a file, even if some of its parts have faults.
func (l *loader) readMap(reader *tiled.Reader, file string) (*draft, []error) {
	m, err := reader.Read(file)
	if err != nil {
		return nil, []error{err}
	}
	refuse := func(format string, args ...any) []error {
		return append(m.Faults, &tiled.Error{File: file, Line: m.Line, Message: fmt.Sprintf(format, args...)})
	}
	if m.Orientation != "orthogonal" {
		return nil, refuse("the map is %q; only orthogonal maps can be run", m.Orientation)
	}
	d := &draft{
		Map:    m,
		file:   file,
		result: &Map{File: file, Origin: nav.Cell{X: int32(m.OriginX), Y: int32(m.OriginY)}},
		areas:  map[nav.Rect][]nav.Cell{},
		counts: MapReport{Width: m.Width, Height: m.Height},
	}
	d.dropObjectsWith(l.manifest.Tiled.Maps.SkipProperty)
	if cells := d.cellsUnderObjects(); cells > maxCovered {
		return nil, refuse("its objects cover %d cells between them, and may cover %d", cells, maxCovered)
	}
	d.findWalls(l.manifest.Tiled.Collision)
	return d, d.Faults
}

// finish gives a draft's map its objects and its grid.
func (l *loader) finish(d *draft) {
	for i := range d.Objects {
		l.addObject(d, i)
	}
	grid := nav.NewGrid(d.Width, d.Height, d.blocked, d.warps)
	d.result.Grid = grid.WithEdges(edgesTo(grid, d.neighbours))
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
	for _, edge := range d.result.Grid.Edges() {
		w := edge.AsWarp()
		data.Edges = append(data.Edges, &proto.Edge{
			X: w.Area.X, Y: w.Area.Y, Width: uint32(w.Area.Width), Height: uint32(w.Area.Height),
			To: l.world.Named(w.To), Dungeon: l.world.LeadsIntoDungeon(d.result, w),
		})
	}
	return data
}
