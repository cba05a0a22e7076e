package stats

import (
	"slices"
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
)

// MaxModifiers is how many sources can modify one entity.
const MaxModifiers = 32

// Modifiers returns those that handlers have set on a character or a mob.
func (r *Rules) Modifiers(e *entity.Entity) []saved.Modifier {
	if e.Player != nil {
		return e.Player.Modifiers
	}
	if list := r.modifiers.Find(e.Body); list != nil {
		return *list
	}
	return nil
}

// SetModifiers replaces them all.
func (r *Rules) SetModifiers(e *entity.Entity, list []saved.Modifier) {
	if e.Player != nil {
		e.Player.Modifiers = list
	} else {
		*r.modifiers.Of(e) = list
	}
	if master := r.z.Master(e); master.Player != nil {
		r.z.Saves.ThisStep(master)
	}
	r.Refresh(e)
}

// Modify replaces what one source does to e's stats. An empty modifier removes it.
func (r *Rules) Modify(e *entity.Entity, m saved.Modifier) zone.Refusal {
	list := slices.DeleteFunc(slices.Clone(r.Modifiers(e)), func(old saved.Modifier) bool {
		return old.Source == m.Source
	})
	if !m.Empty() {
		list = append(list, m)
	}
	if len(list) > MaxModifiers {
		return zone.Refuse(proto.Reason_FULL)
	}
	slices.SortFunc(list, func(a, b saved.Modifier) int { return strings.Compare(a.Source, b.Source) })
	r.SetModifiers(e, list)
	return zone.Accepted
}

func (r *Rules) addModifiers(t *Totals) {
	for _, m := range r.Modifiers(t.Entity) {
		t.Apply(m.Modifiers)
	}
}

// renameModifiers is for those of mobs. A character's follow the world with the rest of its save.
func (r *Rules) renameModifiers(from *content.World) {
	for e := range r.z.Entities.All {
		if list := r.modifiers.Find(e.Body); list != nil {
			*list = saved.RenamedModifiers(r.z.World, *list, from.Edition())
		}
	}
}
