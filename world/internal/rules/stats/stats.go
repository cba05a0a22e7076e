// Package stats is levels, experience and health, and the stats that follow from them and from what other features add.
package stats

import (
	"math"
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
)

const regenPeriod clock.Time = 2000 // between the pulses in which everyone regenerates

// Rules is the stats of one zone's entities.
type Rules struct {
	// Computing is where a feature adds to an entity's stats, which begin as those of its level or its kind.
	Computing zone.Event[*Totals]
	// Changed comes when any of an entity's stats has a new value.
	Changed, LevelGained zone.Event[*entity.Entity]

	z     *rules.Zone
	regen *entity.Timer
	// values has each entity's by [content.StatID], and then its level.
	values    *entity.Component[[]float64]
	modifiers *entity.Component[[]saved.Modifier]
	totals    Totals
}

// New adds stats to a zone.
func New(z *rules.Zone) *Rules {
	r := &Rules{
		z: z, values: entity.NewComponent[[]float64](z.Entities),
		modifiers: entity.NewComponent[[]saved.Modifier](z.Entities),
	}
	r.regen = entity.NewTimer(z.Entities, func(e *entity.Entity) { r.SetHealth(e, e.Health+e.Stats.Regen) })
	r.Computing.Subscribe(r.addModifiers)
	z.On.Reloading.Subscribe(r.renameModifiers)
	z.Views.Self.Subscribe(r.describe)
	return r
}

// Recompute works out the stats of a character or a mob again. Most callers want [Rules.Refresh].
func (r *Rules) Recompute(e *entity.Entity) {
	r.totals.begin(r.z.World, e)
	r.Computing.Publish(&r.totals)
	v := r.totals.finish()
	least := max(int(v[content.MinDamage]+v[content.Damage]), 0)
	e.Stats = content.Stats{
		Health: int(v[content.Health]), Regen: int(v[content.Regen]), Reach: v[content.Reach], Speed: v[content.Speed],
		MinDamage: least, MaxDamage: max(int(v[content.MaxDamage]+v[content.Damage]), least),
		Cooldown: time.Duration(math.Round(v[content.Cooldown] * float64(time.Second))),
	}
	e.DamageTaken = v[content.DamageTaken]
	if kept := r.values.Of(e); !slices.Equal(*kept, v) {
		*kept = slices.Clone(v)
		r.Changed.Publish(e)
	}
}

// Refresh works out e's stats again, and has its health, its course and its client follow them.
func (r *Rules) Refresh(e *entity.Entity) {
	speed := e.Stats.Speed
	r.Recompute(e)
	r.z.SelfChanged(e)
	r.SetHealth(e, e.Health)
	if e.Stats.Speed != speed {
		r.z.Movement.SpeedChanged(e)
	}
}

// Value returns one stat of a character or a mob.
func (r *Rules) Value(e *entity.Entity, id content.StatID) float64 {
	if values := *r.values.Of(e); int(id) < len(values)-1 {
		return values[id]
	}
	return 0 // a reload has added the stat, and has yet to come to e
}

// Meets returns the first requirement that e lacks, as a refusal.
func (r *Rules) Meets(e *entity.Entity, requires *content.Requirements) zone.Refusal {
	has := func(class string) bool { return e.Player != nil && slices.Contains(e.Player.Classes, class) }
	switch {
	case len(requires.Classes) > 0 && !slices.ContainsFunc(requires.Classes, has):
		return zone.Refuse(proto.Reason_WRONG_CLASS)
	case e.Level < requires.Level:
		return zone.Refuse(proto.Reason_LEVEL_TOO_LOW)
	}
	for kind, least := range requires.Stats {
		if id, _ := r.z.World.Stats.Find(kind); r.Value(e, id) < least {
			return zone.Refuse(proto.Reason_STAT_TOO_LOW)
		}
	}
	return zone.Accepted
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
		r.Refresh(e)
		if e.Alive() {
			r.SetHealth(e, e.Stats.Health)
		}
		r.LevelGained.Publish(e)
		dispatch.Notify(r.z.Handlers, event.Level{ID: e.ID, Level: e.Level})
	}
	r.z.Saves.ThisStep(e)
}

func (r *Rules) describe(m view.SelfMessage) {
	e, player := m.Entity, &r.z.World.Player
	m.Self.Experience, m.Self.Speed = uint64(e.Player.Experience), uint32(geom.Units(e.Stats.Speed))
	if e.Level < player.MaxLevel {
		m.Self.NextLevel = uint64(player.ExperienceFor(e.Level + 1))
	}
	if e.Stats.Reach != player.Reach {
		m.Self.Reach = uint32(geom.Units(e.Stats.Reach))
	}
	if e.Stats.Cooldown != player.Cooldown {
		m.Self.CooldownMs = uint32(max(e.Stats.Cooldown.Milliseconds(), 1))
	}
}
