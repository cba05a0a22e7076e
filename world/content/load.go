package content

import (
	"fmt"
	"io/fs"
	"regexp"
	"strconv"

	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/tomlfile"
)

// loader is the state of one call to Load.
type loader struct {
	files       fs.FS
	manifest    manifest
	document    *tomlfile.Document
	warpPattern *regexp.Regexp
	mobs        map[string]*Mob // by lower-case kind
	undefined   []string        // kinds that maps use and no file defines
	itemsUnread bool            // a file of items could not be parsed, so any kind may exist
	drafts      []*draft        // by map index
	world       *World
	report      *Report
}

// Load reads the world in files. The world is nil if the report has an error.
func Load(files fs.FS) (*World, *Report) {
	l := &loader{
		files:    files,
		manifest: defaultManifest(),
		mobs:     map[string]*Mob{},
		world:    &World{Files: files, byName: map[string]*Map{}},
		report:   &Report{Maps: []MapReport{}, Problems: []Problem{}},
	}
	// A stage that fails would only make the next report false problems.
	for _, stage := range []func(){l.readManifest, l.readFiles, l.link} {
		if stage(); l.report.failed() {
			return nil, l.report
		}
	}
	grids := make([]*nav.Grid, len(l.world.Maps))
	for i, m := range l.world.Maps {
		grids[i] = m.Grid
	}
	l.world.Atlas = nav.NewAtlas(grids)
	l.world.catchment = l.world.Atlas.Catchment(l.world.Graveyards)
	return l.world, l.report
}

func (l *loader) readManifest() {
	if l.document = l.readTOML(manifestFile, &l.manifest); l.document == nil {
		return
	}
	l.checkStats(l.manifest.Player.Stats, l.inManifest("player"), "player")
	l.compileWarpPattern()
	l.world.Name, l.world.Player, l.world.Death = l.manifest.Name, l.manifest.Player, l.manifest.Death
	l.world.Economy = l.manifest.Economy
}

func (l *loader) readFiles() {
	l.readItems()
	l.checkKit()
	l.readMobs()
	l.readMaps()
}

// link resolves everything that names a map or a mob.
func (l *loader) link() {
	var err error
	if l.world.Start, err = l.resolve(l.manifest.Start); err != nil {
		l.report.add(Error, l.inManifest("start"), "start is at %v", err)
	}
	for i, at := range l.manifest.Graveyards {
		l.addGraveyard(at, l.inManifest("graveyards", strconv.Itoa(i+1), "map"), "a graveyard")
	}
	for _, d := range l.drafts {
		l.finish(d)
		l.report.Maps = append(l.report.Maps, d.counts)
	}
	l.warnOfUndefinedMobs()
}

func (l *loader) addGraveyard(at location, from source, what string) {
	if place, err := l.resolve(at); err != nil {
		l.report.add(Warning, from, "%s is switched off: it is at %v", what, err)
	} else {
		l.world.Graveyards = append(l.world.Graveyards, place)
	}
}

// resolve returns the free cell that at names. Its error continues a sentence
// such as "the warp leads to".
func (l *loader) resolve(at location) (nav.Place, error) {
	m := l.findMap(at.Map)
	if m == nil {
		return nav.Place{}, fmt.Errorf("%q, which is not a map%s", at.Map, l.world.SuggestMap(at.Map))
	}
	d := l.drafts[m.Index]
	if at.X < 0 || at.Y < 0 || at.X >= d.Width || at.Y >= d.Height {
		return nav.Place{}, fmt.Errorf("(%d, %d), which is off the %d×%d map %q", at.X, at.Y, d.Width, d.Height, m.Name)
	}
	place := nav.Place{Map: m.Index, Cell: nav.Cell{X: int32(at.X), Y: int32(at.Y)}}
	if !d.free(place.Cell) {
		return nav.Place{}, fmt.Errorf("(%d, %d) of %q, which is a wall", at.X, at.Y, m.Name)
	}
	return place, nil
}

// findMap also accepts a map's file name, as Tiled's file properties give it.
func (l *loader) findMap(name string) *Map {
	if m := l.world.Map(name); m != nil {
		return m
	}
	if isMapFile(name) {
		return l.world.Map(stem(name))
	}
	return nil
}
