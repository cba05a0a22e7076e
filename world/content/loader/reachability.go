package loader

import (
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/nav"
)

// presence says whether players can meet a kind of mob or NPC.
type presence uint8

const (
	absent     presence = iota // it is on no map
	outOfReach                 // it is only where nobody can go
	reachable
)

// reachability has the mobs, NPCs and objects that players can get to, by kind.
type reachability struct{ mobs, npcs, objects map[string]presence }

// findReachability follows players from the places where they enter the world.
func findReachability(w *content.World, calls script.Calls, entrances []nav.Place) reachability {
	found := reachability{map[string]presence{}, map[string]presence{}, map[string]presence{}}
	walkable, visited := visitedPlaces(w, calls, entrances)
	type area struct {
		cells    *nav.CellSet // spawn areas of one rectangle share them
		distance int32
	}
	rated := map[area]presence{}
	rate := func(m *content.Map, near nav.Rect) presence {
		if visited[m.Index] && reachesInto(walkable, m, near) {
			return reachable
		}
		return outOfReach
	}
	for _, m := range w.Maps {
		for _, post := range m.Posts {
			if kind := post.NPC.Kind; found.npcs[kind] != reachable {
				found.npcs[kind] = rate(m, aroundCells(content.TalkReach, post.Cell))
			}
		}
		for _, p := range m.Placements {
			if found.objects[p.Object.Kind] != reachable {
				found.objects[p.Object.Kind] = rate(m, withinReach(p.Area))
			}
		}
		for _, spawn := range m.Spawns {
			// A mob that can be seen may be within the range of a bow or a skill.
			if mob := spawn.Kind; spawn.Count > 0 && found.mobs[mob.Kind] != reachable {
				key := area{spawn.Cells, int32(w.Player.Sight) + int32(mob.Wander)}
				if rated[key] == absent {
					rated[key] = rate(m, around(key.distance, key.cells.All))
				}
				found.mobs[mob.Kind] = rated[key]
			}
		}
	}
	for kind := range w.Mobs {
		if calls.MayName("spawn", kind) {
			found.mobs[kind] = reachable
		}
	}
	for kind := range w.Objects {
		if calls.MayName("place", kind) {
			found.objects[kind] = reachable
		}
	}
	return found
}

// visitedPlaces returns where players can get to, and which maps that includes. Besides walking, they can be
// teleported by a script, be put outside a dungeon, and revive at a graveyard.
func visitedPlaces(w *content.World, calls script.Calls, entrances []nav.Place) (*nav.Catchment, []bool) {
	sources := slices.Clone(entrances)
	for _, m := range w.Maps {
		if !calls.MayName("teleport", content.Key(m.Name)) {
			continue
		}
		for c := range m.Grid.Bounds().Cells {
			if m.Grid.Free(c) {
				sources = append(sources, nav.Place{Map: m.Index, Cell: c})
			}
		}
	}
	for {
		walkable, visited := w.Atlas.Catchment(sources), make([]bool, len(w.Maps))
		further := map[nav.Place]bool{}
		for p := range walkable.Places {
			if m := w.Maps[p.Map]; m.Private && !visited[p.Map] && !reaches(walkable, m.Entrance) {
				further[m.Entrance] = true
			}
			if graveyard, _, _ := w.Graveyard(p); !reaches(walkable, graveyard) {
				further[graveyard] = true
			}
			visited[p.Map] = true
		}
		if len(further) == 0 {
			return walkable, visited
		}
		sources = slices.AppendSeq(sources, maps.Keys(further))
	}
}

func reaches(walkable *nav.Catchment, p nav.Place) bool {
	_, _, ok := walkable.Nearest(p)
	return ok
}

// reachesInto reports whether one can walk into a rectangle of a map.
func reachesInto(walkable *nav.Catchment, m *content.Map, area nav.Rect) bool {
	for c := range area.Cells {
		if reaches(walkable, nav.Place{Map: m.Index, Cell: c}) {
			return true
		}
	}
	return false
}

func aroundCells(margin int32, cells ...nav.Cell) nav.Rect {
	return around(margin, slices.Values(cells))
}

// around returns the rectangle that holds one or more cells, and a margin on each side.
func around(margin int32, cells iter.Seq[nav.Cell]) nav.Rect {
	least, most := nav.Cell{X: math.MaxInt32, Y: math.MaxInt32}, nav.Cell{X: math.MinInt32, Y: math.MinInt32}
	for c := range cells {
		least = nav.Cell{X: min(least.X, c.X), Y: min(least.Y, c.Y)}
		most = nav.Cell{X: max(most.X, c.X), Y: max(most.Y, c.Y)}
	}
	width, height := most.X-least.X+1+2*margin, most.Y-least.Y+1+2*margin
	return nav.Rect{X: least.X - margin, Y: least.Y - margin, Width: width, Height: height}
}
