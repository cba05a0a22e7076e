package skills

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
	// slowest is the least share of its speed that buffs leave anyone.
	slowest = 0.1
)

type buff struct {
	saved.Spell
	caster entity.ID  // 0 after a handoff
	due    clock.Time // its next pulse, or its end
}

func (r *Rules) buffsOn(e *entity.Entity) []buff {
	if list := r.buffs.Find(e.Body); list != nil {
		return *list
	}
	return nil
}

func (r *Rules) spellsOn(e *entity.Entity) (all []saved.Spell) {
	for _, b := range r.buffsOn(e) {
		all = append(all, b.Spell)
	}
	return all
}

// setBuffs sorts a new list, and sets the timer for its first.
func (r *Rules) setBuffs(e *entity.Entity, list []buff) {
	slices.SortStableFunc(list, func(a, b buff) int { return cmp.Compare(a.due, b.due) })
	*r.buffs.Of(e) = list
	if len(list) == 0 {
		r.buffTimer.Cancel(e)
	} else {
		r.buffTimer.Set(e, list[0].due)
	}
}

// addBuff puts a buff on e, in place of any of the same skill.
func (r *Rules) addBuff(e *entity.Entity, spell saved.Spell, caster entity.ID) {
	s := r.z.World.Skill(spell.Skill)
	if s == nil || spell.Until <= r.z.Now {
		return
	}
	added := buff{spell, caster, spell.Until}
	if s.Buff.Heals+s.Buff.Hurts > 0 {
		added.due -= (spell.Until - r.z.Now - 1) / pulsePeriod * pulsePeriod
	}
	others := slices.DeleteFunc(slices.Clone(r.buffsOn(e)), func(b buff) bool { return b.Skill == spell.Skill })
	r.setBuffs(e, append(others, added))
	r.buffsChanged(e)
}

func (r *Rules) endBuffs(e *entity.Entity) {
	if len(r.buffsOn(e)) > 0 {
		r.setBuffs(e, nil)
		r.buffsChanged(e)
	}
}

// pulse has the buff that is due heal, hurt or end.
func (r *Rules) pulse(e *entity.Entity) {
	list := slices.Clone(r.buffsOn(e))
	b := list[0]
	if b.due >= b.Until {
		r.setBuffs(e, list[1:])
		r.buffsChanged(e)
	} else {
		list[0].due += pulsePeriod
		r.setBuffs(e, list)
	}
	s, caster := r.z.World.Skill(b.Skill), r.z.Entities.Get(b.caster)
	if caster != nil && !caster.Alive() {
		caster = nil
	}
	if s != nil && s.Buff.Hurts > 0 {
		r.combat.Damage(e, caster, combat.Taken(e, s.Buff.Hurts), s.Kind)
	} else if s != nil {
		r.heal(e, b.caster, s.Buff.Heals)
	}
}

func (r *Rules) buffsChanged(e *entity.Entity) {
	r.stats.Refresh(e)
	if e.Player != nil {
		r.vigourChanged(e)
	}
}

// addBuffed adds to an entity's stats what its buffs do.
func (r *Rules) addBuffed(t *stats.Totals) {
	speed := 1.0
	for _, b := range r.buffsOn(t.Entity) {
		if s := r.z.World.Skill(b.Skill); s != nil { // or else a reload has taken it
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
		list := r.buffsOn(e)
		for i := range list {
			list[i].Skill = r.z.World.CurrentName(content.SkillThing, list[i].Skill, from.Edition())
		}
	}
}
