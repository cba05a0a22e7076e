package content

import (
	"bytes"
	"reflect"
	"slices"

	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/tiled"
	"github.com/tickhold/tickhold/world/tiled/picture"
)

// Map is one map of a world.
type Map struct {
	// Index is the map's position in [World.Maps] and in the atlas.
	Index      int
	Name, File string
	// Grid has barriers only in a zone's own copy of the map.
	Grid *nav.Grid
	// Origin is what Tiled calls the top left cell. It is (0, 0) unless the map is infinite.
	Origin  nav.Cell
	Spawns  []Spawn
	Posts   []Post
	Regions []Region
	// Placements is the objects that a shard starts with.
	Placements []Placement
	Properties tiled.Properties
	// Art is what the page's picture of the map is read from.
	Art picture.Source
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
