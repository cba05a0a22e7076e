package content

import (
	"fmt"
	"hash/fnv"
	"maps"
	"path"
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
	// Kinds has each kind of each thing but maps, such as "item potion", in order.
	Kinds []string `json:"kinds"`

	// Files has the file of each map, and Steps a digest of the steps of each quest.
	Files map[string]string `json:"files,omitempty"`
	Steps map[string]string `json:"steps,omitempty"`
	// Labels has a label that survives a rename, such as the display name, for each present or former map and kind.
	// It is nil if that is not known.
	Labels map[string]string `json:"labels,omitempty"`
	// Renames has those of each [World.Edition].
	Renames []Renames `json:"renames,omitempty"`

	was Renames // is not recorded
}

// placeholderTitles is the names that a world has until its author gives it one.
var placeholderTitles = []string{"", "Unnamed world", "My game"}

// Identity describes w, which was read from a folder.
func (w *World) Identity(folder string) *Identity {
	id := &Identity{
		Title: w.Name, Folder: folder,
		Maps: map[string]string{}, Files: map[string]string{}, Steps: map[string]string{},
		Labels: map[string]string{}, Renames: w.history.editions, was: w.history.was,
	}
	maps.Copy(id.Labels, w.history.labels)
	add := func(thing, kind, label string) {
		key := Name{thing, kind}.Key()
		id.Kinds, id.Labels[key] = append(id.Kinds, key), Key(label)
	}
	for _, m := range w.Maps {
		name, walls := Key(m.Name), wallsDigest(m.Grid)
		id.Maps[name], id.Files[name], id.Labels[Name{MapThing, name}.Key()] = walls, m.File, walls
	}
	for _, item := range w.Items {
		add(ItemThing, item.Kind, item.Name)
	}
	for _, skill := range w.Skills {
		add(SkillThing, skill.Kind, skill.Name)
	}
	for _, quest := range w.Quests {
		id.Steps[quest.Kind] = digestOf(quest.Plan.Steps)
		if Key(quest.Name) == quest.Kind { // it has no name of its own
			add(QuestThing, quest.Kind, digestOf(quest.Plan.Steps, quest.Rewards, quest.Experience))
		} else {
			add(QuestThing, quest.Kind, quest.Name)
		}
	}
	for kind, mob := range w.Mobs {
		add(MobThing, kind, mob.Name)
	}
	for kind, npc := range w.NPCs {
		add(NPCThing, kind, npc.Name)
	}
	for kind, one := range w.Classes {
		add(ClassThing, kind, one.Name)
	}
	for kind, one := range w.Containers {
		add(ContainerThing, kind, one.Name)
	}
	for kind, one := range w.Factions {
		add(FactionThing, kind, one.Name)
	}
	for kind, one := range w.Objects {
		add(ObjectThing, kind, one.Name)
	}
	for kind, one := range w.Recipes {
		add(RecipeThing, kind, one.Name)
	}
	for _, stat := range w.Stats.Declared() {
		add(StatThing, stat.Kind, stat.Name)
	}
	slices.Sort(id.Kinds)
	return id
}

func digestOf(values ...any) string {
	digest := fnv.New64a()
	fmt.Fprint(digest, values...)
	return fmt.Sprintf("%x", digest.Sum64())
}

// has reports whether the world has the map or kind with a key such as "item potion".
func (id *Identity) has(key string) (found bool) {
	if n := nameOf(key); n.Thing == MapThing {
		_, found = id.Maps[n.Kind]
	} else {
		_, found = slices.BinarySearch(id.Kinds, key)
	}
	return found
}

// latestName returns the kind that the latest rename of a key has led to, or "" if it was never renamed.
func (id *Identity) latestName(key string) (kind string) {
	for _, renames := range id.Renames {
		if to, found := renames[key]; found {
			kind = to
		} else if to, found := renames[Name{nameOf(key).Thing, kind}.Key()]; found {
			kind = to
		}
	}
	return kind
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
			row[x] = 0
			if grid.Free(nav.Cell{X: int32(x), Y: y}) {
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

// shared counts id's maps and kinds that other has too, or has as an old name.
// A map with the same walls has only been renamed, as has one that has become the end of a path.
func (id *Identity) shared(other *Identity) (count int) {
	walls, ends := map[string]bool{}, map[string]bool{}
	for name, digest := range other.Maps {
		walls[digest], ends[path.Base(name)] = digest != "", true
	}
	for name, digest := range id.Maps {
		if key := (Name{MapThing, name}).Key(); other.has(key) || other.was[key] != "" || walls[digest] || ends[name] {
			count++
		}
	}
	for _, kind := range id.Kinds {
		if other.has(kind) || other.was[kind] != "" {
			count++
		}
	}
	return count
}
