// Package effects is what skills and handlers do to a target, other than damage: healing, buffs, stuns, roots and
// pushes.
package effects

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/formula"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/combat"
	"github.com/tickhold/tickhold/world/internal/rules/stats"
	"github.com/tickhold/tickhold/world/internal/zone"
)

// Rules is the effects in one zone.
type Rules struct {
	// Changed comes when a buff or a hold has begun or ended.
	Changed zone.Event[*entity.Entity]

	z      *rules.Zone
	stats  *stats.Rules
	combat *combat.Rules
	// buffs has the buffs and holds on each entity, with the next that is due first. No two are the same.
	buffs *entity.Component[[]Buff]
	timer *entity.Timer
}

// New adds effects to a zone.
func New(z *rules.Zone, stats *stats.Rules, combat *combat.Rules) *Rules {
	r := &Rules{z: z, stats: stats, combat: combat, buffs: entity.NewComponent[[]Buff](z.Entities)}
	r.timer = entity.NewTimer(z.Entities, r.pulse)
	stats.Computing.Subscribe(r.addBuffed)
	z.On.LifeChanged.Subscribe(func(e *entity.Entity) { r.remove(e, func(Buff) bool { return true }) })
	z.On.Loading.Subscribe(func(e *entity.Entity) { r.Restore(e, e.Player.Buffs) })
	z.On.Saving.Subscribe(func(e *entity.Entity) { e.Player.Buffs = r.Saved(e) })
	z.On.Reloading.Subscribe(r.renameBuffs)
	return r
}

// Bonus works out a formula, which may be nil, from the stats of a caster.
func (r *Rules) Bonus(caster *entity.Entity, bonus formula.Formula) int {
	if bonus == nil {
		return 0
	}
	var variables []float64
	for id := range r.z.World.Stats.All {
		variables = append(variables, r.stats.Value(caster, content.StatID(id)))
	}
	amount := bonus(append(variables, float64(caster.Level)))
	if !(amount > -combat.MaxDamage) { // or it has overflowed, and is not a number
		return -combat.MaxDamage
	}
	return int(min(amount, combat.MaxDamage))
}

// Heal heals, in sight of all. The healer may be nil.
func (r *Rules) Heal(target, healer *entity.Entity, amount int) {
	amount = min(amount, target.Stats.Health-target.Health)
	if amount <= 0 {
		return
	}
	r.stats.SetHealth(target, target.Health+amount)
	heal := &proto.Heal{Target: uint64(target.ID), Amount: uint32(amount)}
	if healer != nil && healer.Alive() {
		heal.Healer = uint64(healer.ID)
		r.combat.Healed.Publish(combat.Healing{Healer: healer, Target: target, Amount: amount})
	}
	r.z.Views.ShowAction(entity.ID(heal.Healer), target, &proto.Event{What: &proto.Event_Heal{Heal: heal}})
}

// Provoke starts a fight over harm that deals no damage. The attacker may be nil.
func (r *Rules) Provoke(target, attacker *entity.Entity) {
	if attacker == nil || attacker == target {
		return
	}
	r.combat.Fight(target)
	if attacker.Alive() {
		r.combat.Fight(attacker)
		r.combat.Attacked.Publish(combat.Attack{Attacker: attacker, Target: target})
	}
}
