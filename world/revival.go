package world

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
)

// revival is a character's wish to come back to life where it stands.
type revival struct {
	waiting bool // in the zone's line
	way     proto.Revival
	seq     uint32
}

// revivals is the throttle on bots that come back to life.
type revivals struct {
	line []EntityID
	// recent is when those of the last span were revived. The span slides, so no
	// span at all has more than a batch.
	recent []Time
}

// revive checks that e may come back to life in the way that its client asks.
func (z *Zone) revive(e *entity, way proto.Revival, seq uint32) refusal {
	ghost, restarting := e.life == Ghost, e.life == Dead && z.world.Death.Restarts()
	near := func(p nav.Place) bool {
		return p.Map == z.area.Index && e.position.Distance(Centre(p.Cell)) <= float64(units(z.world.Death.Radius))
	}
	var inRange bool
	switch {
	case way == proto.Revival_AT_CORPSE && ghost:
		place, _ := z.deathPlace(e)
		inRange = near(place)
	case way == proto.Revival_BY_HEALER && ghost:
		inRange = slices.ContainsFunc(z.world.Graveyards, near)
	case way == proto.Revival_HERE && restarting:
		inRange = true
	case way == proto.Revival_IN_TOWN && restarting:
		return z.release(e, seq)
	default:
		return refuse(proto.Reason_INVALID)
	}
	if !inRange {
		return refuse(proto.Reason_OUT_OF_RANGE)
	}
	if at := z.earliest(e, way); z.now < at {
		return z.waitUntil(at)
	}
	z.awaitRevival(e, way, seq)
	return accepted
}

// earliest returns when e's wait for a way back is over.
func (z *Zone) earliest(e *entity, way proto.Revival) Time {
	rules, d := &z.world.Death, &e.player.Death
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
func (z *Zone) bringBack(e *entity, to nav.Place, way proto.Revival, seq uint32) refusal {
	trip := z.tripTo(to, ToLife, seq)
	trip.Way = way
	return z.setOut(e, trip)
}

// awaitRevival revives a person at once, and puts a bot in line.
func (z *Zone) awaitRevival(e *entity, way proto.Revival, seq uint32) {
	p := e.player
	if p.revival = (revival{p.Bot, way, seq}); !p.Bot {
		z.resurrect(e)
		return
	}
	z.halt(e)
	z.planAfterlife(e, z.now)
	z.revivals.line = append(z.revivals.line, e.id)
	z.note(e, Incident{Metric: ResurrectionQueued, Detail: way.Label(), Value: int64(len(z.revivals.line))})
}

func (z *Zone) reviveBots() {
	r, config := &z.revivals, &z.config.Death
	for len(r.recent) > 0 && r.recent[0].Add(config.Throttle) <= z.now {
		r.recent = r.recent[1:]
	}
	for len(r.line) > 0 && len(r.recent) < config.Batch {
		e := z.entities.get(r.line[0])
		if r.line = r.line[1:]; e != nil && e.player.revival.waiting && z.resurrect(e) && config.Throttle > 0 {
			r.recent = append(r.recent, z.now)
		}
	}
}

// resurrect is the one path back to life. It reports whether the hooks allowed it.
func (z *Zone) resurrect(e *entity) bool {
	p := e.player
	way := p.revival.way
	p.revival.waiting = false
	if !z.mayResurrect(e, way) {
		z.fail(e, p.revival.seq, proto.Reason_CANCELLED)
		z.note(e, Incident{Metric: ResurrectionCancelled, Detail: way.Label()})
		z.planAfterlife(e, z.now+retryPause)
		return false
	}
	z.setLife(e, Alive)
	z.setHealth(e, (e.stats.Health+1)/2)
	if way == proto.Revival_BY_HEALER {
		z.payHealer(e)
	}
	p.Death.RescueAt = 0
	z.planAfterlife(e, z.now)
	z.tell(e, &proto.Event{What: &proto.Event_Revived{Revived: &proto.Revived{Way: way}}})
	z.note(e, Incident{Metric: Resurrected, Detail: way.Label(), Value: int64(z.now - p.Death.At)})
	z.bury(p.ID, p.Death.Number)
	z.report(p.ID, Revived{p.Death.Number})
	for _, hooks := range z.hooks {
		hooks.AfterResurrection(ResurrectionEvent{z.now, z.stateOf(e), way})
	}
	return true
}

// payHealer halves e's health again, and takes experience, but never a level.
func (z *Zone) payHealer(e *entity) {
	floor := z.world.Player.ExperienceFor(e.level)
	price := int64(float64(z.world.Player.ExperienceFor(e.level+1)-floor) * z.world.Death.HealerPenalty)
	e.player.Experience -= min(price, max(e.player.Experience-floor, 0))
	z.setHealth(e, (e.health+1)/2)
}
