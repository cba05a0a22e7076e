// Package skills is casting, with its mana and cooldowns, the buffs that it leaves, and the quickbar.
package skills

import (
	"cmp"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/activity"
	"github.com/tickhold/tickhold/world/internal/rules/combat"
	"github.com/tickhold/tickhold/world/internal/rules/stats"
	"github.com/tickhold/tickhold/world/internal/rules/traits"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
)

// maxAffected is how many one cast reaches. The nearest to its target come first.
const maxAffected = 32

// Rules is the skills in one zone.
type Rules struct {
	z      *rules.Zone
	stats  *stats.Rules
	combat *combat.Rules
	// buffs has those on each entity, with the next that is due first. It has at most one of each skill.
	buffs             *entity.Component[[]buff]
	buffTimer         *entity.Timer
	skillbook, vigour view.Section
}

// New adds skills to a zone.
func New(z *rules.Zone, stats *stats.Rules, combat *combat.Rules, _ *activity.Rules, _ *traits.Rules) *Rules {
	r := &Rules{z: z, stats: stats, combat: combat, buffs: entity.NewComponent[[]buff](z.Entities)}
	r.buffTimer = entity.NewTimer(z.Entities, r.pulse)
	r.skillbook, r.vigour = z.Views.NewSection(r.writeSkillbook), z.Views.NewSection(r.writeVigour)
	command.Handle(z.Commands, r.cast, command.WhileAlive)
	command.Handle(z.Commands, r.assign, command.Always|command.NoHandlers)
	stats.Computing.Subscribe(r.addBuffed)
	stats.LevelGained.Subscribe(r.vigourChanged)
	z.On.LifeChanged.Subscribe(r.endBuffs)
	z.On.Loading.Subscribe(r.load)
	z.On.Saving.Subscribe(func(e *entity.Entity) { e.Player.Buffs = r.spellsOn(e) })
	z.On.ClientAttached.Subscribe(r.resend)
	z.On.Reloading.Subscribe(r.renameBuffs)
	z.On.EntityReloaded.Subscribe(r.reload)
	return r
}

func (r *Rules) load(e *entity.Entity) {
	r.shortenWaits(e)
	for _, spell := range e.Player.Buffs {
		r.addBuff(e, spell, 0)
	}
}

func (r *Rules) reload(reload zone.EntityReload) {
	e := reload.Entity
	if e.Player == nil {
		return
	}
	r.shortenWaits(e)
	r.resend(e)
	if len(reload.From.Skills) > 0 {
		r.skillbook.Resend(e) // even an empty one
	}
}

// cast uses a skill. A refusal costs nothing.
func (r *Rules) cast(by command.Request, c *proto.Command_Cast) zone.Refusal {
	z, e, s := r.z, by.Actor, r.z.World.Skill(c.Cast.Skill)
	if s == nil || e.Level < s.Level {
		return zone.Refuse(proto.Reason_UNKNOWN_SKILL)
	}
	target, refused := r.targetOf(e, s, entity.ID(c.Cast.Target))
	if refused == zone.Accepted {
		refused = r.pay(e, s)
	}
	if refused != zone.Accepted {
		return refused
	}
	z.Movement.Face(e, target.Position.Minus(e.Position))
	cast := &proto.Cast{Skill: s.Kind, Target: uint64(target.ID), Caster: uint64(e.ID)}
	z.Views.ShowAction(e.ID, target, &proto.Event{What: &proto.Event_Cast{Cast: cast}})
	for _, other := range r.affected(e, s, target) {
		r.affect(other, e, s)
	}
	dispatch.Notify(z.Handlers, event.Cast{ID: e.ID, Skill: s.Kind, Target: target.ID})
	return zone.Accepted
}

// targetOf returns whom a skill centres on.
func (r *Rules) targetOf(e *entity.Entity, s *content.Skill, id entity.ID) (*entity.Entity, zone.Refusal) {
	target := r.z.Entities.Get(cmp.Or(id, e.Target))
	friendly := target != nil && target.Player != nil && target.Alive() && !r.combat.Hostile(e, target)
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

// affected returns all whom a skill reaches. Of friends, an area takes in only the caster's party.
func (r *Rules) affected(e *entity.Entity, s *content.Skill, target *entity.Entity) []*entity.Entity {
	if s.Radius == 0 {
		return []*entity.Entity{target}
	}
	all := r.z.Nearest(target.Position, s.Radius, func(other *entity.Entity) bool {
		suits := r.combat.MayAttack(e, other) == zone.Accepted
		if s.Friendly() {
			suits = other == target || other == e || e.InPartyWith(other)
		}
		return suits && other.Alive() && (!s.LineOfSight || r.z.Within(s.Radius, target, other))
	})
	return all[:min(len(all), maxAffected)]
}

func (r *Rules) affect(target, caster *entity.Entity, s *content.Skill) {
	if !s.Friendly() || target.Fighting() {
		r.combat.Fight(caster)
	}
	if s.MaxDamage > 0 {
		bonus := caster.Stats.MinDamage - r.z.World.Player.MinDamage // from its level, what it wears and its buffs
		r.combat.Land(caster, target, max(s.MinDamage+bonus, 0), max(s.MaxDamage+bonus, 0), s.Kind)
	} else if !s.Friendly() {
		r.combat.Fight(target)
		r.combat.Attacked.Publish(combat.Attack{Attacker: caster, Target: target})
	}
	if s.Buff.Lasts > 0 && target.Alive() {
		r.addBuff(target, saved.Spell{Skill: s.Kind, Until: r.z.Now.Add(s.Buff.Lasts)}, caster.ID)
	}
	r.heal(target, caster.ID, s.Heals)
}

// heal heals, in sight of all.
func (r *Rules) heal(target *entity.Entity, healer entity.ID, amount int) {
	amount = min(amount, target.Stats.Health-target.Health)
	if amount > 0 {
		r.stats.SetHealth(target, target.Health+amount)
		if by := r.z.Entities.Get(healer); by != nil {
			r.combat.Healed.Publish(combat.Healing{Healer: by, Target: target, Amount: amount})
		}
		heal := &proto.Heal{Healer: uint64(healer), Target: uint64(target.ID), Amount: uint32(amount)}
		r.z.Views.ShowAction(healer, target, &proto.Event{What: &proto.Event_Heal{Heal: heal}})
	}
}
