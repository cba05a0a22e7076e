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
	return l.result()
}

// state is what the stages of one load share. Each stage embeds it, and adds what only that stage needs.
type state struct {
	files    *fileReader
	manifest *manifest
	names    *nameIndex
	maps     *mapIndex
	warps    *warpReader
	world    *content.World
	report   *Report

	checking  bool                        // true in [Check]
	npcPlaces map[*content.NPC]*nav.Place // a free cell beside the first post of each NPC that is on a map
	choices   []choiceEvent
	links     []func()        // run once all kinds and maps are read, for references to those that are read later
	scripts   []script.Source // every file that was read, required modules included
}

// loader runs the stages of one load. It goes on after an error, so that one run reports them all,
// but it does not report a problem that only follows from an earlier one.
type loader struct{ *state }

func newLoader(folder fs.FS) loader {
	anyCase := worldfs.AnyCase{Exact: folder}
	s := &state{
		manifest: new(defaultManifest()),
		world: &content.World{
			Files: anyCase, Mobs: map[string]*content.Mob{}, NPCs: map[string]*content.NPC{},
			Objects: map[string]*content.Object{}, Recipes: map[string]*content.Recipe{},
			Containers: map[string]*content.Container{}, Classes: map[string]*content.Class{},
			Factions: map[string]*content.Faction{},
		},
		report:    &Report{Maps: []MapReport{}, Problems: []Problem{}, unread: map[string]bool{}},
		npcPlaces: map[*content.NPC]*nav.Place{},
	}
	s.files = &fileReader{s, worldfs.Hashing{AnyCase: anyCase, Digest: sha256.New()}, map[string]bool{}}
	s.names = &nameIndex{
		report: s.report, kinds: map[string][]string{}, defined: map[content.Name]bool{}, sources: map[any]locator{},
	}
	s.maps, s.warps = &mapIndex{state: s}, &warpReader{state: s}
	return loader{s}
}

func (l loader) run() {
	if !l.files.readManifest() {
		return
	}
	l.warps.compileWarpPattern()
	l.world.Name, l.world.Player = l.manifest.Name, l.manifest.Player
	l.world.Death, l.world.Economy = l.manifest.Death, l.manifest.Economy

	kinds := kindReader(l)
	kinds.readStats()
	kinds.readFactions()
	kinds.readClasses()
	kinds.readItems()
	kinds.checkKit()
	kinds.checkClassKits()
	kinds.readContainers()
	kinds.readMobs()
	kinds.readSkills()
	kinds.readObjects()
	kinds.readRecipes()
	kinds.readNPCs()
	kinds.readQuests()
	kinds.readSchedules()
	kinds.readLeaderboards()
	kinds.readMailAndMarket()
	kinds.markHosts()
	mapReader(l).readMaps()
	l.linkMaps()
	npcLinker(l).linkNPCs()
	questLinker{l.state, l.findTargets()}.linkQuests()
	for _, link := range l.links {
		link()
	}
	renameLinker(l).linkOldNames()
	scriptReader(l).readScripts()
	l.files.readPage()
	l.readArt()

	l.world.BuildIndexes()
	l.files.fs.Digest.Sum(l.world.Digest[:0])
}

func (l loader) result() (*content.World, *Report) {
	if l.report.failed() {
		return nil, l.report
	}
	return l.world, l.report
}

// linkMaps resolves the places in world.toml and in the maps.
func (l loader) linkMaps() {
	objects := objectReader{state: l.state, definedMobs: l.names.kinds["mob"]}
	if !l.report.unread["start"] {
		start, ok := l.maps.require(l.manifest.Start, l.manifest.at("start"), "start")
		l.world.Start, l.report.unread["start"] = start, !ok
	}
	for i, at := range l.manifest.Graveyards {
		if !l.report.unread["graveyards"] {
			objects.addGraveyard(at, l.manifest.at("graveyards", strconv.Itoa(i+1), "map"), "a graveyard")
		}
	}
	dungeons := dungeonLinker(l)
	dungeons.applyMapRules()
	l.warps.findDoorTargets()
	for _, d := range l.maps.drafts {
		objects.finishMap(d)
		l.report.Maps = append(l.report.Maps, d.counts)
	}
	dungeons.findEntrances()
	objects.warnOfUndefinedMobs()
	for _, thing := range []string{"mob", "npc", "region"} {
		l.report.unread[thing] = l.report.unread[thing] || len(l.maps.unread) > 0
	}
}
