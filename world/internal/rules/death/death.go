// Package death takes a character from its death, as a ghost or not, back to life.
package death

import (
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/combat"
	"github.com/tickhold/tickhold/world/internal/rules/corpses"
	"github.com/tickhold/tickhold/world/internal/rules/stats"
	"github.com/tickhold/tickhold/world/internal/rules/travel"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Rules is the dead of one zone.
type Rules struct {
	// Resurrected comes as soon as a character is alive again.
	Resurrected zone.Event[event.AfterResurrection]

	z       *rules.Zone
	stats   *stats.Rules
	combat  *combat.Rules
	travel  *travel.Rules
	corpses *corpses.Rules
	// timer is when a character that is not alive is next released, brought back or rescued.
	timer    *entity.Timer
	revivals *entity.Component[revival]
	throttle throttle
}

// New adds death to a zone.
func New(
	z *rules.Zone, stats *stats.Rules, combat *combat.Rules, travel *travel.Rules, corpses *corpses.Rules,
) *Rules {
	r := &Rules{z: z, stats: stats, combat: combat, travel: travel, corpses: corpses}
	r.timer, r.revivals = entity.NewTimer(z.Entities, r.moveOn), entity.NewComponent[revival](z.Entities)
	const notAlive = command.WhileDead | command.WhileGhost
	command.Handle(z.Commands, func(by command.Request, _ *proto.Command_Release) zone.Refusal {
		return r.release(by.Actor, by.Seq)
	}, notAlive)
	command.Handle(z.Commands, r.revive, notAlive)
	command.Handle(z.Commands, r.smite, command.Always|command.ForTests)
	combat.Dying.Subscribe(r.die)
	travel.Stayed.Subscribe(func(e *entity.Entity) { r.plan(e, z.Now) })
	stats.Computing.Subscribe(r.setGhostSpeed)
	z.On.Arrived.Subscribe(r.arrive)
	z.On.ClientAttached.Subscribe(func(e *entity.Entity) {
		if wish := r.revivals.Find(e.Body); wish != nil {
			wish.seq = 0 // it was the former client's
		}
	})
	z.Views.Self.Subscribe(r.describe)
	return r
}

func (r *Rules) record(e *entity.Entity, metric zoneio.Metric, detail string, value int64) {
	r.z.RecordIncident(zoneio.Incident{
		Metric: metric, Character: e.Player.ID, Name: e.Name, Detail: detail, Value: value,
	})
}

func (r *Rules) die(dying combat.Dying) {
	z, e := r.z, dying.Entity
	if e.Player == nil {
		return
	}
	asked, _ := dispatch.Consult(z.Handlers, event.BeforeDeath{ID: e.ID, Killer: dying.Killer})
	preventable := e.Player.Bot && z.Settings.Death.PreventCorpses && !z.World.Death.Restarts()
	switch {
	case asked.Fate == event.Spare:
		r.stats.SetHealth(e, 1)
		r.record(e, zoneio.DeathCancelled, dying.Killer, 0)
		return
	case asked.Fate == event.Haunt || preventable:
		d := r.recordDeath(e)
		d.Prevented, d.ReviveAt = true, z.Now.Add(z.Settings.Death.FakeRun)
		r.combat.SetLife(e, saved.Released)
		r.stats.SetHealth(e, 1)
		r.record(e, zoneio.CorpsePrevented, dying.Killer, 0)
	default:
		r.recordDeath(e)
		r.combat.SetLife(e, saved.Dead)
		r.stats.SetHealth(e, 0)
		r.record(e, zoneio.Died, dying.Killer, 0)
	}
	r.setRescueTime(e)
	r.plan(e, z.Now)
}

func (r *Rules) recordDeath(e *entity.Entity) *saved.Death {
	now, rules, d := r.z.Now, &r.z.World.Death, &e.Player.Death
	repeats := 0
	if d.Number > 0 && now < d.ReviveAt.Add(rules.RepeatWindow) {
		repeats = d.Repeats + 1
	}
	*d = saved.Death{Number: d.Number + 1, Repeats: repeats, At: now, ReviveAt: now.Add(rules.Wait(repeats))}
	r.recordPlace(e)
	return d
}

func (r *Rules) recordPlace(e *entity.Entity) {
	d := &e.Player.Death
	d.Map, d.Origin, d.Shard, d.Position = r.z.Map.Name, r.z.Map.Origin, r.z.Shard, e.Position
}

// placeOfDeath returns where e died, or the world's start if it no longer has that place.
func (r *Rules) placeOfDeath(e *entity.Entity) (place nav.Place, found bool) {
	d := &e.Player.Death
	if m := r.z.World.Map(d.Map); m != nil && m.Grid.Free(d.Position.Cell()) {
		return nav.Place{Map: m.Index, Cell: d.Position.Cell()}, true
	}
	return r.z.World.Start, false
}

// graveyard returns the nearest from which e can walk back, or else the world's start.
func (r *Rules) graveyard(e *entity.Entity) (place nav.Place, walk int, found bool) {
	place, found = r.placeOfDeath(e)
	if !found {
		return place, 0, false
	}
	return r.z.World.Graveyard(place)
}

// hasCorpseRun reports whether e's way back is to run there as a ghost.
func (r *Rules) hasCorpseRun(e *entity.Entity) bool {
	_, _, found := r.graveyard(e)
	return found && (e.Life != saved.Dead || !r.z.World.Death.Restarts())
}

// release sends e to a graveyard: as a ghost if it has a corpse run, and otherwise to come back to life.
func (r *Rules) release(e *entity.Entity, seq uint32) zone.Refusal {
	graveyard, _, _ := r.graveyard(e)
	if !e.Player.Death.Prevented && !r.hasCorpseRun(e) {
		if at := r.earliest(e, proto.Revival_IN_TOWN); r.z.Now < at {
			return r.z.RefuseUntil(proto.Reason_COOLDOWN, at)
		}
		return r.bringBack(e, graveyard, proto.Revival_IN_TOWN, seq)
	}
	if e.Life == saved.Dead {
		r.leaveCorpse(e)
	}
	return r.travel.SetOut(e, r.travel.TripTo(graveyard, zoneio.ToGraveyard, seq))
}

func (r *Rules) leaveCorpse(e *entity.Entity) {
	p := e.Player
	p.Death.CorpseUntil = r.z.Now.Add(r.z.Settings.Death.CorpseExpiry)
	r.combat.SetLife(e, saved.Released)
	r.setRescueTime(e)
	r.corpses.Place(p.Corpse(), true, "released")
	r.z.Report(p.ID, zoneio.CorpsePlaced{})
}

// LogOut has a dead character leave a corpse, but never revive. The ghost goes to its graveyard at the next login.
func (r *Rules) LogOut(e *entity.Entity) {
	if e.Life == saved.Dead && r.hasCorpseRun(e) {
		r.leaveCorpse(e)
	}
}

// smite kills the bot with a name, or all whose names start with what precedes a "*".
func (r *Rules) smite(_ command.Request, c *proto.Command_Smite) zone.Refusal {
	prefix, many := strings.CutSuffix(c.Smite, "*")
	outcome := zone.Refuse(proto.Reason_TARGET_GONE)
	for _, id := range r.z.Characters {
		e := r.z.Entities.Get(id)
		if e.Player.Bot && e.Alive() && (e.Name == c.Smite || many && strings.HasPrefix(e.Name, prefix)) {
			r.combat.Kill(e, "")
			outcome = zone.Accepted
		}
	}
	return outcome
}

// describe adds what a client is told while its character is not alive.
func (r *Rules) describe(self view.SelfMessage) {
	e := self.Entity
	if e.Alive() {
		return
	}
	w, d := r.z.World, &e.Player.Death
	place, _ := r.placeOfDeath(e)
	m := &proto.Death{
		Number: uint32(d.Number), Time: uint64(d.At), Place: w.Named(place), Shard: uint32(d.Shard),
		Prevented: d.Prevented, ReviveTime: uint64(d.ReviveAt), CorpseTime: uint64(d.CorpseUntil),
		Radius: uint32(geom.Units(w.Death.Radius)), HealerPrice: uint64(r.healerPrice(e)),
	}
	if e.Life == saved.Dead {
		m.ReleaseTime = uint64(d.At.Add(w.Death.ReleaseAfter))
	}
	if e.Life == saved.Dead && w.Death.Restarts() {
		m.ReviveTime = uint64(r.earliest(e, proto.Revival_HERE))
		m.TownTime = uint64(r.earliest(e, proto.Revival_IN_TOWN))
	}
	if d.CorpseUntil != 0 {
		m.Corpse = corpses.ID(e.Player.ID, d.Number)
	}
	if at, _, found := r.graveyard(e); found {
		m.Graveyard = w.Named(at)
	}
	self.Self.Death = m
}

func (r *Rules) setGhostSpeed(t *stats.Totals) {
	if t.Entity.Life.Ghostly() {
		t.Fix(content.Speed, r.z.World.Death.GhostSpeed)
	}
}
