package skills

import (
	"cmp"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules/activity"
	"github.com/tickhold/tickhold/world/internal/zone"
)

// Cast is one use of a skill.
type Cast struct {
	Skill *content.Skill
	// Target is 0 for the caster's own, or for a friendly skill the caster.
	Target entity.ID
	// Toward, if set, is a vector that a projectile is sent along instead. Aimed says that it ends at a place.
	Toward geom.Point
	Aimed  bool
	// Free lets the caster neither know the skill nor pay for it.
	Free bool

	seq uint32
}

func (r *Rules) handleCast(by command.Request, c *proto.Command_Cast) zone.Refusal {
	s, toward := r.z.World.Skill(c.Cast.Skill), geom.Point{X: c.Cast.DirectionX, Y: c.Cast.DirectionY}
	if s == nil {
		return zone.Refuse(proto.Reason_UNKNOWN_SKILL)
	}
	return r.Cast(by.Actor, Cast{Skill: s, Target: entity.ID(c.Cast.Target), Toward: toward, seq: by.Seq})
}

// Cast has a living character or mob use a skill, or begin to. One that takes time is checked again at its end, and
// only then paid for. A refusal costs nothing.
func (r *Rules) Cast(e *entity.Entity, c Cast) zone.Refusal {
	z, s := r.z, c.Skill
	begun := activity.Activity{Sort: proto.Activity_CASTING, Kind: s.Kind, Lasts: s.CastTime, Steady: s.Steady, Seq: c.seq}
	if s.CastTime > 0 {
		if now, busy := r.activity.Of(e); busy && now.Sort == begun.Sort && now.Kind == begun.Kind {
			return z.RefuseUntil(proto.Reason_COOLDOWN, r.casters.Of(e).castEnds) // a second press does not start it again
		}
		target, refused := r.check(e, c)
		if refused != zone.Accepted {
			return refused
		}
		z.Movement.Halt(e)
		r.face(e, c, target)
		c.Target, begun.Target = idOf(target), idOf(target)
		r.casters.Of(e).castEnds = z.Now.Add(s.CastTime)
	}
	begun.Finish = func(e *entity.Entity) zone.Refusal { return r.finish(e, c) }
	refused := r.activity.Begin(e, begun)
	if refused == zone.Accepted && e.Immune && e.Player != nil {
		z.On.Acted.Publish(e) // for a handler's cast, as for a command
	}
	return refused
}

func idOf(e *entity.Entity) entity.ID {
	if e == nil {
		return 0
	}
	return e.ID
}

// check returns whom a cast centres on, which is nil for one in a direction, or why it cannot be made now.
func (r *Rules) check(e *entity.Entity, c Cast) (target *entity.Entity, refused zone.Refusal) {
	if refused = r.checkCaster(e, c); refused != zone.Accepted {
		return nil, refused
	}
	if c.Toward == (geom.Point{}) {
		target, refused = r.targetOf(e, c.Skill, c.Target)
	} else if !c.Skill.Flies() || c.Target != 0 {
		refused = zone.Refuse(proto.Reason_INVALID)
	}
	if refused == zone.Accepted && !c.Free {
		refused = r.checkCosts(e, c.Skill)
	}
	if refused != zone.Accepted {
		return nil, refused
	}
	asked := event.BeforeCast{ID: e.ID, Skill: c.Skill.Kind, Target: idOf(target)}
	if _, cancelled := dispatch.Consult(r.z.Handlers, asked); cancelled {
		return nil, zone.Refuse(proto.Reason_CANCELLED)
	}
	return target, zone.Accepted
}

func (r *Rules) checkCaster(e *entity.Entity, c Cast) zone.Refusal {
	switch {
	case e.Stunned:
		return zone.Refuse(proto.Reason_STUNNED)
	case e.Mob != nil && e.Immune: // nobody could strike back
		return zone.Refuse(proto.Reason_IMMUNE)
	case c.Skill.Flies() && r.projectiles.Full(e.ID):
		return zone.Refuse(proto.Reason_BUSY)
	case e.Player != nil && !c.Free:
		return r.Knows(e, c.Skill)
	}
	return zone.Accepted
}

// targetOf returns whom a skill centres on.
func (r *Rules) targetOf(e *entity.Entity, s *content.Skill, id entity.ID) (*entity.Entity, zone.Refusal) {
	target := r.z.Entities.Get(cmp.Or(id, e.Target))
	friendly := target != nil && target.Alive() && r.isFriend(e, target)
	switch {
	case s.Range == 0, id == 0 && s.Friendly() && !friendly:
		return e, zone.Accepted
	case target == nil || !target.Alive() && target.CanFight() || !r.z.Sees(e.Body, target.Body):
		return nil, zone.Refuse(proto.Reason_TARGET_GONE)
	case s.Friendly() && !friendly:
		return nil, zone.Refuse(proto.Reason_NOT_FRIENDLY)
	case !s.Friendly() && r.combat.MayAttack(e, target) != zone.Accepted:
		return nil, r.combat.MayAttack(e, target)
	case !e.Position.Within(s.Range, target.Position):
		return nil, zone.Refuse(proto.Reason_OUT_OF_RANGE)
	case s.LineOfSight && !r.z.Within(s.Range, e, target):
		return nil, zone.Refuse(proto.Reason_NO_LINE_OF_SIGHT)
	}
	return target, zone.Accepted
}

func (r *Rules) face(e *entity.Entity, c Cast, target *entity.Entity) {
	if target != nil {
		c.Toward = target.Position.Minus(e.Position)
	}
	r.z.Movement.Face(e, c.Toward)
}

// finish pays for a cast, and has it land or fly.
func (r *Rules) finish(e *entity.Entity, c Cast) zone.Refusal {
	z, s := r.z, c.Skill
	target, refused := r.check(e, c)
	if refused == zone.Accepted && !c.Free {
		refused = r.pay(e, s)
	}
	if refused != zone.Accepted {
		return refused
	}
	r.face(e, c, target)
	told := &proto.Cast{Skill: s.Kind, Target: uint64(idOf(target)), Caster: uint64(e.ID)}
	z.Views.ShowAction(e.ID, cmp.Or(target, e), &proto.Event{What: &proto.Event_Cast{Cast: told}})
	if load := r.payloadOf(e, s, target); s.Flies() {
		r.launch(e, c, load, target)
	} else {
		r.land(load, target.Position, target)
	}
	dispatch.Notify(z.Handlers, event.Cast{ID: e.ID, Skill: s.Kind, Target: idOf(target)})
	return zone.Accepted
}
