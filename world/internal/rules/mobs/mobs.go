// Package mobs spawns a zone's mobs, and thinks for them.
package mobs

import (
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/combat"
	"github.com/tickhold/tickhold/world/internal/rules/stats"
	"github.com/tickhold/tickhold/world/internal/schedule"
	"github.com/tickhold/tickhold/world/internal/undo"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/saved"
)

const (
	// maxSummoned is how many of a zone's mobs may be ones that a handler or an operator has made.
	maxSummoned = 1000
	// summoned stands for the spawn area of such a mob.
	summoned = -1
	bodyLies = 2 * time.Second
)

// Rules is the mobs of one zone.
type Rules struct {
	z      *rules.Zone
	stats  *stats.Rules
	combat *combat.Rules
	minds  *entity.Component[mind]
	// think is when each mob next acts. An idle one with no character nearby has no timer.
	think    *entity.Timer
	summoned int
}

type mind struct {
	spawn    int // the index of its area, or summoned
	home     nav.Cell
	mode     mode
	strollAt clock.Time
}

// New adds mobs to a zone.
func New(z *rules.Zone, stats *stats.Rules, combat *combat.Rules) *Rules {
	r := &Rules{z: z, stats: stats, combat: combat, minds: entity.NewComponent[mind](z.Entities)}
	r.think = entity.NewTimer(z.Entities, r.act)
	z.On.Started.Subscribe(r.populate)
	z.On.EnteredBucket.Subscribe(r.wakeAround)
	z.On.EntityReloaded.Subscribe(r.reload)
	z.Movement.Paths.MobFoundNone.Subscribe(r.loseWay)
	combat.Attacked.Subscribe(r.provoke)
	combat.Dying.Subscribe(r.die)
	return r
}

func (r *Rules) populate(struct{}) {
	for i, area := range r.z.Map.Spawns {
		for range area.Count {
			r.spawn(uint64(i))
		}
	}
}

func (r *Rules) spawn(index uint64) {
	area := &r.z.Map.Spawns[index]
	home := area.Cells.At(r.z.Random.IntN(area.Cells.Len()))
	r.add(area.Kind, int(index), home, geom.Centre(home))
}

func (r *Rules) add(kind *content.Mob, spawn int, home nav.Cell, at geom.Point) *entity.Entity {
	e := r.z.Add(&entity.Entity{
		Name: kind.Name, Kind: proto.Kind_MOB, Mob: kind, Stats: kind.Stats, Health: kind.Health, Level: kind.Level,
		Facing: r.z.Random.IntN(8),
	}, at)
	m := r.minds.Of(e)
	m.spawn, m.home = spawn, home
	r.count(m, 1)
	return e
}

func (r *Rules) remove(e *entity.Entity) {
	r.z.Remove(e)
	r.count(r.minds.Of(e), -1)
}

func (r *Rules) count(m *mind, change int) {
	if m.spawn == summoned {
		undo.Save(r.z.Undo, &r.summoned)
		r.summoned += change
	}
}

// Room returns how many more mobs may be summoned.
func (r *Rules) Room() int { return maxSummoned - r.summoned }

// Summon makes a mob that does not respawn. There must be room for it.
func (r *Rules) Summon(kind *content.Mob, at nav.Cell) *entity.Entity {
	return r.add(kind, summoned, at, geom.Centre(at))
}

// Dismiss takes a living mob away, with no loot. One from a spawn area respawns.
func (r *Rules) Dismiss(e *entity.Entity) {
	r.planRespawn(e)
	r.remove(e)
}

func (r *Rules) die(dying combat.Dying) {
	e := dying.Entity
	if e.Mob == nil {
		return
	}
	r.combat.SetLife(e, saved.Dead)
	r.stats.SetHealth(e, 0)
	r.think.Set(e, r.z.Now.Add(min(bodyLies, e.Mob.Respawn)))
	r.planRespawn(e)
}

func (r *Rules) planRespawn(e *entity.Entity) {
	if spawn := r.minds.Of(e).spawn; spawn != summoned {
		r.z.Timers.Set(&schedule.Timer{Fire: r.spawn, Subject: uint64(spawn)}, r.z.Now.Add(e.Mob.Respawn))
	}
}

func (r *Rules) reload(reload zone.EntityReload) {
	z, e, was := r.z, reload.Entity, reload.Entity.Mob
	if was == nil || !e.Alive() {
		return
	}
	is := z.World.Mobs[z.World.CurrentName(content.MobThing, was.Kind, reload.From.Edition())]
	switch {
	case is == was:
	case is == nil: // it was summoned, as the spawn areas are the same
		r.remove(e)
	case is.Name != was.Name || is.Look != was.Look: // clients are told those once
		r.remove(e)
		r.add(is, r.minds.Of(e).spawn, r.minds.Of(e).home, e.Position)
	default:
		if is.Speed != was.Speed {
			z.Movement.Halt(e)
		}
		share := float64(e.Health) / float64(e.Stats.Health)
		e.Mob, e.Level = is, is.Level
		r.stats.Recompute(e)
		r.stats.SetHealth(e, max(int(share*float64(e.Stats.Health)+0.5), 1))
	}
}
