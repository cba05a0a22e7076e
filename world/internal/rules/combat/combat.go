// Package combat is targets, blows and damage.
package combat

import (
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/stats"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	// MaxDamage is the most that one blow deals.
	MaxDamage = 1_000_000_000
	// fightLasts is how long after a blow both sides count as fighting.
	fightLasts = 5 * time.Second
)

// Rules is the fights of one zone.
type Rules struct {
	// Dying comes when an entity would lose the last of its health. Its subscribers decide what becomes of it.
	Dying zone.Event[Dying]
	// Striking comes when an entity is about to land a plain blow.
	Striking zone.Event[*entity.Entity]
	// Damaged comes just before an entity loses health, and Healed when another has given it some.
	Damaged zone.Event[Damage]
	Healed  zone.Event[Healing]
	// Attacked comes when an entity has survived another's attack.
	Attacked zone.Event[Attack]
	// Killed comes when damage has killed an entity. There may be no attacker.
	Killed zone.Event[Attack]

	z     *rules.Zone
	stats *stats.Rules
	calm  *entity.Timer
}

// Dying is an entity, and the name of whoever struck the blow, if anyone did.
type Dying struct {
	Entity *entity.Entity
	Killer string
}

// Attack is two entities.
type Attack struct{ Attacker, Target *entity.Entity }

// Damage is health that a target loses. There may be no attacker.
type Damage struct {
	Attack
	Amount int
}

// Healing is health that one entity has given to another.
type Healing struct {
	Healer, Target *entity.Entity
	Amount         int
}

// New adds combat to a zone.
func New(z *rules.Zone, stats *stats.Rules) *Rules {
	r := &Rules{z: z, stats: stats}
	r.calm = entity.NewTimer(z.Entities, func(e *entity.Entity) {
		e.CalmAt = 0
		z.StatusChanged(e)
	})
	command.Handle(z.Commands, r.chooseTarget, command.WhileAlive|command.NoHandlers|command.Passive)
	z.Commands.HandleFrequent(zoneio.Attack, func(e *entity.Entity, c *zoneio.Command) zone.Refusal {
		return r.Strike(e, c.Target)
	}, command.WhileAlive)
	z.On.Leaving.Subscribe(r.disengage)
	return r
}

// Strike lands one blow. The target is looked up now, and not when the command arrived, so a blow at something that
// died earlier in this tick is refused.
func (r *Rules) Strike(attacker *entity.Entity, id entity.ID) zone.Refusal {
	z, target := r.z, r.z.Seen(attacker, id)
	switch {
	case target == nil || !target.Alive():
		return zone.Refuse(proto.Reason_TARGET_GONE)
	case !r.Hostile(attacker, target):
		return zone.Refuse(proto.Reason_NOT_HOSTILE)
	case attacker.Stunned:
		return zone.Refuse(proto.Reason_STUNNED)
	case target.Immune:
		return zone.Refuse(proto.Reason_IMMUNE)
	case z.Now < attacker.NextBlow:
		return z.RefuseUntil(proto.Reason_COOLDOWN, attacker.NextBlow)
	case !r.Reaches(attacker, target):
		return zone.Refuse(proto.Reason_OUT_OF_RANGE)
	}
	attacker.NextBlow = z.Now.Add(attacker.Stats.Cooldown)
	r.Striking.Publish(attacker)
	r.SetTarget(attacker, target)
	z.Movement.Face(attacker, target.Position.Minus(attacker.Position))
	r.Fight(attacker)
	r.Land(attacker, target, attacker.Stats.MinDamage, attacker.Stats.MaxDamage, "")
	return zone.Accepted
}

// Land rolls the damage of a blow or a skill, and deals it.
func (r *Rules) Land(attacker, target *entity.Entity, least, most int, skill string) {
	blow := event.Blow{Attacker: attacker.ID, Target: target.ID, Damage: least + r.z.Random.IntN(most-least+1)}
	blow, _ = dispatch.Consult(r.z.Handlers, blow)
	r.Damage(target, attacker, Taken(target, max(blow.Damage, 0)), skill)
}

// Taken returns what e's stats make of some damage.
func Taken(e *entity.Entity, damage int) int {
	return int(min(float64(damage)*e.DamageTaken, MaxDamage))
}

// Reaches reports whether a target is near enough for a blow.
func (r *Rules) Reaches(attacker, target *entity.Entity) bool {
	return r.z.Within(attacker.Stats.Reach, attacker, target)
}

// Fight has e count as fighting for the next few seconds.
func (r *Rules) Fight(e *entity.Entity) { r.FightUntil(e, r.z.Now.Add(fightLasts)) }

// FightUntil has e count as fighting until a time.
func (r *Rules) FightUntil(e *entity.Entity, calmAt clock.Time) {
	if !e.Fighting() {
		r.z.StatusChanged(e)
	}
	e.CalmAt = calmAt
	r.calm.Set(e, calmAt)
}

// Damage hurts a target. There may be no attacker, and no skill. The caller has asked [Rules.MayAttack], but for a
// buff, which goes on hurting anyone except a mob on its way home.
// An attacker that is dead, or stands in for one who has left, earns credit and provokes nobody.
func (r *Rules) Damage(target, attacker *entity.Entity, amount int, skill string) {
	if target.Immune && target.Mob != nil && skill != "" {
		return
	}
	r.Damaged.Publish(Damage{Attack{attacker, target}, min(amount, target.Health)})
	before, killer := target.Health, ""
	told := event.Damage{Target: target.ID, Kind: target.ContentKind()}
	if attacker != nil {
		told.Attacker, killer = attacker.ID, attacker.Name
	}
	if amount < before {
		r.stats.SetHealth(target, before-amount)
	} else {
		r.Kill(target, killer)
	}
	told.Damage = before - target.Health
	r.z.Views.ShowHit(told.Attacker, target, told.Damage, skill)
	dispatch.Notify(r.z.Handlers, told)
	if target.Alive() {
		r.Fight(target)
	} else {
		dispatch.Notify(r.z.Handlers, event.Kill(told))
	}
	switch {
	case !target.Alive():
		r.Killed.Publish(Attack{attacker, target})
	case attacker != nil && attacker != target && attacker.Alive():
		r.Attacked.Publish(Attack{attacker, target})
	}
}

// Kill takes the last of e's health, unless a handler has another fate for it.
func (r *Rules) Kill(e *entity.Entity, killer string) { r.Dying.Publish(Dying{e, killer}) }

// SetLife has an entity die, become a ghost or come back to life, and ends what it was doing.
func (r *Rules) SetLife(e *entity.Entity, life saved.Life) {
	r.z.Movement.Halt(e)
	r.disengage(e)
	r.calm.Cancel(e)
	e.CalmAt, e.Life = 0, life
	r.z.On.LifeChanged.Publish(e)
	r.z.StatusChanged(e)
	if e.Player != nil {
		r.stats.Recompute(e)
		r.z.Saves.ThisStep(e)
	}
}
