package world

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
)

const (
	// fightLasts is how long after a blow both sides count as fighting.
	fightLasts = 5 * time.Second
	// regenPeriod is the time between the pulses in which everyone regenerates.
	regenPeriod Time = 2000
)

// choose makes the entity with this id e's target, or none with 0.
func (z *Zone) choose(e *entity, id EntityID) refusal {
	target := z.entities.get(id)
	if id != 0 && (target == nil || !z.sees(e, target)) {
		return refuse(proto.Reason_TARGET_GONE)
	}
	z.aim(e, target)
	return accepted
}

// aim sets e's target, which may be nil, and keeps targetedBy true to it.
func (z *Zone) aim(e, target *entity) {
	old := z.entities.get(e.target)
	if old == target {
		return
	}
	if e.target = 0; old != nil {
		old.targetedBy = slices.DeleteFunc(old.targetedBy, func(id EntityID) bool { return id == e.id })
		z.changedSelf(old)
	}
	if target != nil {
		e.target, target.targetedBy = target.id, append(target.targetedBy, e.id)
		z.changedSelf(target)
	}
	z.changedStatus(e)
}

// shakeOff makes everyone who targets e let go.
func (z *Zone) shakeOff(e *entity) {
	for _, id := range e.targetedBy {
		other := z.entities.get(id)
		other.target = 0
		z.changedStatus(other)
	}
	e.targetedBy = nil
	z.changedSelf(e)
}

// targetRate is how often characters lose the targets that are out of their sight.
const targetRate Rate = 20

func (z *Zone) dropUnseenTargets(elapsed Time) {
	if targetRate.Beat(z.now) == targetRate.Beat(z.now-elapsed) {
		return
	}
	for _, id := range z.viewers {
		e := z.entities.get(id)
		if target := z.entities.get(e.target); target != nil && !z.sees(e, target) {
			z.aim(e, nil)
		}
	}
}

// strike lands one blow. The target is resolved now, not when the command
// arrived, so a blow at something that died earlier in this tick is refused.
func (z *Zone) strike(attacker *entity, id EntityID) refusal {
	target := z.entities.get(id)
	switch {
	case target == nil || !target.alive() || !z.sees(attacker, target):
		return refuse(proto.Reason_TARGET_GONE)
	case !z.hostile(attacker, target):
		return refuse(proto.Reason_NOT_HOSTILE)
	case z.now < attacker.nextBlow:
		return z.waitUntil(attacker.nextBlow)
	case !z.reaches(attacker, target):
		return refuse(proto.Reason_OUT_OF_RANGE)
	}
	attacker.nextBlow = z.now.Add(attacker.stats.Cooldown)
	z.aim(attacker, target)
	z.face(attacker, target.position.Minus(attacker.position))
	z.fightUntil(attacker, z.now.Add(fightLasts))
	z.land(attacker, target, attacker.stats.MinDamage, attacker.stats.MaxDamage, "")
	return accepted
}

// land rolls the damage of a blow or a skill, and deals it.
func (z *Zone) land(attacker, target *entity, least, most int, skill string) {
	z.damage(target, attacker, target.softened(z.scriptedDamage(attacker, target, least+z.random.IntN(most-least+1))), skill)
}

func (z *Zone) hostile(a, b *entity) bool {
	return a != b && b.fights() && (a.mob != nil || b.mob != nil || z.area.PvP && !together(a, b))
}

func (z *Zone) reaches(attacker, target *entity) bool {
	return z.within(attacker.stats.Reach, attacker, target)
}

// within reports whether b is at most so many cells from a, with no wall between.
func (z *Zone) within(cells float64, a, b *entity) bool {
	return a.position.Distance(b.position) <= float64(units(cells)) && z.area.Grid.Clear(a.position.Cell(), b.position.Cell())
}

func (z *Zone) fightUntil(e *entity, calmAt Time) {
	if !e.fighting() {
		z.changedStatus(e)
	}
	z.schedule(e, calmTimer, calmAt)
}

// damage hurts a target. There may be no attacker, and no skill.
func (z *Zone) damage(target, attacker *entity, amount int, skill string) {
	before, by, name := target.health, EntityID(0), ""
	if attacker != nil {
		by, name = attacker.id, attacker.name
	}
	if amount < before {
		z.setHealth(target, before-amount)
	} else {
		z.kill(target, name)
	}
	z.showHit(by, target, before-target.health, skill)
	z.notifyDamage(by, target, before-target.health)
	if target.alive() {
		z.fightUntil(target, z.now.Add(fightLasts))
	}
	switch {
	case attacker == nil || attacker == target:
	case target.alive():
		z.provoke(target, attacker)
	case target.mob != nil && attacker.player != nil:
		z.share(target, attacker)
	}
}

// setHealth also starts or stops regeneration, which runs only for the wounded.
func (z *Zone) setHealth(e *entity, health int) {
	e.health = min(health, e.stats.Health)
	z.changedStatus(e)
	switch regen := &e.timers[regenTimer]; {
	case !e.alive() || e.health == e.stats.Health || e.stats.Regen == 0:
		z.timers.cancel(regen)
	case !regen.isSet():
		z.schedule(e, regenTimer, (z.now/regenPeriod+1)*regenPeriod)
	}
}

func (z *Zone) regenerate(e *entity) { z.setHealth(e, e.health+e.stats.Regen) }
