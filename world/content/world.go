// Package content loads a world: a folder with world.toml, Tiled maps and mob
// files. A loaded [World] never changes, so every shard shares it.
package content

import (
	"io/fs"
	"strings"

	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/tomlfile"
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
	// Items is in order of kind.
	Items []*Item
	// Files is the folder that it was loaded from.
	Files fs.FS

	byName    map[string]*Map
	catchment *nav.Catchment // of the graveyards
}

// Map is one map of a world.
type Map struct {
	// Index is the map's position in [World.Maps] and in the atlas.
	Index      int
	Name, File string
	Grid       *nav.Grid
	Spawns     []Spawn
	// Data is the encoded MapData that clients download, and Hash is its name.
	Data, Hash []byte
}

// Spawn is an area that keeps a number of mobs of one kind alive.
type Spawn struct {
	Kind  *Mob
	Count int
	// Cells is the free cells of the area. There is at least one.
	Cells []nav.Cell
}

// Map returns the map with this name, in any case, or nil.
func (w *World) Map(name string) *Map { return w.byName[strings.ToLower(name)] }

// SuggestMap returns the end of a message about a name that is no map's.
func (w *World) SuggestMap(name string) string {
	names := make([]string, len(w.Maps))
	for i, m := range w.Maps {
		names[i] = m.Name
	}
	return tomlfile.Suggest(name, names)
}

// Graveyard returns the graveyard with the shortest walk back to p, and the cells
// of that walk. If none has a way back it returns the world's start.
func (w *World) Graveyard(p nav.Place) (graveyard nav.Place, walk int, ok bool) {
	if i, walk, ok := w.catchment.Nearest(p); ok {
		return w.Graveyards[i], walk, true
	}
	return w.Start, 0, false
}
