package loader

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/internal/mapfile"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/tiled"
)

// mapReader reads the Tiled maps that world.toml lists, and finds their walls.
type mapReader struct{ *state }

// draft is a map whose walls are known. Its objects are read later, once all maps are drafts.
type draft struct {
	*tiled.Map
	file        string
	result      *content.Map
	blocked     []bool
	warps       []nav.Warp
	warpObjects []tiled.Object             // by index in warps
	neighbours  []neighbour                // in the order of the layouts
	objectIndex map[string][]*tiled.Object // nil until a door needs it
	areas       map[nav.Rect]*nav.CellSet  // free cells, shared by spawns of the same rectangle
	counts      MapReport
	placed      map[string]bool // by key
	barriers    int             // the cells that its placements can block
}

func (r mapReader) readMaps() {
	files := r.readLayouts(r.files.glob("maps", r.manifest.Maps))
	projects := projects{r.state, tiled.NewReader(r.files.fs), map[string]*tiled.Reader{}, map[string]*tiled.Reader{}}
	var drafts []*draft
	for _, file := range files {
		d, faults := r.readMap(projects.readerFor(path.Dir(file)), file)
		if d != nil {
			drafts = append(drafts, d)
		}
		// A pattern for JSON also matches tilesets and templates.
		isOtherJSON := len(faults) > 0 && errors.Is(faults[0], tiled.ErrOtherKind) &&
			content.Key(path.Ext(file)) == ".json" && !slices.Contains(r.manifest.Maps, file)
		if len(faults) == 0 || isOtherJSON {
			continue
		}
		r.maps.unread = append(r.maps.unread, content.Key(mapfile.Stem(file)))
		r.report.addFaults(Error, faults...)
	}
	r.maps.nameMaps(drafts)
	r.findNeighbours()
	if len(r.maps.drafts)+len(r.maps.unread) == 0 && !r.maps.unreadLayout {
		hint := ""
		if unlisted := r.maps.unlistedMaps(); len(unlisted) > 0 {
			hint = listingHint(unlisted[0])
		}
		r.report.add(Error, r.manifest.at("maps"), "the world has no maps: none matches %q%s", r.manifest.Maps, hint)
	}
}

// readMap returns a draft of the map in a file, even if some of its parts have faults.
func (r mapReader) readMap(reader *tiled.Reader, file string) (*draft, []error) {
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
		result: &content.Map{File: file, Origin: nav.Cell{X: int32(m.OriginX), Y: int32(m.OriginY)}},
		placed: map[string]bool{},
		areas:  map[nav.Rect]*nav.CellSet{},
		counts: MapReport{Width: m.Width, Height: m.Height},
	}
	all, skip := len(d.Objects), r.manifest.Tiled.Maps.SkipProperty
	d.Objects = slices.DeleteFunc(d.Objects, func(o tiled.Object) bool { return o.Properties.Has(skip) })
	d.counts.Skipped = all - len(d.Objects)
	if cells := d.cellsUnderObjects(); cells > maxCovered {
		return nil, refuse("its objects cover %d cells between them, and may cover %d", cells, maxCovered)
	}
	d.result.Properties, d.result.Art = m.Properties, r.artSource(file, reader.Project())
	d.findWalls(r.manifest.Tiled.Collision)
	r.blockUnderSolidObjects(d)
	if !r.checking {
		d.Stack, d.Layers = nil, nil // they hold most of the file, and only the checks read them again
	}
	return d, d.Faults
}
