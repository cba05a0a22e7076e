// Package content has a loaded world: its maps, scripts, mobs, items, skills, NPCs and quests, and what a realm
// remembers of them across edits. Package loader builds a [World], which then never changes, so every shard shares it.
package content

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content/internal/mapfile"
	"github.com/tickhold/tickhold/world/internal/fold"
	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/suggest"
	"github.com/tickhold/tickhold/world/tiled"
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
	// Items is in order of kind, and Skills in order of level.
	Items  []*Item
	Skills []*Skill
	// Mobs and NPCs are by kind, and Quests is in order of kind.
	Mobs   map[string]*Mob
	NPCs   map[string]*NPC
	Quests []*Quest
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

// Map is one map of a world.
type Map struct {
	// Index is the map's position in [World.Maps] and in the atlas.
	Index      int
	Name, File string
	Grid       *nav.Grid
	// Origin is what Tiled calls the top left cell. It is (0, 0) unless the map is infinite.
	Origin  nav.Cell
	Spawns  []Spawn
	Posts   []Post
	Regions []Region
	// Private makes it a dungeon, with a shard for each party. Whoever has to leave one is
	// put at its Entrance, which is on a public map.
	Private, PvP bool
	Entrance     nav.Place
	// Data is the encoded MapData that clients download, and Hash is its name.
	Data, Hash []byte
}

// Spawn is an area that keeps a number of mobs of one kind alive.
type Spawn struct {
	Kind  *Mob
	Count int
	// Cells is the free cells of the area. There is at least one.
	Cells *nav.CellSet
}

// Region is a named area, for scripts.
type Region struct {
	// Name is a [Key].
	Name       string
	Area       nav.Rect
	Gaps       nav.Gaps
	Properties tiled.Properties
}

// Cell returns the cell that has these coordinates in Tiled.
func (m *Map) Cell(x, y int) nav.Cell {
	far := func(n int) int32 { return int32(min(max(n, -1<<30), 1<<30)) }
	return nav.Cell{X: far(x) - m.Origin.X, Y: far(y) - m.Origin.Y}
}

// Coordinates returns what Tiled calls a cell.
func (m *Map) Coordinates(c nav.Cell) (x, y int) { return int(c.X + m.Origin.X), int(c.Y + m.Origin.Y) }

// SameLayout reports whether two maps have their walls, warps, spawn areas, NPCs and
// regions in the same places.
func (m *Map) SameLayout(other *Map) bool {
	return bytes.Equal(m.Hash, other.Hash) && reflect.DeepEqual(m.Regions, other.Regions) &&
		slices.EqualFunc(m.Posts, other.Posts, func(a, b Post) bool {
			return a.Cell == b.Cell && a.NPC.Kind == b.NPC.Kind
		}) &&
		slices.EqualFunc(m.Spawns, other.Spawns, func(a, b Spawn) bool {
			return a.Kind.Kind == b.Kind.Kind && a.Count == b.Count && a.Cells.Equal(b.Cells)
		})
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
