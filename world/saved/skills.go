package saved

import (
	"slices"

	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
)

// Spell is a skill's cooldown or buff, and when that ends.
type Spell struct {
	Skill string     `json:"skill"`
	Until clock.Time `json:"until"`
}

// Lesson is a skill that a character has learnt, or has forgotten.
type Lesson struct {
	Skill     string `json:"skill"`
	Forgotten bool   `json:"forgotten,omitempty"`
}

func (c *Character) skillTimes() (times []*clock.Time) {
	for _, spells := range [][]Spell{c.Cooldowns, c.Buffs} {
		for i := range spells {
			times = append(times, &spells[i].Until)
		}
	}
	return times
}

func (c *Character) followSkills(w *content.World) {
	c.Cooldowns, c.Buffs = renamedSpells(w, c.Cooldowns, c.Edition), renamedSpells(w, c.Buffs, c.Edition)
}

// skillNames lists the skills that c's save refers to.
func (c *Character) skillNames() (names []content.Name) {
	for _, s := range slices.Concat(c.Cooldowns, c.Buffs) {
		names = append(names, content.Name{Thing: content.SkillThing, Kind: s.Skill})
	}
	return names
}

// renamedSpells keeps the later end of two that have become one.
func renamedSpells(w *content.World, spells []Spell, edition int) (renamed []Spell) {
	for _, s := range spells {
		s.Skill = w.CurrentName(content.SkillThing, s.Skill, edition)
		if at := slices.IndexFunc(renamed, func(other Spell) bool { return other.Skill == s.Skill }); at >= 0 {
			renamed[at].Until = max(renamed[at].Until, s.Until)
		} else {
			renamed = append(renamed, s)
		}
	}
	return renamed
}
