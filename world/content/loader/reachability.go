package loader

import (
	"maps"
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

// reachability has the mobs and NPCs that players can get to, by kind.
type reachability struct{ mobs, npcs map[string]presence }

// findReachability follows players from the places where they enter the world.
func findReachability(w *content.World, calls script.Calls, entrances []nav.Place) reachability {
	found := reachability{map[string]presence{}, map[string]presence{}}
	walkable, visited := visitedPlaces(w, calls, entrances)
	type area struct {
		firstCell *nav.Cell // spawn areas of one rectangle share their cells
		distance  int32
	}
	rated := map[area]presence{}
	rate := func(m *content.Map, cells []nav.Cell, distance int32) presence {
		key := area{&cells[0], distance}
		if rated[key] == absent {
			rated[key] = outOfReach
			if visited[m.Index] && reachesNear(walkable, m, cells, distance) {
				rated[key] = reachable
			}
		}
		return rated[key]
	}
	for _, m := range w.Maps {
		for _, post := range m.Posts {
			if kind := post.NPC.Kind; found.npcs[kind] != reachable {
				found.npcs[kind] = rate(m, []nav.Cell{post.Cell}, content.TalkReach)
			}
		}
		for _, spawn := range m.Spawns {
			// A mob that can be seen may be within the range of a bow or a skill.
			if mob := spawn.Kind; spawn.Count > 0 && found.mobs[mob.Kind] != reachable {
				found.mobs[mob.Kind] = rate(m, spawn.Cells, int32(w.Player.Sight)+int32(mob.Wander))
			}
		}
	}
	for kind := range w.Mobs {
		if calls.MayName("spawn", kind) {
			found.mobs[kind] = reachable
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

// reachesNear reports whether one can walk into the rectangle around some cells of a map, or to within a distance.
func reachesNear(walkable *nav.Catchment, m *content.Map, cells []nav.Cell, distance int32) bool {
	for c := range around(cells, distance).Cells {
		if reaches(walkable, nav.Place{Map: m.Index, Cell: c}) {
			return true
		}
	}
	return false
}

// around returns the rectangle that holds some cells, and a margin on each side.
func around(cells []nav.Cell, margin int32) nav.Rect {
	least, most := cells[0], cells[0]
	for _, c := range cells {
		least = nav.Cell{X: min(least.X, c.X), Y: min(least.Y, c.Y)}
		most = nav.Cell{X: max(most.X, c.X), Y: max(most.Y, c.Y)}
	}
	width, height := most.X-least.X+1+2*margin, most.Y-least.Y+1+2*margin
	return nav.Rect{X: least.X - margin, Y: least.Y - margin, Width: width, Height: height}
}
