package content

import (
	"slices"

	"github.com/tickhold/tickhold/world/content/internal/mapfile"
)

// Name is one kind of one thing, such as the item "potion". Its Kind is a [Key].
type Name struct{ Thing, Kind string }

// The things that saves refer to by name.
const (
	ItemThing  = "item"
	MapThing   = "map"
	MobThing   = "mob"
	NPCThing   = "npc"
	QuestThing = "quest"
	SkillThing = "skill"

	ClassThing     = "class"
	ContainerThing = "container"
	FactionThing   = "faction"
	ObjectThing    = "object"
	RecipeThing    = "recipe"
	StatThing      = "stat"
)

// Plural returns the word for several of a thing.
func Plural(thing string) string {
	if thing == ClassThing {
		return "classes"
	}
	return thing + "s"
}

// Key returns the form that [Identity] and [Renames] use, such as "item potion".
func (n Name) Key() string { return n.Thing + " " + n.Kind }

// Formerly has the old names of a kind, from its key "was".
type Formerly struct {
	Was []string `toml:"was"`
}

// Renames has the new kind for each name that one edit has changed, by keys such as "item potion".
type Renames map[string]string

// history is what a world knows of the names that it no longer has.
type history struct {
	// was and removed are what its files say.
	was     Renames
	removed map[Name]bool
	// editions has the renames of each edit that the realm has run and that had any, the oldest first.
	editions []Renames
	// labels is [Identity.Labels] of the realm's previous world.
	labels map[string]string
}

// Edition counts the edits with renames that the realm has been through. Whatever is saved notes the edition of
// its names, so an old name can be followed after its "was" is deleted, and can even be used again.
func (w *World) Edition() int { return len(w.history.editions) }

// Editions returns the renames of each of those edits, the oldest first.
func (w *World) Editions() []Renames { return w.history.editions }

// SetEditions gives w the editions that it had in a realm. It must be called before w is shared.
func (w *World) SetEditions(editions []Renames) { w.history.editions = editions }

// CurrentName returns what w calls a kind that had this name in an earlier edition.
func (w *World) CurrentName(thing, name string, edition int) string {
	later := w.history.editions[min(edition, w.Edition()):]
	if name == "" || edition > w.Edition() || len(later)+len(w.history.was) == 0 {
		return name
	}
	kind := name
	if thing == MapThing { // the others are saved as keys
		kind = Key(name)
	}
	follow := func(renames Renames) {
		if to, found := renames[Name{thing, kind}.Key()]; found {
			name, kind = to, to
		}
	}
	for _, renames := range later {
		follow(renames)
	}
	follow(w.history.was)
	return name
}

// CurrentMap returns the map that had this name in an earlier edition, or nil.
func (w *World) CurrentMap(name string, edition int) *Map {
	return w.Map(w.CurrentName(MapThing, name, edition))
}

// Has reports whether the world has a kind.
func (w *World) Has(n Name) bool {
	switch n.Thing {
	case ItemThing:
		return n.Kind == Gold || w.Item(n.Kind) != nil
	case MapThing:
		return w.Map(n.Kind) != nil
	case MobThing:
		return w.Mobs[n.Kind] != nil
	case NPCThing:
		return w.NPCs[n.Kind] != nil
	case QuestThing:
		return w.Quest(n.Kind) != nil
	case ClassThing:
		return w.Classes[n.Kind] != nil
	case ContainerThing:
		return w.Containers[n.Kind] != nil
	case FactionThing:
		return w.Factions[n.Kind] != nil
	case ObjectThing:
		return w.Objects[n.Kind] != nil
	case RecipeThing:
		return w.Recipes[n.Kind] != nil
	case StatThing:
		_, found := w.Stats.Find(n.Kind)
		return found
	}
	return w.Skill(n.Kind) != nil
}

// Removed reports whether world.toml lists a kind under [removed].
func (w *World) Removed(n Name) bool { return w.history.removed[n] }

// Succeed makes w the next version of the world that a realm has last run, which is nil if that is not known.
// It must be called before w is shared.
func (w *World) Succeed(previous *Identity) {
	if previous == nil {
		previous = &Identity{}
	}
	w.history.editions, w.history.labels = previous.Renames, previous.Labels
	renames := w.movedMapNames(previous)
	for old, kind := range w.history.was {
		if previous.has(old) || previous.latestName(old) != kind {
			renames[old] = kind
		}
	}
	if len(renames) > 0 {
		w.history.editions = append(slices.Clip(previous.Renames), renames)
	}
}

// movedMapNames finds the maps that have another name although they are in the same file. That happens when a
// second file of the same name comes or goes, and when the property that names a map changes.
func (w *World) movedMapNames(previous *Identity) Renames {
	byFile, renames := map[string]*Map{}, Renames{}
	for _, m := range w.Maps {
		byFile[Key(m.File)] = m
	}
	for name, file := range previous.Files {
		m := byFile[Key(file)]
		if m != nil && Key(m.Name) != name && (w.Map(name) == nil || m.Name == mapfile.WithoutExtension(m.File)) {
			renames[Name{MapThing, name}.Key()] = Key(m.Name)
		}
	}
	return renames
}

// SetOldNames records what the world's files list under "was" and [removed]. It must be called before w is shared.
func (w *World) SetOldNames(was Renames, removed map[Name]bool) {
	w.history.was, w.history.removed = was, removed
}
