package death

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// revival is a character's wish to come back to life where it stands.
type revival struct {
	way proto.Revival
	seq uint32
}

// throttle limits how fast bots come back to life.
type throttle struct {
	queue []entity.ID
	// recent is when those of the last span were revived. The span slides, so no span at all has more than a batch.
	recent []clock.Time
}

// revive checks that a character may come back to life in the way that its client asks.
func (r *Rules) revive(by command.Request, c *proto.Command_Revive) zone.Refusal {
	z, e, way := r.z, by.Actor, c.Revive
	ghost, restarting := e.Life == saved.Ghost, e.Life == saved.Dead && z.World.Death.Restarts()
	near := func(p nav.Place) bool {
		return p.Map == z.Map.Index && e.Position.Within(z.World.Death.Radius, geom.Centre(p.Cell))
	}
	var inRange bool
	switch {
	case way == proto.Revival_AT_CORPSE && ghost:
		place, _ := r.placeOfDeath(e)
		inRange = near(place)
	case way == proto.Revival_BY_HEALER && ghost:
		inRange = slices.ContainsFunc(z.World.Graveyards, near)
	case way == proto.Revival_HERE && restarting:
		inRange = true
	case way == proto.Revival_IN_TOWN && restarting:
		return r.release(e, by.Seq)
	default:
		return zone.Refuse(proto.Reason_INVALID)
	}
	if !inRange {
		return zone.Refuse(proto.Reason_OUT_OF_RANGE)
	}
	if at := r.earliest(e, way); z.Now < at {
		return z.RefuseUntil(proto.Reason_COOLDOWN, at)
	}
	r.awaitRevival(e, revival{way, by.Seq})
	return zone.Accepted
}

// earliest returns when e's wait for a way back is over.
func (r *Rules) earliest(e *entity.Entity, way proto.Revival) clock.Time {
	rules, d := &r.z.World.Death, &e.Player.Death
	switch {
	case way == proto.Revival_BY_HEALER && !d.Prevented:
		return d.At
	case way == proto.Revival_HERE && rules.Restarts():
		return max(d.ReviveAt, d.At.Add(rules.RestartHere))
	case way == proto.Revival_IN_TOWN && rules.Restarts():
		return max(d.ReviveAt, d.At.Add(rules.RestartInTown))
	}
	return d.ReviveAt
}

// bringBack hands e off to a place, to come back to life there.
func (r *Rules) bringBack(e *entity.Entity, to nav.Place, way proto.Revival, seq uint32) zone.Refusal {
	trip := r.travel.TripTo(to, zoneio.ToLife, seq)
	trip.Way = way
	return r.travel.SetOut(e, trip)
}

// awaitRevival revives a person at once, and puts a bot in the queue.
func (r *Rules) awaitRevival(e *entity.Entity, wish revival) {
	if !e.Player.Bot {
		r.resurrect(e, wish)
		return
	}
	e.Player.Reviving, *r.revivals.Of(e) = true, wish
	r.z.Movement.Halt(e)
	r.plan(e, r.z.Now)
	r.throttle.queue = append(r.throttle.queue, e.ID)
	r.record(e, zoneio.ResurrectionQueued, wish.way.Label(), int64(r.Queued()))
}

// Queued returns how many bots wait for their turn.
func (r *Rules) Queued() int { return len(r.throttle.queue) }

// ReviveBots revives those whose turn has come.
func (r *Rules) ReviveBots() {
	t, config := &r.throttle, &r.z.Settings.Death
	for len(t.recent) > 0 && t.recent[0].Add(config.Throttle) <= r.z.Now {
		t.recent = t.recent[1:]
	}
	for len(t.queue) > 0 && len(t.recent) < config.Batch {
		e := r.z.Entities.Get(t.queue[0])
		t.queue = t.queue[1:]
		if e == nil || !e.Player.Reviving {
			continue
		}
		if revived := r.resurrect(e, *r.revivals.Of(e)); revived && config.Throttle > 0 {
			t.recent = append(t.recent, r.z.Now)
		}
	}
}

// ReviveNow revives e where it is, with no wait and out of turn.
func (r *Rules) ReviveNow(e *entity.Entity) zone.Refusal {
	switch {
	case e.Alive():
		return zone.Refuse(proto.Reason_NOT_DEAD)
	case e.Player.Trip != nil:
		return zone.Refuse(proto.Reason_IN_TRANSIT)
	}
	if revived := r.resurrect(e, revival{way: proto.Revival_BY_OPERATOR}); !revived {
		return zone.Refuse(proto.Reason_CANCELLED)
	}
	return zone.Accepted
}

// resurrect is the one path back to life. It reports whether the handlers allowed it.
func (r *Rules) resurrect(e *entity.Entity, wish revival) bool {
	z, p, way := r.z, e.Player, wish.way
	p.Reviving = false
	if _, refused := dispatch.Consult(z.Handlers, event.BeforeResurrection{ID: e.ID, Way: way}); refused {
		z.Views.Fail(e, wish.seq, proto.Reason_CANCELLED)
		r.record(e, zoneio.ResurrectionCancelled, way.Label(), 0)
		r.plan(e, z.Now+retryPause)
		return false
	}
	r.combat.SetLife(e, saved.Alive)
	r.stats.SetHealth(e, (e.Stats.Health+1)/2)
	if way == proto.Revival_BY_HEALER {
		r.payHealer(e)
	}
	p.Death.RescueAt = 0
	r.plan(e, z.Now)
	z.Views.Tell(e, &proto.Event{What: &proto.Event_Revived{Revived: &proto.Revived{Way: way}}})
	r.record(e, zoneio.Resurrected, way.Label(), int64(z.Now-p.Death.At))
	r.corpses.Outdate(p.ID, p.Death.Number)
	z.Report(p.ID, zoneio.Revived{Number: p.Death.Number})
	alive := event.AfterResurrection{ID: e.ID, Way: way}
	r.Resurrected.Publish(alive)
	dispatch.Notify(z.Handlers, alive)
	return true
}

// healerPrice returns the experience that a healer takes from e, which never costs it a level.
func (r *Rules) healerPrice(e *entity.Entity) int64 {
	w := r.z.World
	floor := w.Player.ExperienceFor(e.Level)
	price := int64(float64(w.Player.ExperienceFor(e.Level+1)-floor) * w.Death.HealerPenalty)
	return min(price, max(e.Player.Experience-floor, 0))
}

// payHealer halves e's health again, and takes the healer's price.
func (r *Rules) payHealer(e *entity.Entity) {
	e.Player.Experience -= r.healerPrice(e)
	r.stats.SetHealth(e, (e.Health+1)/2)
}
