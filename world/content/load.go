package content

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"

	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/tiled"
	"github.com/tickhold/tickhold/world/tomlfile"
)

// loader is the state of one call to Load. It goes on after an error, so that one run
// reports them all, and keeps quiet about what only follows from an earlier one.
type loader struct {
	files        recorded
	thorough     bool // it is for Check
	manifest     manifest
	document     *tomlfile.Document
	warpPattern  *regexp.Regexp
	warpCommands [][]string // of warpPattern
	doorTargets  map[*tiled.Object]bool
	kinds        map[string][]string // of each thing, such as "mob"
	definedMobs  []string            // kinds of mob that a file defines
	undefined    []string            // kinds of mob that maps use and no file defines
	drafts       []*draft            // by map index
	layouts      []layout
	mapIndex     mapIndex
	sources      map[any]locator // of each NPC and quest
	choices      []raised
	scripts      []script.Source
	oldNames     []oldName
	names        nameIndex
	targets      targets
	world        *World
	report       *Report

	// unread has each thing, and each key of world.toml, that could not be read.
	unread       map[string]bool
	unreadMaps   []string
	unreadLayout bool
}

// errReported is the cause of a problem that follows from one in the report.
var errReported = errors.New("something that could not be read")

// Load reads the world in files. The world is nil if the report has an error.
func Load(files fs.FS) (*World, *Report) {
	l := load(files, false)
	if l.report.failed() {
		return nil, l.report
	}
	return l.world, l.report
}

func load(files fs.FS, thorough bool) *loader {
	l := &loader{
		files: recorded{anyCase{files}, sha256.New()}, manifest: defaultManifest(), thorough: thorough,
		kinds: map[string][]string{}, sources: map[any]locator{}, unread: map[string]bool{},
		world:  &World{Files: anyCase{files}, byName: map[string]*Map{}, Mobs: map[string]*Mob{}, NPCs: map[string]*NPC{}},
		report: &Report{Maps: []MapReport{}, Problems: []Problem{}},
	}
	if l.readManifest(); l.document == nil {
		return l
	}
	l.readItems()
	l.checkKit()
	l.readMobs()
	l.readSkills()
	l.readNPCs()
	l.readQuests()
	l.readMaps()
	l.linkMaps()
	l.linkNPCs()
	l.linkQuests()
	l.linkOldNames()
	l.readScripts()
	l.files.digest.Sum(l.world.Digest[:0])
	return l
}

func (l *loader) readManifest() {
	var faults []tomlfile.Fault
	if l.document, faults = l.readTOML(manifestFile, &l.manifest); l.document == nil {
		return
	}
	for _, fault := range faults {
		l.unread[append(fault.Path, "start")[0]] = true // the one key that can be missing
	}
	l.checkStats(l.manifest.Player.Stats, l.inManifest("player"), "player")
	l.compileWarpPattern()
	l.world.Name, l.world.Player, l.world.Death = l.manifest.Name, l.manifest.Player, l.manifest.Death
	l.world.Economy = l.manifest.Economy
}

// linkMaps resolves the places in world.toml and in the maps.
func (l *loader) linkMaps() {
	if !l.unread["start"] {
		start, ok := l.require(l.manifest.Start, l.inManifest("start"), "start")
		l.world.Start, l.unread["start"] = start, !ok
	}
	for i, at := range l.manifest.Graveyards {
		if !l.unread["graveyards"] {
			l.addGraveyard(at, l.inManifest("graveyards", strconv.Itoa(i+1), "map"), "a graveyard")
		}
	}
	l.applyMapRules()
	l.findDoorTargets()
	var grids []*nav.Grid
	for _, d := range l.drafts {
		l.finish(d)
		l.report.Maps, grids = append(l.report.Maps, d.counts), append(grids, d.result.Grid)
	}
	l.findEntrances()
	l.warnOfUndefinedMobs()
	l.world.Atlas = nav.NewAtlas(grids)
	l.world.catchment = l.world.Atlas.Catchment(l.world.Graveyards)
	for _, thing := range []string{"mob", "npc", "region"} {
		l.unread[thing] = l.unread[thing] || len(l.unreadMaps) > 0
	}
}

func (l *loader) addGraveyard(at location, from source, what string) {
	if place, err := l.resolve(at); err != nil {
		l.switchOff(from, what, fmt.Errorf("it is at %w", err))
	} else {
		l.world.Graveyards = append(l.world.Graveyards, place)
	}
}

// require resolves a place without which the world cannot run.
func (l *loader) require(at location, from source, what string) (place nav.Place, ok bool) {
	place, err := l.resolve(at)
	if err != nil && !errors.Is(err, errReported) {
		l.report.add(Error, from, "%s is at %v", what, err)
	}
	return place, err == nil
}

// resolve returns the free cell that at names. Its error continues a sentence
// such as "the warp leads to".
func (l *loader) resolve(at location) (nav.Place, error) {
	m := l.findMap(at.Map)
	if m == nil {
		return nav.Place{}, l.noSuchMap(at.Map)
	}
	d, cell := l.drafts[m.Index], m.Cell(at.X, at.Y)
	if d.free(cell) {
		return nav.Place{Map: m.Index, Cell: cell}, nil
	}
	hint := ""
	if near, ok := d.freeNear(cell, suggestionRange); ok {
		x, y := m.Coordinates(near)
		hint = fmt.Sprintf("; (%d, %d) is free", x, y)
	}
	if !d.bounds().Holds(cell, nil) {
		return nav.Place{}, fmt.Errorf("(%d, %d), which is off the %d×%d map %q%s", at.X, at.Y, d.Width, d.Height, m.Name, hint)
	}
	return nav.Place{}, fmt.Errorf("(%d, %d) of %q, which is a wall%s", at.X, at.Y, m.Name, hint)
}

func (l *loader) noSuchMap(name string) error {
	if l.mayBeUnread(name) {
		return errReported
	}
	return fmt.Errorf("%q, which is not a map%s", name, l.suggestMap(name))
}

// suggestionRange is how many cells away a free one is still worth naming.
const suggestionRange = 5

func (l *loader) mayBeUnread(name string) bool {
	return len(l.drafts) == 0 || l.unreadLayout ||
		slices.Contains(l.unreadMaps, Key(name)) || slices.Contains(l.unreadMaps, Key(stem(name))) ||
		len(l.unreadMaps) > 0 && l.manifest.Tiled.Maps.NameProperty != ""
}
