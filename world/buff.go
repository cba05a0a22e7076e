package world

import (
	"cmp"
	"slices"
)

const (
	// pulsePeriod is how often a buff heals or hurts. Pulses are counted back from its end,
	// so a handoff neither adds nor shifts one.
	pulsePeriod Time = 1000
	// maxSpeed is the most that a world may set, for which a [slice] is safe.
	maxSpeed = 32
	// slowest is the least share of its speed that buffs leave anyone.
	slowest = 0.1
)

// buffs is those on one entity, which has at most one of each skill.
type buffs struct {
	list        []buff
	timer       timer
	damageTaken float64
}

type buff struct {
	Spell
	caster EntityID // 0 after a handoff
	due    Time     // its next pulse, or its end
}

// addBuff puts a buff on e, in place of any of the same skill.
func (z *Zone) addBuff(e *entity, spell Spell, caster EntityID) {
	s := z.world.Skill(spell.Skill)
	if s == nil || spell.Until <= z.now {
		return
	}
	if e.buffs == nil {
		e.buffs = &buffs{timer: timer{kind: buffTimer, subject: uint64(e.id)}}
	}
	added := buff{spell, caster, spell.Until}
	if s.Buff.Heals+s.Buff.Hurts > 0 {
		added.due -= (spell.Until - z.now - 1) / pulsePeriod * pulsePeriod
	}
	e.buffs.list = append(slices.DeleteFunc(e.buffs.list, func(b buff) bool { return b.Skill == spell.Skill }), added)
	z.planBuffs(e)
	z.changedBuffs(e)
}

// planBuffs puts first the buff that is next due, and sets the timer for it.
func (z *Zone) planBuffs(e *entity) {
	if len(e.buffs.list) == 0 {
		z.dropBuffs(e)
		return
	}
	slices.SortStableFunc(e.buffs.list, func(a, b buff) int { return cmp.Compare(a.due, b.due) })
	z.timers.set(&e.buffs.timer, e.buffs.list[0].due)
}

func (z *Zone) dropBuffs(e *entity) {
	if e.buffs != nil {
		z.timers.cancel(&e.buffs.timer)
		e.buffs = nil
	}
}

// pulse is what planBuffs planned.
func (z *Zone) pulse(e *entity) {
	b := e.buffs.list[0]
	over := b.due >= b.Until
	if e.buffs.list[0].due += pulsePeriod; over {
		e.buffs.list = e.buffs.list[1:]
	}
	if z.planBuffs(e); over {
		z.changedBuffs(e)
	}
	s, caster := z.world.Skill(b.Skill), z.entities.get(b.caster)
	if caster != nil && !caster.alive() {
		caster = nil
	}
	if s != nil && s.Buff.Hurts > 0 {
		z.damage(e, caster, e.softened(s.Buff.Hurts), s.Kind)
	} else if s != nil {
		z.mend(e, b.caster, s.Buff.Heals)
	}
}

// changedBuffs works out e's stats again, and has it go on at its new speed.
func (z *Zone) changedBuffs(e *entity) {
	was := e.stats.Speed
	if e.player != nil {
		z.setLevel(e, e.level)
		z.changedVigour(e)
		z.changedSelf(e)
	} else {
		e.stats = e.mob.kind.Stats
		z.addBuffed(e)
	}
	switch z.setHealth(e, e.health); {
	case e.stats.Speed == was:
	case units(e.stats.Speed) < minSpeed:
		z.halt(e)
	case len(e.path) > 0:
		z.startLeg(e, z.now)
	case e.moving():
		e.heading = e.heading.Scaled(units(e.stats.Speed))
		z.followHeading(e)
	}
}

// addBuffed adds to e's stats what its buffs do.
func (z *Zone) addBuffed(e *entity) {
	if e.buffs == nil {
		return
	}
	health, damage, speed, taken := 0, 0, 1.0, 1.0
	for _, b := range e.buffs.list {
		if s := z.world.Skill(b.Skill); s != nil { // or else a reload has taken it
			health, damage, speed, taken = health+s.Buff.Health, damage+s.Buff.Damage, speed*s.Buff.Speed, taken*s.Buff.DamageTaken
		}
	}
	stats := &e.stats
	stats.Health, stats.Speed = max(stats.Health+health, 1), min(stats.Speed*max(speed, slowest), maxSpeed)
	stats.MinDamage, stats.MaxDamage, e.buffs.damageTaken = max(stats.MinDamage+damage, 0), max(stats.MaxDamage+damage, 0), taken
}

// softened returns what e's buffs make of some damage.
func (e *entity) softened(damage int) int {
	if e.buffs == nil {
		return damage
	}
	return int(min(float64(damage)*e.buffs.damageTaken, maxDamage))
}

func (b *buffs) spells() (all []Spell) {
	if b != nil {
		for _, one := range b.list {
			all = append(all, one.Spell)
		}
	}
	return all
}
