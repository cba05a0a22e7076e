// Package content has a loaded world: its maps, scripts, mobs, items, skills, NPCs and quests, and what a realm
// remembers of them across edits. Package loader builds a [World], which then never changes, so every shard shares it.
package content

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content/internal/mapfile"
	"github.com/tickhold/tickhold/world/content/webpage"
	"github.com/tickhold/tickhold/world/internal/fold"
	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/suggest"
)

// World is everything that a realm's shards have in common.
type World struct {
	Name       string
	Maps       []*Map
	Atlas      *nav.Atlas
	Start      nav.Place
	Player     Player
	Death      Death
	Graveyards []nav.Place
	Economy    Economy
	Mail       Mail
	Market     Market
	// Items is in order of kind, and Skills in order of level.
	Items  []*Item
	Skills []*Skill
	// Mobs and NPCs are by kind, and Quests is in order of kind.
	Mobs   map[string]*Mob
	NPCs   map[string]*NPC
	Quests []*Quest
	// These are by kind too.
	Objects    map[string]*Object
	Recipes    map[string]*Recipe
	Containers map[string]*Container
	Classes    map[string]*Class
	Factions   map[string]*Faction
	Stats      StatTable
	// Schedules is in order of name.
	Schedules []Schedule
	// Leaderboards is in order of kind.
	Leaderboards []Leaderboard
	// Art is nil if the world has no art.toml.
	Art *Art
	// Page is what the world adds to the game's page. Its files are not part of Digest.
	Page *webpage.Page
	// Scripts is nil if the world has none.
	Scripts *script.Program
	// Digest is the same for two worlds only if they were read from the same files.
	Digest [sha256.Size]byte
	// Files is the folder that it was loaded from.
	Files fs.FS

	byName    map[string]*Map
	history   history
	offers    map[offerKey][]offer
	catchment *nav.Catchment // of the graveyards
}

// Key returns the form in which the names in a world's files are compared: whatever
// their case, the space around them and the Unicode form of their accents.
func Key(name string) string { return fold.Key(name) }

// Map returns the map with this name, in any case, or nil.
func (w *World) Map(name string) *Map { return w.byName[Key(name)] }

// Named returns a place as clients are told it, with the name of its map.
func (w *World) Named(p nav.Place) *proto.Place {
	return &proto.Place{Map: w.Maps[p.Map].Name, X: p.X, Y: p.Y}
}

// Graveyard returns the graveyard with the shortest walk back to p, and the cells
// of that walk. If none has a way back it returns the world's start.
func (w *World) Graveyard(p nav.Place) (graveyard nav.Place, walk int, ok bool) {
	if i, walk, ok := w.catchment.Nearest(p); ok {
		return w.Graveyards[i], walk, true
	}
	return w.Start, 0, false
}

// LeadsIntoDungeon reports whether a warp of a map goes from outside to a private one.
func (w *World) LeadsIntoDungeon(from *Map, warp nav.Warp) bool {
	return !from.Private && w.Maps[warp.To.Map].Private
}

// Location is a place as a file names it, with the coordinates that Tiled shows.
type Location struct {
	Map string `toml:"map,required"`
	X   int    `toml:"x,required" range:"-2000000,2000000"`
	Y   int    `toml:"y,required" range:"-2000000,2000000"`
}

// SuggestMap returns the end of a message about a name that is no map's.
func (w *World) SuggestMap(name string) string {
	const mostListed = 5
	var names, namesakes []string
	for _, m := range w.Maps {
		names = append(names, m.Name)
		if Key(mapfile.Stem(m.File)) == Key(mapfile.Stem(name)) && len(namesakes) < mostListed {
			namesakes = append(namesakes, fmt.Sprintf("%q", m.Name))
		}
	}
	if len(namesakes) > 0 {
		return "; did you mean " + strings.Join(namesakes, " or ") + "?"
	}
	return suggest.Hint(name, names)
}

// Printable returns text with its control characters spelled out.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// AddMap gives m its index and adds it to w. It is for the loader, before w is shared.
func (w *World) AddMap(m *Map) {
	if w.byName == nil {
		w.byName = map[string]*Map{}
	}
	m.Index = len(w.Maps)
	w.Maps, w.byName[Key(m.Name)] = append(w.Maps, m), m
}

// BuildIndexes prepares the atlas, [World.Graveyard] and [World.Offers]. The loader calls it last, before w is shared.
func (w *World) BuildIndexes() {
	var grids []*nav.Grid
	for _, m := range w.Maps {
		grids = append(grids, m.Grid)
	}
	var floods sync.WaitGroup // they take most of the time of a large world
	floods.Go(func() { w.Atlas = nav.NewAtlas(grids, onEveryCore) })
	w.catchment = nav.NewCatchment(grids, w.Graveyards)
	w.indexOffers()
	floods.Wait()
}

func onEveryCore(work func(worker, workers int)) {
	var all sync.WaitGroup
	workers := runtime.GOMAXPROCS(0)
	for worker := range workers {
		all.Go(func() { work(worker, workers) })
	}
	all.Wait()
}
