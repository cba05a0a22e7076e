package loader

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/nav"
)

// targets has where a journal sends a player for each mob and each item.
type targets struct{ mobs, items map[string]content.Target }

// findTargets chooses for a mob its largest spawn area. For an item it chooses that of the weakest mob that
// drops it, or else an object that gives it, or an NPC that sells it. A mob that only scripts spawn has a name and
// no place.
func (l loader) findTargets() targets {
	found := targets{map[string]content.Target{}, map[string]content.Target{}}
	add := func(mob *content.Mob, place *nav.Place) {
		target := content.Target{Name: mob.Name, Place: place}
		found.mobs[mob.Kind] = target
		for _, drop := range mob.Loot {
			if drop.Chance > 0 {
				found.items[drop.Item] = cmp.Or(found.items[drop.Item], target)
			}
		}
	}
	type area struct {
		content.Spawn
		mapIndex int
	}
	var areas []area
	for _, m := range l.world.Maps {
		for _, spawn := range m.Spawns {
			areas = append(areas, area{spawn, m.Index})
		}
	}
	slices.SortStableFunc(areas, func(a, b area) int { return cmp.Or(a.Kind.Level-b.Kind.Level, b.Count-a.Count) })
	middles := map[*nav.CellSet]*nav.Place{} // areas of one rectangle share their cells
	for _, a := range areas {
		if _, done := found.mobs[a.Kind.Kind]; done || a.Count == 0 {
			continue
		}
		if middles[a.Cells] == nil {
			middles[a.Cells] = &nav.Place{Map: a.mapIndex, Cell: centralCell(a.Cells)}
		}
		add(a.Kind, middles[a.Cells])
	}
	for _, kind := range slices.Sorted(maps.Keys(l.world.Mobs)) {
		if _, done := found.mobs[kind]; !done {
			add(l.world.Mobs[kind], nil)
		}
	}
	l.addObjectTargets(found.items)
	for _, kind := range l.names.kinds["npc"] {
		npc := l.world.NPCs[kind]
		for _, ware := range npc.Sells {
			if found.items[ware.Item].Place == nil {
				found.items[ware.Item] = content.Target{Name: npc.Name, Place: l.npcPlaces[npc]}
			}
		}
	}
	return found
}

func centralCell(cells *nav.CellSet) nav.Cell {
	var x, y int
	for c := range cells.All {
		x, y = x+int(c.X), y+int(c.Y)
	}
	return nearestCell(cells.All, nav.Cell{X: int32(x / cells.Len()), Y: int32(y / cells.Len())})
}

// nearestCell returns the first of the cells that are nearest to another.
func nearestCell(cells iter.Seq[nav.Cell], to nav.Cell) (nearest nav.Cell) {
	least := math.MaxInt
	for c := range cells {
		if x, y := int(c.X-to.X), int(c.Y-to.Y); x*x+y*y < least {
			nearest, least = c, x*x+y*y
		}
	}
	return nearest
}
