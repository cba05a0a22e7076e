package content

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/world/suggest"
)

// Edit compares a world with the one that its realm has last run.
type Edit struct {
	world          *World
	previous, next *Identity
	// inherited has the keys of the kinds that the previous world had, under the names that they have now.
	inherited map[string]bool
}

// EditOf compares w with the previous world, which [World.Succeed] has been given if it was recorded.
func (w *World) EditOf(previous *Identity) *Edit {
	e := &Edit{world: w, previous: previous, next: w.Identity(""), inherited: map[string]bool{}}
	for _, n := range previous.names() {
		e.inherited[e.current(n).Key()] = true
	}
	return e
}

func (e *Edit) current(n Name) Name {
	return Name{n.Thing, e.world.CurrentName(n.Thing, n.Kind, len(e.previous.Renames))}
}

// recorded reports whether all of the previous world is known, and not only what saves mention.
func (e *Edit) recorded() bool { return e.previous.Labels != nil }

// MayOrphan reports whether the saves have to be read to learn what the edit costs.
func (e *Edit) MayOrphan() bool {
	if !e.recorded() {
		return true
	}
	for key, steps := range e.previous.Steps {
		if e.next.Steps[e.current(Name{QuestThing, key}).Kind] != steps {
			return true
		}
	}
	newLabels := map[string]bool{}
	for _, n := range e.next.names() {
		if !e.inherited[n.Key()] {
			newLabels[e.next.Labels[n.Key()]] = true
		}
	}
	for key, label := range e.previous.Labels {
		if n := e.current(nameOf(key)); !e.world.Has(n) && (e.Drops(n) || newLabels[label]) {
			return true
		}
	}
	return false
}

// Drops reports whether this edit removed a kind that the world lacks, as far as is known.
func (e *Edit) Drops(gone Name) bool { return !e.recorded() || e.inherited[gone.Key()] }

// Lookalike returns the kind to which a missing kind may have been renamed. That is a kind that was added by
// the edit that removed the missing one, or a kind with the same label, whichever edit added it.
func (e *Edit) Lookalike(gone Name) (kind string, found bool) {
	var added []string
	label := e.previous.Labels[gone.Key()]
	for _, n := range e.next.names() {
		if n.Thing != gone.Thing {
			continue
		}
		// Many maps are copies of one room, so an old one with the same walls proves nothing.
		isNew, alike := !e.inherited[n.Key()], e.next.Labels[n.Key()] == label
		if alike && (isNew || e.Drops(gone) && n.Thing != MapThing) {
			return n.Kind, true
		}
		if isNew && e.Drops(gone) {
			added = append(added, n.Kind)
		}
	}
	if len(added) == 0 {
		return "", false
	}
	nearest, near := suggest.Nearest(gone.Kind, added)
	mostAlike := slices.MaxFunc(added, func(a, b string) int {
		return cmp.Compare(sharedWords(gone.Kind, a), sharedWords(gone.Kind, b))
	})
	if !near && sharedWords(gone.Kind, mostAlike) > 0 {
		return mostAlike, true
	}
	// Without a record of which kinds are new, only a similar name suggests a rename.
	return nearest, near || e.recorded()
}

func nameOf(key string) Name {
	thing, kind, _ := strings.Cut(key, " ")
	return Name{thing, kind}
}

// names lists the maps and kinds, in order.
func (id *Identity) names() (names []Name) {
	for _, name := range slices.Sorted(maps.Keys(id.Maps)) {
		names = append(names, Name{MapThing, name})
	}
	for _, key := range id.Kinds {
		names = append(names, nameOf(key))
	}
	return names
}
