package effects

import (
	"cmp"
	"slices"

	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules/combat"
	"github.com/tickhold/tickhold/world/internal/rules/stats"
	"github.com/tickhold/tickhold/world/saved"
)

const (
	// pulsePeriod is how often a buff heals or hurts. Pulses are counted back from its end, so a handoff neither
	// adds nor shifts one.
	pulsePeriod clock.Time = 1000
	// savePeriod is how often what is left of any other harmful buff is saved, so that a crash gives little of it back.
	savePeriod clock.Time = 10_000
	// slowest is the least share of its speed that the key speed of buffs leaves anyone.
	slowest = 0.1
)

// Buff is a skill's buff on an entity, or a hold.
type Buff struct {
	saved.Spell
	Source Source
	due    clock.Time // its next pulse, or its end
}

// Buffs returns those on e, with its holds. The caller must not change the list.
func (r *Rules) Buffs(e *entity.Entity) []Buff {
	if list := r.buffs.Find(e.Body); list != nil {
		return *list
	}
	return nil
}

// Harmful reports whether a buff is a hold, or that of a skill for enemies.
func (r *Rules) Harmful(spell saved.Spell) bool {
	s := r.z.World.Skill(spell.Skill)
	return spell.Hold != "" || s != nil && !s.Friendly()
}

// AddBuff puts a skill's buff on a living entity until a time, in place of any of the same skill.
// The bonus adds to each of its pulses.
func (r *Rules) AddBuff(e *entity.Entity, s *content.Skill, until clock.Time, bonus int, by Source) {
	r.add(e, Buff{Spell: saved.Spell{Skill: s.Kind, Until: until, Bonus: bonus}, Source: by})
}

// RemoveBuff ends the buff of a skill, and reports whether e had it.
func (r *Rules) RemoveBuff(e *entity.Entity, s *content.Skill) bool {
	return r.remove(e, func(b Buff) bool { return b.Skill == s.Kind })
}

func (r *Rules) add(e *entity.Entity, added Buff) {
	if added.Until <= r.z.Now {
		return
	}
	added.due = added.Until
	if period := r.periodOf(added.Spell); period > 0 {
		added.due -= (added.Until - r.z.Now - 1) / period * period
	}
	others := slices.DeleteFunc(slices.Clone(r.Buffs(e)), func(b Buff) bool { return b.Same(added.Spell) })
	r.set(e, append(others, added))
	r.changed(e)
}

func (r *Rules) remove(e *entity.Entity, suits func(Buff) bool) bool {
	found := slices.ContainsFunc(r.Buffs(e), suits)
	if found {
		r.set(e, slices.DeleteFunc(slices.Clone(r.Buffs(e)), suits))
		r.changed(e)
	}
	return found
}

// periodOf returns how often a buff is due before its end, or 0.
func (r *Rules) periodOf(spell saved.Spell) clock.Time {
	switch s := r.z.World.Skill(spell.Skill); {
	case s != nil && s.Buff.Pulses():
		return pulsePeriod
	case r.Harmful(spell):
		return savePeriod
	}
	return 0
}

// set sorts a new list, and sets the timer for its first.
func (r *Rules) set(e *entity.Entity, list []Buff) {
	slices.SortStableFunc(list, func(a, b Buff) int { return cmp.Compare(a.due, b.due) })
	*r.buffs.Of(e) = list
	if len(list) == 0 {
		r.timer.Cancel(e)
	} else {
		r.timer.Set(e, list[0].due)
	}
}

// pulse has the buff that is due heal, hurt or end.
func (r *Rules) pulse(e *entity.Entity) {
	list := slices.Clone(r.Buffs(e))
	b := list[0]
	if b.due >= b.Until {
		r.set(e, list[1:])
		r.changed(e)
	} else {
		list[0].due = min(b.due+cmp.Or(r.periodOf(b.Spell), b.Until), b.Until)
		r.set(e, list)
		r.z.Saves.Soon(r.z.Master(e))
	}
	switch s := r.z.World.Skill(b.Skill); {
	case s == nil || !s.Buff.Pulses():
	case s.Friendly():
		r.Heal(e, r.Resolve(b.Source), s.Buff.Heals+b.Bonus)
	default:
		r.combat.Damage(e, r.Resolve(b.Source), combat.Taken(e, max(s.Buff.Hurts+b.Bonus, 0)), s.Kind)
	}
}

func (r *Rules) changed(e *entity.Entity) {
	r.showHolds(e)
	r.stats.Refresh(e)
	r.z.Saves.Soon(r.z.Master(e))
	r.Changed.Publish(e)
}

// addBuffed adds to an entity's stats what its buffs do.
func (r *Rules) addBuffed(t *stats.Totals) {
	speed := 1.0
	for _, b := range r.Buffs(t.Entity) {
		if s := r.z.World.Skill(b.Skill); s != nil { // or else it is a hold, or a reload has taken it
			t.Apply(s.Buff.Modifiers)
			t.Add(content.Health, float64(s.Buff.Health))
			t.Add(content.Damage, float64(s.Buff.Damage))
			t.Multiply(content.DamageTaken, s.Buff.DamageTaken)
			speed *= s.Buff.Speed
		}
	}
	t.Multiply(content.Speed, max(speed, slowest))
}

// renameBuffs gives every buff the name that its skill has in the zone's new world.
func (r *Rules) renameBuffs(from *content.World) {
	for e := range r.z.Entities.All {
		list := r.Buffs(e)
		for i := range list {
			list[i].Skill = r.z.World.CurrentName(content.SkillThing, list[i].Skill, from.Edition())
		}
	}
}
