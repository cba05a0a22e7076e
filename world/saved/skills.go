package saved

import (
	"slices"

	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
)

// Spell is a skill's cooldown or buff, or a hold, and when that ends.
type Spell struct {
	Skill string     `json:"skill"`
	Until clock.Time `json:"until"`
	// Hold, if set, makes it a stun or a root, which has no skill.
	Hold Hold `json:"hold,omitempty"`
	// LeftMS, if set, is what was left of a harmful buff or a hold at the save. It counts in place of Until, as
	// those run only while their bearer is in a zone.
	LeftMS int64 `json:"left_ms,omitempty"`
	// Bonus is what its caster's stats add to each second's healing or damage.
	Bonus int `json:"bonus,omitempty"`
	// Caster is set if a character or its pet has cast the buff. CasterName is that character's, or a mob's.
	Caster     CharacterID `json:"caster,omitempty"`
	CasterName string      `json:"caster_name,omitempty"`
}

// Hold is what keeps an entity from moving.
type Hold string

// One who is stunned cannot act either.
const (
	Stun Hold = "stun"
	Root Hold = "root"
)

// Lesson is a skill that a character has learnt, or has forgotten.
type Lesson struct {
	Skill     string `json:"skill"`
	Forgotten bool   `json:"forgotten,omitempty"`
}

func (c *Character) spellLists() [][]Spell {
	lists := [][]Spell{c.Cooldowns, c.Buffs}
	for _, pet := range c.Pets {
		lists = append(lists, pet.Buffs)
	}
	return lists
}

func (c *Character) skillTimes() (times []*clock.Time) {
	for _, spells := range c.spellLists() {
		for i := range spells {
			times = append(times, &spells[i].Until)
		}
	}
	return times
}

func (c *Character) followSkills(w *content.World) {
	c.Cooldowns, c.Buffs = RenamedSpells(w, c.Cooldowns, c.Edition), RenamedSpells(w, c.Buffs, c.Edition)
	c.Lessons = renamedLessons(w, c.Lessons, c.Edition)
}

// skillNames lists the skills that c's save refers to.
func (c *Character) skillNames() (names []content.Name) {
	for _, s := range slices.Concat(c.spellLists()...) {
		names = append(names, content.Name{Thing: content.SkillThing, Kind: s.Skill})
	}
	for _, l := range c.Lessons {
		if !l.Forgotten {
			names = append(names, content.Name{Thing: content.SkillThing, Kind: l.Skill})
		}
	}
	return names
}

// Same reports whether one spell takes the place of another.
func (s Spell) Same(other Spell) bool { return s.Skill == other.Skill && s.Hold == other.Hold }

// RenamedSpells gives spells of an earlier edition the names that their skills have in w. Of two that have become
// one, it keeps that with the later end.
func RenamedSpells(w *content.World, spells []Spell, edition int) (renamed []Spell) {
	for _, s := range spells {
		s.Skill = w.CurrentName(content.SkillThing, s.Skill, edition)
		if at := slices.IndexFunc(renamed, s.Same); at < 0 {
			renamed = append(renamed, s)
		} else if s.Until > renamed[at].Until {
			renamed[at] = s
		}
	}
	return renamed
}

// renamedLessons keeps a skill that was learnt under either of two names that have become one.
func renamedLessons(w *content.World, lessons []Lesson, edition int) (renamed []Lesson) {
	for _, l := range lessons {
		l.Skill = w.CurrentName(content.SkillThing, l.Skill, edition)
		if at := slices.IndexFunc(renamed, func(other Lesson) bool { return other.Skill == l.Skill }); at < 0 {
			renamed = append(renamed, l)
		} else if !l.Forgotten {
			renamed[at] = l
		}
	}
	return renamed
}
