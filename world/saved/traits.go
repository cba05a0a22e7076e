package saved

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/world/content"
)

// Traits is what sets a character apart from others of its level. None of its slices or maps is changed in place.
type Traits struct {
	// Classes has at most one kind for each choice that the world offers, in the order of those.
	Classes []string `json:"classes,omitempty"`
	// Modifiers is those that scripts have set, in order of source.
	Modifiers []Modifier `json:"modifiers,omitempty"`
	// These three are what scripts have set. With no Faction or Look it has those of its classes. Shown is JSON.
	Faction string `json:"faction,omitempty"`
	Look    string `json:"look,omitempty"`
	Shown   string `json:"shown,omitempty"`
	Pets    []Pet  `json:"pets,omitempty"`
	// Objects is the personal objects that it has changed, on all maps.
	Objects []ObjectState `json:"objects,omitempty"`
}

// Modifier is what one source does to stats.
type Modifier struct {
	Source string `json:"source"`
	content.Modifiers
}

// Pet is a mob that belongs to a character.
type Pet struct {
	Mob    string `json:"mob"`
	Name   string `json:"name,omitempty"`
	Health int    `json:"health"`
	Look   string `json:"look,omitempty"`
	Shown  string `json:"shown,omitempty"`
	// Modifiers is those that scripts have set.
	Modifiers []Modifier `json:"modifiers,omitempty"`
	Buffs     []Spell    `json:"buffs,omitempty"`
}

// WithClass returns the classes with one in place of any other for the same choice.
func WithClass(w *content.World, classes []string, class *content.Class) []string {
	others := slices.DeleteFunc(slices.Clone(classes), func(kind string) bool {
		return w.Classes[kind] != nil && w.Classes[kind].Choice == class.Choice
	})
	at := slices.IndexFunc(others, func(kind string) bool {
		return w.Classes[kind] != nil && w.Classes[kind].Choice > class.Choice
	})
	if at < 0 {
		at = len(others)
	}
	return slices.Insert(others, at, class.Kind)
}

// StartAs gives a new character a class and its kit. It reports false if the world lacks the class, or the
// character has made that choice.
func (c *Character) StartAs(w *content.World, kind string) bool {
	class := w.Classes[kind]
	if class == nil || w.Answered(class.Choice, c.Classes) {
		return false
	}
	c.Classes = WithClass(w, c.Classes, class)
	c.Bag, _ = c.Bag.With(w, KitGoods(class.Kit)...) // the world has checked that it fits
	return true
}

// KitGoods returns what a kit has.
func KitGoods(kit []content.Share) (all []Goods) {
	for _, share := range kit {
		all = append(all, Goods{Item: share.Item, Count: int64(share.Count)})
	}
	return all
}

func (c *Character) followTraits(w *content.World) {
	c.followObjects(w)
	c.Faction = w.CurrentName(content.FactionThing, c.Faction, c.Edition)
	c.Modifiers = RenamedModifiers(w, c.Modifiers, c.Edition)
	c.Classes, c.Pets = slices.Clone(c.Classes), slices.Clone(c.Pets)
	for i, kind := range c.Classes {
		c.Classes[i] = w.CurrentName(content.ClassThing, kind, c.Edition)
	}
	for i := range c.Pets {
		pet := &c.Pets[i]
		pet.Mob = w.CurrentName(content.MobThing, pet.Mob, c.Edition)
		pet.Modifiers = RenamedModifiers(w, pet.Modifiers, c.Edition)
		pet.Buffs = RenamedSpells(w, pet.Buffs, c.Edition)
	}
}

// RenamedModifiers gives the stats in modifiers of an earlier edition the names that they have in w.
func RenamedModifiers(w *content.World, modifiers []Modifier, edition int) []Modifier {
	modifiers = slices.Clone(modifiers)
	for i := range modifiers {
		modifiers[i].Modifiers = modifiers[i].Renamed(w, edition)
	}
	return modifiers
}

// traitNames lists the kinds that c's traits refer to.
func (c *Character) traitNames() []content.Name {
	names := []content.Name{{Thing: content.FactionThing, Kind: c.Faction}}
	add := func(thing string, kinds ...string) {
		for _, kind := range kinds {
			names = append(names, content.Name{Thing: thing, Kind: kind})
		}
	}
	add(content.ClassThing, c.Classes...)
	for _, pet := range c.Pets {
		add(content.MobThing, pet.Mob)
	}
	for _, m := range c.Modifiers {
		add(content.StatThing, slices.Sorted(maps.Keys(m.Plus))...)
		add(content.StatThing, slices.Sorted(maps.Keys(m.Times))...)
	}
	return names
}
