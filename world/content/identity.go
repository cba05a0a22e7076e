package content

import (
	"fmt"
	"hash/fnv"
	"maps"
	"slices"

	"github.com/tickhold/tickhold/world/nav"
)

// Identity is what a realm remembers of its world, so that it can tell an edit of that world from another world.
type Identity struct {
	// Title is the world's name. It is empty if that is not known.
	Title string `json:"title"`
	// Folder is where the world was last run from. It is empty for the demo, and if that is not known.
	Folder string `json:"folder,omitempty"`
	// Maps has a digest of each map's walls, by the map's name. A digest that is not known is empty.
	Maps map[string]string `json:"maps"`
	// Kinds has each item, mob, NPC, quest and skill, such as "item potion", in order.
	Kinds []string `json:"kinds"`
}

// placeholderTitles is the names that a world has until its author gives it one.
var placeholderTitles = []string{"", "Unnamed world", "My game"}

// Identity describes w, which was read from a folder.
func (w *World) Identity(folder string) *Identity {
	id := &Identity{Title: w.Name, Folder: folder, Maps: map[string]string{}}
	for _, m := range w.Maps {
		id.Maps[Key(m.Name)] = wallsDigest(m.Grid)
	}
	for _, item := range w.Items {
		id.Kinds = append(id.Kinds, "item "+item.Kind)
	}
	for _, skill := range w.Skills {
		id.Kinds = append(id.Kinds, "skill "+skill.Kind)
	}
	for _, quest := range w.Quests {
		id.Kinds = append(id.Kinds, "quest "+quest.Kind)
	}
	for kind := range w.Mobs {
		id.Kinds = append(id.Kinds, "mob "+kind)
	}
	for kind := range w.NPCs {
		id.Kinds = append(id.Kinds, "npc "+kind)
	}
	slices.Sort(id.Kinds)
	return id
}

// IdentityOf describes a world of which only the names of some maps and items are known.
func IdentityOf(mapNames, items []string) *Identity {
	id := &Identity{Maps: map[string]string{}}
	for _, name := range mapNames {
		id.Maps[Key(name)] = ""
	}
	for _, item := range items {
		id.Kinds = append(id.Kinds, "item "+item)
	}
	slices.Sort(id.Kinds)
	return id
}

func wallsDigest(grid *nav.Grid) string {
	width, height := grid.Bounds().Width, grid.Bounds().Height
	digest, row := fnv.New64a(), make([]byte, width)
	for y := range height {
		for x := range row {
			if row[x] = 0; grid.Free(nav.Cell{X: int32(x), Y: y}) {
				row[x] = 1
			}
		}
		digest.Write(row)
	}
	return fmt.Sprintf("%dx%d-%x", width, height, digest.Sum64())
}

// MapNames returns the names of the maps, in order.
func (id *Identity) MapNames() []string { return slices.Sorted(maps.Keys(id.Maps)) }

// Related reports whether next may be an edit of id. It is if it has kept the name that its author gave it,
// or if the smaller of the two shares at least half of its maps and kinds with the other.
func (id *Identity) Related(next *Identity) bool {
	if id.Title == next.Title && !slices.Contains(placeholderTitles, id.Title) {
		return true
	}
	return 2*id.shared(next) >= min(id.size(), next.size())
}

// Within reports whether other has every one of id's maps and kinds.
func (id *Identity) Within(other *Identity) bool { return id.shared(other) == id.size() }

func (id *Identity) size() int { return len(id.Maps) + len(id.Kinds) }

// shared counts id's maps and kinds that other has too. A map with the same walls has only been renamed.
func (id *Identity) shared(other *Identity) (count int) {
	walls := map[string]bool{}
	for _, digest := range other.Maps {
		walls[digest] = digest != ""
	}
	for name, digest := range id.Maps {
		if _, found := other.Maps[name]; found || walls[digest] {
			count++
		}
	}
	for _, kind := range id.Kinds {
		if _, found := slices.BinarySearch(other.Kinds, kind); found {
			count++
		}
	}
	return count
}
