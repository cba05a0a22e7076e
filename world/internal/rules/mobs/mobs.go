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
	"github.com/tickhold/tickhold/world/internal/rules/threat"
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
	// owned stands for that of a pet.
	owned    = -2
	bodyLies = 2 * time.Second
)

// Rules is the mobs of one zone.
type Rules struct {
	// PetThinks comes when a pet is due to act, and no handler has thought for it. PetLost comes when it finds no way.
	PetThinks, PetLost zone.Event[*entity.Entity]

	z      *rules.Zone
	stats  *stats.Rules
	combat *combat.Rules
	threat *threat.Rules
	minds  *entity.Component[mind]
	// think is when each mob next acts. An idle one with no character nearby has no timer.
	think    *entity.Timer
	summoned int
}

type mind struct {
	spawn    int // the index of its area, summoned or owned
	home     nav.Cell
	mode     mode
	strollAt clock.Time
	// unreachable is those that it has found no way to since it last stood by a target.
	unreachable []entity.ID
}

// New adds mobs to a zone.
func New(z *rules.Zone, stats *stats.Rules, combat *combat.Rules, threat *threat.Rules) *Rules {
	r := &Rules{z: z, stats: stats, combat: combat, threat: threat, minds: entity.NewComponent[mind](z.Entities)}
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
		Name: kind.Name, Kind: proto.Kind_MOB, Mob: kind, Level: kind.Level, Facing: r.z.Random.IntN(8),
		Appearance: entity.Appearance{Faction: r.z.World.Factions[kind.Faction]},
	}, at)
	r.stats.Recompute(e)
	e.Health = e.Stats.Health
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

// AddPet makes a mob that belongs to a character. It does not respawn, and [Rules.PetThinks] decides for it.
func (r *Rules) AddPet(kind *content.Mob, owner *entity.Entity, at geom.Point) *entity.Entity {
	e := r.add(kind, owned, at.Cell(), at)
	e.Owner, e.Faction = owner.ID, nil
	r.think.Set(e, r.z.Now+chasePause)
	return e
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
	if spawn := r.minds.Of(e).spawn; spawn >= 0 {
		r.z.Timers.Set(&schedule.Timer{Fire: r.spawn, Subject: uint64(spawn)}, r.z.Now.Add(e.Mob.Respawn))
	}
}

func (r *Rules) reload(reload zone.EntityReload) {
	z, e, was := r.z, reload.Entity, reload.Entity.Mob
	if was == nil || !e.Alive() || e.Owner != 0 {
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
		share, speed := float64(e.Health)/float64(e.Stats.Health), e.Stats.Speed
		r.followFaction(e, is, reload.From)
		e.Mob, e.Level = is, is.Level
		r.stats.Recompute(e)
		if e.Stats.Speed != speed {
			z.Movement.Halt(e)
		}
		r.stats.SetHealth(e, max(int(share*float64(e.Stats.Health)+0.5), 1))
	}
}

// followFaction gives a mob the faction that its kind has in a new world, unless a handler has given it another.
func (r *Rules) followFaction(e *entity.Entity, is *content.Mob, from *content.World) {
	kind, appearance := is.Faction, e.Appearance
	if e.Faction != nil && e.Faction.Kind != e.Mob.Faction {
		kind = r.z.World.CurrentName(content.FactionThing, e.Faction.Kind, from.Edition())
	}
	appearance.Faction = r.z.World.Factions[kind]
	r.z.SetAppearance(e, appearance)
}
