package world

import (
	"cmp"
	"math"
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/script"
)

// maxAffected is how many one cast reaches. The nearest to its target come first.
const maxAffected = 32

// Mana is kept as the time at which it will be full, so it needs no timer.

func (z *Zone) maxMana(e *entity) int {
	return z.world.Player.Mana + (e.level-1)*z.world.Player.ManaPerLevel
}

func (z *Zone) timeToRegain(mana int) Time {
	return Time(float64(mana) * 1000 / z.world.Player.ManaRegen)
}

func (z *Zone) mana(e *entity) int {
	missing := math.Ceil(float64(max(e.player.ManaFullAt-z.now, 0)) * z.world.Player.ManaRegen / 1000)
	return max(z.maxMana(e)-int(missing), 0)
}

// cast uses a skill. A refusal costs nothing.
func (z *Zone) cast(e *entity, kind string, id EntityID) refusal {
	s := z.world.Skill(kind)
	if s == nil || e.level < s.Level {
		return refuse(proto.Reason_UNKNOWN_SKILL)
	}
	target, refused := z.targetOf(e, s, id)
	if refused == accepted {
		refused = z.pay(e, s)
	}
	if refused != accepted {
		return refused
	}
	z.face(e, target.position.Minus(e.position))
	z.announce(target, &proto.Event{What: &proto.Event_Cast{Cast: &proto.Cast{Skill: kind, Target: uint64(target.id), Caster: uint64(e.id)}}})
	for _, other := range z.affected(e, s, target) {
		z.affect(other, e, s)
	}
	z.notify(script.Cast, kind, func() script.Table {
		return script.Table{"id", idValue(e.id), "skill", kind, "target", idValue(target.id)}
	})
	return accepted
}

// targetOf returns whom a skill centres on.
func (z *Zone) targetOf(e *entity, s *content.Skill, id EntityID) (*entity, refusal) {
	target := z.entities.get(cmp.Or(id, e.target))
	switch {
	case s.Range == 0, id == 0 && s.Friendly() && (target == nil || !z.friendly(e, target)):
		return e, accepted
	case target == nil || !target.alive() && target.fights() || !z.sees(e, target):
		return nil, refuse(proto.Reason_TARGET_GONE)
	case s.Friendly() && !z.friendly(e, target):
		return nil, refuse(proto.Reason_NOT_FRIENDLY)
	case !s.Friendly() && !z.hostile(e, target):
		return nil, refuse(proto.Reason_NOT_HOSTILE)
	case e.position.Distance(target.position) > float64(units(s.Range)):
		return nil, refuse(proto.Reason_OUT_OF_RANGE)
	case s.LineOfSight && !z.within(s.Range, e, target):
		return nil, refuse(proto.Reason_NO_LINE_OF_SIGHT)
	}
	return target, accepted
}

func (z *Zone) friendly(a, b *entity) bool { return b.player != nil && b.alive() && !z.hostile(a, b) }

// pay takes a skill's mana and starts its cooldown, if e is ready for it.
func (z *Zone) pay(e *entity, s *content.Skill) refusal {
	p := e.player
	running := slices.DeleteFunc(slices.Clone(p.Cooldowns), func(c Spell) bool { return c.Until <= z.now })
	switch at := slices.IndexFunc(running, func(c Spell) bool { return c.Skill == s.Kind }); {
	case at >= 0:
		return z.waitUntil(running[at].Until)
	case s.Cost > z.maxMana(e):
		return refuse(proto.Reason_NO_MANA)
	case s.Cost > z.mana(e):
		return refusal{proto.Reason_NO_MANA, p.ManaFullAt - z.now - z.timeToRegain(z.maxMana(e)-s.Cost)}
	}
	running = append(running, Spell{s.Kind, z.now.Add(s.Cooldown)})
	p.ManaFullAt, p.Cooldowns = max(p.ManaFullAt, z.now)+z.timeToRegain(s.Cost), running
	z.changedVigour(e)
	return accepted
}

// affected returns all whom a skill reaches. Of friends, an area takes in only the caster's party.
func (z *Zone) affected(e *entity, s *content.Skill, target *entity) (all []*entity) {
	if s.Radius == 0 {
		return []*entity{target}
	}
	away := func(other *entity) float64 { return target.position.Distance(other.position) }
	for other := range z.interest.near(target.position, units(s.Radius)) {
		suits := z.hostile(e, other)
		if s.Friendly() {
			suits = other == target || other == e || together(e, other)
		}
		if suits && other.alive() && away(other) <= float64(units(s.Radius)) && (!s.LineOfSight || z.within(s.Radius, target, other)) {
			all = append(all, other)
		}
	}
	slices.SortFunc(all, func(a, b *entity) int { return cmp.Or(cmp.Compare(away(a), away(b)), cmp.Compare(a.id, b.id)) })
	return all[:min(len(all), maxAffected)]
}

func (z *Zone) affect(target, caster *entity, s *content.Skill) {
	if !s.Friendly() || target.fighting() {
		z.fightUntil(caster, z.now.Add(fightLasts))
	}
	if s.MaxDamage > 0 {
		bonus := caster.stats.MinDamage - z.world.Player.MinDamage // from its level, what it wears and its buffs
		z.land(caster, target, max(s.MinDamage+bonus, 0), max(s.MaxDamage+bonus, 0), s.Kind)
	} else if !s.Friendly() {
		z.fightUntil(target, z.now.Add(fightLasts))
		z.provoke(target, caster)
	}
	if s.Buff.Lasts > 0 && target.alive() {
		z.addBuff(target, Spell{s.Kind, z.now.Add(s.Buff.Lasts)}, caster.id)
	}
	if s.Heals > 0 {
		z.mend(target, caster.id, s.Heals)
	}
}

// mend heals, in sight of all.
func (z *Zone) mend(target *entity, healer EntityID, amount int) {
	if amount = min(amount, target.stats.Health-target.health); amount > 0 {
		z.setHealth(target, target.health+amount)
		z.announce(target, &proto.Event{What: &proto.Event_Heal{Heal: &proto.Heal{Healer: uint64(healer), Target: uint64(target.id), Amount: uint32(amount)}}})
	}
}
