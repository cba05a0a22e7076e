package game

import (
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/nav"
)

// Area is a named rectangle of a map, with its properties in Tiled. X and Y are its top left cell.
type Area struct {
	Name                string
	X, Y, Width, Height int
	Properties          []event.Property
}

// MapInfo is a whole map.
type MapInfo struct {
	Area
	PvP, Dungeon bool
}

func areaOf(m *content.Map, name string, rect nav.Rect, properties []event.Property) Area {
	x, y := m.Coordinates(nav.Cell{X: rect.X, Y: rect.Y})
	return Area{name, x, y, int(rect.Width), int(rect.Height), properties}
}

// MapInfo describes the shard's map.
func (tx *Tx) MapInfo() MapInfo {
	m := tx.open().z.Map
	return MapInfo{areaOf(m, m.Name, m.Grid.Bounds(), event.PropertiesOf(m.Properties)), m.PvP, m.Private}
}

// Blocked reports whether a cell is a wall, is off the map, or is blocked by an object.
func (tx *Tx) Blocked(x, y int) bool {
	m := tx.open().z.Map
	return !m.Grid.Free(m.Cell(x, y))
}

// LineOfSight reports whether two cells are free, and nothing blocks the line between them.
func (tx *Tx) LineOfSight(x, y, toX, toY int) bool {
	if tx.Blocked(x, y) || tx.Blocked(toX, toY) {
		return false
	}
	m := tx.open().z.Map
	tx.work += max(x-toX, toX-x, y-toY, toY-y)
	return m.Grid.Clear(m.Cell(x, y), m.Cell(toX, toY))
}

// Regions returns the rectangle around each region of the map.
func (tx *Tx) Regions() []Area {
	return tx.regionsWhere(func(*content.Region) bool { return true })
}

// RegionsAt is [Tx.Regions] for those that have a cell.
func (tx *Tx) RegionsAt(x, y int) []Area {
	cell := tx.open().z.Map.Cell(x, y)
	return tx.regionsWhere(func(r *content.Region) bool { return r.Area.Holds(cell, r.Gaps) })
}

func (tx *Tx) regionsWhere(suits func(*content.Region) bool) (found []Area) {
	m := tx.open().z.Map
	tx.work += len(m.Regions)
	for i := range m.Regions {
		if r := &m.Regions[i]; suits(r) {
			found = append(found, areaOf(m, r.Name, r.Area, event.PropertiesOf(r.Properties)))
		}
	}
	return found
}
