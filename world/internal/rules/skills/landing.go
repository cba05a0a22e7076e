package skills

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules/combat"
	"github.com/tickhold/tickhold/world/internal/rules/effects"
	"github.com/tickhold/tickhold/world/internal/rules/projectiles"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
)

// maxAffected is how many one cast reaches. The nearest to its centre come first.
const maxAffected = 32

// payload is what a cast will do, as its caster was when it finished.
type payload struct {
	skill  *content.Skill
	source effects.Source
	// from is where it was cast, and chosen whom it was cast on.
	from   geom.Point
	chosen entity.ID
	// These add to its damage or healing, and to each pulse of its buff.
	bonus, buffBonus int
}

func (r *Rules) payloadOf(e *entity.Entity, s *content.Skill, target *entity.Entity) payload {
	p := payload{
		skill: s, source: r.effects.SourceOf(e), from: e.Position, chosen: idOf(target),
		bonus: r.effects.Bonus(e, s.Bonus), buffBonus: r.effects.Bonus(e, s.Buff.Bonus),
	}
	switch damage := int(r.stats.Value(e, content.Damage)); {
	case s.Friendly():
	case e.Player != nil:
		p.bonus += max(damage, -r.z.World.Player.MinDamage) // it loses no more than a blow can
	default:
		p.bonus += damage
	}
	return p
}

func (r *Rules) launch(e *entity.Entity, c Cast, p payload, target *entity.Entity) {
	shot := projectiles.Shot{Skill: p.skill, Caster: e.ID, From: e.Position, Toward: c.Toward, Aimed: c.Aimed}
	if target != nil {
		shot.Toward, shot.Aimed = target.Position.Minus(e.Position), true
	}
	if shot.Toward == (geom.Point{}) { // they stand on one spot, so any way hits
		shot.Toward.X = 1
	}
	edition := r.z.World.Edition()
	shot.Hits = func(other *entity.Entity) bool { return r.isFoe(r.effects.Resolve(p.source), other, p.chosen) }
	shot.Land = func(at geom.Point, hit *entity.Entity) {
		landed, w := p, r.z.World
		landed.skill = w.Skill(w.CurrentName(content.SkillThing, p.skill.Kind, edition))
		if landed.skill != nil && !landed.skill.Friendly() { // or else a reload has come between
			r.land(landed, at, hit)
		}
	}
	r.combat.Fight(e)
	r.projectiles.Launch(shot)
}

// land has a skill affect its target, or all in its area. A projectile may have no target.
func (r *Rules) land(p payload, centre geom.Point, target *entity.Entity) {
	caster := r.effects.Resolve(p.source)
	for _, other := range r.affected(p, caster, centre, target) {
		if other := r.z.Entities.Get(other.ID); other != nil && other.Alive() { // a pet goes when its owner falls
			r.affect(p, caster, other, centre)
		}
	}
}

// affected returns all whom a skill reaches, for reading.
func (r *Rules) affected(p payload, caster *entity.Entity, centre geom.Point, target *entity.Entity) []*entity.Entity {
	s := p.skill
	switch {
	case s.Radius == 0 && target == nil:
		return nil
	case s.Radius == 0:
		return []*entity.Entity{target}
	case target != nil:
		centre = target.Position
	}
	all := r.z.Nearest(centre, s.Radius, func(other *entity.Entity) bool {
		suits := !s.Friendly() && r.isFoe(caster, other, p.chosen) ||
			s.Friendly() && (other == target || r.inGroup(caster, other))
		return suits && other.Alive() && centre.Within(s.Radius, other.Position) &&
			(!s.LineOfSight || r.z.Map.Grid.Clear(centre.Cell(), other.Position.Cell()))
	})
	return all[:min(len(all), maxAffected)]
}

func (r *Rules) affect(p payload, caster, target *entity.Entity, centre geom.Point) {
	z, s := r.z, p.skill
	if caster.Alive() && (!s.Friendly() || target.Fighting()) {
		r.combat.Fight(caster)
	}
	switch {
	case s.Friendly():
	case s.Immediate():
		r.hurt(p, caster, target)
	default:
		r.effects.Provoke(target, caster)
	}
	if target.Alive() {
		r.effects.AddBuff(target, s, z.Now.Add(s.Buff.Lasts), p.buffBonus, p.source)
		r.effects.Hold(target, saved.Stun, s.Stun)
		r.effects.Hold(target, saved.Root, s.Root)
		r.push(p, target, centre)
	}
	if s.Friendly() {
		r.effects.Heal(target, caster, s.Heals+p.bonus)
	}
	dispatch.Notify(z.Handlers, event.SkillHit{Caster: caster.ID, Target: target.ID, Skill: s.Kind})
}

// hurt raises no blow for a caster who has left, as the handlers of one count on its attacker.
func (r *Rules) hurt(p payload, caster, target *entity.Entity) {
	s := p.skill
	least, most := max(s.MinDamage+p.bonus, 0), max(s.MaxDamage+p.bonus, 0)
	if caster.Gone {
		r.combat.Damage(target, caster, combat.Taken(target, least+r.z.Random.IntN(most-least+1)), s.Kind)
	} else {
		r.combat.Land(caster, target, least, most, s.Kind)
	}
}

// push moves a target away from the centre of an area, or else from where the skill was cast. A pull ends there.
func (r *Rules) push(p payload, target *entity.Entity, centre geom.Point) {
	from := p.from
	if p.skill.Radius > 0 && centre != target.Position {
		from = centre
	}
	if away := target.Position.Minus(from); p.skill.Push > 0 {
		r.effects.Push(target, away, p.skill.Push)
	} else if p.skill.Push < 0 {
		r.effects.Push(target, from.Minus(target.Position), min(-p.skill.Push, away.Length()/proto.UnitsPerCell))
	}
}

// Mobs without factions can be set on each other, and so count as hostile. A skill takes them for friends, unless it
// is cast on one.

func isWild(e *entity.Entity) bool { return e.Mob != nil && e.Owner == 0 }

func (r *Rules) isFriend(caster, other *entity.Entity) bool {
	sideless := isWild(caster) && isWild(other) && (caster.Faction == nil || other.Faction == nil)
	return other.CanFight() && (sideless || !r.combat.Hostile(caster, other))
}

func (r *Rules) isFoe(caster, other *entity.Entity, chosen entity.ID) bool {
	return r.combat.MayAttack(caster, other) == zone.Accepted && (other.ID == chosen || !r.isFriend(caster, other))
}

// inGroup reports whether a friendly area takes another in: a party with its pets, or a mob's friends.
func (r *Rules) inGroup(caster, other *entity.Entity) bool {
	if isWild(caster) {
		return isWild(other) && r.isFriend(caster, other)
	}
	a, b := r.z.Master(caster), r.z.Master(other)
	return a == b || a.InPartyWith(b)
}
