// Package loader reads a world from its folder: world.toml, Tiled maps, scripts, and the files of mobs, items,
// skills, NPCs and quests. [Load] builds a [content.World], and [Check] also looks for mistakes in its design.
package loader

import (
	"crypto/sha256"
	"errors"
	"io/fs"
	"strconv"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/internal/worldfs"
	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/nav"
)

// errReported is the cause of a problem that follows from one in the report.
var errReported = errors.New("something that could not be read")

// Folder returns the files of the world in dir. Unlike [os.DirFS] it follows "..".
func Folder(dir string) fs.FS { return worldfs.Folder(dir) }

// Load reads the world in files. The world is nil if the report has an error.
func Load(files fs.FS) (*content.World, *Report) {
	l := newLoader(files)
	l.run()
	if l.report.failed() {
		return nil, l.report
	}
	return l.world, l.report
}

// loader runs the stages of one load. It goes on after an error, so that one run reports them all,
// but it does not report a problem that only follows from an earlier one.
type loader struct {
	files    *fileReader
	manifest *manifest
	names    *nameIndex
	maps     *mapIndex
	warps    *warpReader
	objects  *objectReader
	scripts  []script.Source
	world    *content.World
	report   *Report
}

func newLoader(folder fs.FS) *loader {
	anyCase := worldfs.AnyCase{Exact: folder}
	world := &content.World{Files: anyCase, Mobs: map[string]*content.Mob{}, NPCs: map[string]*content.NPC{}}
	report := &Report{Maps: []MapReport{}, Problems: []Problem{}, unread: map[string]bool{}}
	manifest := new(defaultManifest())
	files := &fileReader{worldfs.Hashing{AnyCase: anyCase, Digest: sha256.New()}, manifest, report}
	names := &nameIndex{
		report: report, kinds: map[string][]string{}, defined: map[content.Name]bool{}, sources: map[any]locator{},
	}
	maps := &mapIndex{files: files, manifest: manifest, names: names, world: world, report: report}
	warps := &warpReader{manifest: manifest, maps: maps, report: report}
	objects := &objectReader{
		manifest: manifest, names: names, maps: maps, warps: warps, world: world, report: report,
		npcPlaces: npcPlaces{},
	}
	return &loader{files, manifest, names, maps, warps, objects, nil, world, report}
}

func (l *loader) run() {
	if !l.files.readManifest() {
		return
	}
	l.warps.compileWarpPattern()
	l.world.Name, l.world.Player = l.manifest.Name, l.manifest.Player
	l.world.Death, l.world.Economy = l.manifest.Death, l.manifest.Economy

	kinds := kindReader{l.files, l.manifest, l.names, l.world, l.report}
	kinds.readItems()
	kinds.checkKit()
	kinds.readMobs()
	kinds.readSkills()
	kinds.readNPCs()
	kinds.readQuests()
	l.objects.definedMobs = l.names.kinds["mob"]

	maps := mapReader{l.files, l.manifest, l.maps, l.report}
	maps.readMaps()
	l.linkMaps()

	npcs := npcLinker{l.manifest, l.names, l.maps, l.world, l.report, l.objects.npcPlaces, nil}
	npcs.linkNPCs()
	quests := questLinker{l.names, l.maps, l.world, l.report, l.objects.npcPlaces, targets{}}
	quests.linkQuests()
	renames := renameLinker{l.manifest, l.names, l.world, l.report}
	renames.linkOldNames()
	scripts := scriptReader{l.files, l.manifest, l.names, l.world, l.report, npcs.choices, nil}
	scripts.readScripts()
	l.scripts = scripts.scripts

	l.world.BuildIndexes()
	l.files.fs.Digest.Sum(l.world.Digest[:0])
}

// linkMaps resolves the places in world.toml and in the maps.
func (l *loader) linkMaps() {
	if !l.report.unread["start"] {
		start, ok := l.maps.require(l.manifest.Start, l.manifest.at("start"), "start")
		l.world.Start, l.report.unread["start"] = start, !ok
	}
	for i, at := range l.manifest.Graveyards {
		if !l.report.unread["graveyards"] {
			l.objects.addGraveyard(at, l.manifest.at("graveyards", strconv.Itoa(i+1), "map"), "a graveyard")
		}
	}
	dungeons := dungeonLinker{l.manifest, l.names, l.maps, l.world, l.report}
	dungeons.applyMapRules()
	l.warps.findDoorTargets()
	var grids []*nav.Grid
	for _, d := range l.maps.drafts {
		l.objects.finishMap(d)
		l.report.Maps, grids = append(l.report.Maps, d.counts), append(grids, d.result.Grid)
	}
	dungeons.findEntrances()
	l.objects.warnOfUndefinedMobs()
	l.world.Atlas = nav.NewAtlas(grids)
	for _, thing := range []string{"mob", "npc", "region"} {
		l.report.unread[thing] = l.report.unread[thing] || len(l.maps.unread) > 0
	}
}
