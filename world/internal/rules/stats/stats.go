// Package stats is levels, experience and health, and the stats that follow from them.
package stats

import (
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/internal/zone"
)

const regenPeriod clock.Time = 2000 // between the pulses in which everyone regenerates

// Rules is the stats of one zone's entities.
type Rules struct {
	// Computing is where a feature adds to an entity's stats, which begin as those of its level or its kind.
	Computing   zone.Event[*entity.Entity]
	LevelGained zone.Event[*entity.Entity]

	z     *rules.Zone
	regen *entity.Timer
}

// New adds stats to a zone.
func New(z *rules.Zone) *Rules {
	r := &Rules{z: z}
	r.regen = entity.NewTimer(z.Entities, func(e *entity.Entity) { r.SetHealth(e, e.Health+e.Stats.Regen) })
	z.Views.Self.Subscribe(r.describe)
	return r
}

// Recompute works out the stats of a character or a mob again.
func (r *Rules) Recompute(e *entity.Entity) {
	e.DamageTaken = 1
	if e.Mob != nil {
		e.Stats = e.Mob.Stats
	} else {
		player, gained := &r.z.World.Player, e.Level-1
		e.Stats = player.Stats
		e.Stats.Health += gained * player.HealthPerLevel
		e.Stats.MinDamage += gained * player.DamagePerLevel
		e.Stats.MaxDamage += gained * player.DamagePerLevel
	}
	r.Computing.Publish(e)
}

// SetHealth sets e's health, up to its most. It also starts or stops regeneration, which runs only for the wounded.
func (r *Rules) SetHealth(e *entity.Entity, health int) {
	e.Health = min(health, e.Stats.Health)
	r.z.StatusChanged(e)
	switch {
	case !e.Alive() || e.Health == e.Stats.Health || e.Stats.Regen == 0:
		r.regen.Cancel(e)
	case !r.regen.IsSet(e):
		r.regen.Set(e, (r.z.Now/regenPeriod+1)*regenPeriod)
	}
}

// Reward gives a character experience. A new level heals it.
func (r *Rules) Reward(e *entity.Entity, experience int) {
	player := &r.z.World.Player
	e.Player.Experience += int64(experience)
	for e.Level < player.MaxLevel && e.Player.Experience >= player.ExperienceFor(e.Level+1) {
		e.Level++
		r.Recompute(e)
		r.z.StatusChanged(e)
		if e.Alive() {
			r.SetHealth(e, e.Stats.Health)
		}
		r.LevelGained.Publish(e)
	}
	r.z.Saves.ThisStep(e)
}

func (r *Rules) describe(m view.SelfMessage) {
	e, player := m.Entity, &r.z.World.Player
	m.Self.Experience, m.Self.Speed = uint64(e.Player.Experience), uint32(geom.Units(e.Stats.Speed))
	if e.Level < player.MaxLevel {
		m.Self.NextLevel = uint64(player.ExperienceFor(e.Level + 1))
	}
	if e.Stats.Reach > player.Reach {
		m.Self.Reach = uint32(geom.Units(e.Stats.Reach))
	}
}
