package world

import "github.com/tickhold/tickhold/proto"

// What befalls a character that is not alive, unasked, follows from its saved
// state and the time. So it goes on in the same way after a handoff or a restart.

const (
	// retryPause is the time before something that was refused is tried again.
	retryPause Time = 1000
	// runAllowance is how many times as long as it needs a bot's run may take.
	runAllowance = 3
)

// arriveDead takes up the afterlife of a character that has been admitted.
func (z *Zone) arriveDead(e *entity, trip Trip) {
	switch {
	case e.life == Dead:
		z.recordPlace(e)
	case trip.Purpose == ToGraveyard:
		z.setLife(e, Ghost)
		z.note(e, Incident{Metric: ReachedGraveyard})
	}
	if e.player.Death.RescueAt == 0 {
		z.setDeadline(e)
	}
	if trip.Purpose == ToLife {
		z.awaitRevival(e, trip.Way, trip.Seq)
	}
	z.planAfterlife(e, z.now)
}

// planAfterlife sets e's timer for the next thing that befalls it.
func (z *Zone) planAfterlife(e *entity, notBefore Time) {
	at := Never
	if d := &e.player.Death; !e.alive() && !e.player.revival.waiting {
		switch {
		case e.life == Dead:
			at = d.At.Add(z.world.Death.ReleaseAfter)
		case e.life == Released:
			at = z.now
		case d.Prevented:
			at = d.ReviveAt
		}
		if e.player.Bot {
			at = min(at, d.RescueAt)
		}
	}
	if at == Never {
		z.timers.cancel(&e.timers[thinkTimer])
	} else {
		z.schedule(e, thinkTimer, max(at, notBefore))
	}
}

// moveOn is what planAfterlife planned.
func (z *Zone) moveOn(e *entity) {
	switch p := e.player; {
	case p.trip != nil:
		return // the end of the trip plans again
	case p.Bot && z.now >= p.Death.RescueAt:
		z.rescue(e)
	case e.life != Ghost:
		z.release(e, 0)
	case p.Death.Prevented:
		place, _ := z.deathPlace(e)
		z.bringBack(e, place, proto.Revival_AFTER_FAKE_RUN, 0)
	}
	z.planAfterlife(e, z.now+retryPause)
}

// setDeadline tells the watchdog how long a bot may stay in its state. Time in
// the line for revival does not count against it, as that line always moves.
func (z *Zone) setDeadline(e *entity) {
	if !e.player.Bot {
		return
	}
	d := &e.player.Death
	needs := max(z.now, z.earliest(e, proto.Revival_HERE), z.earliest(e, proto.Revival_IN_TOWN))
	if e.life.Ghostly() && !d.Prevented {
		_, walk, _ := z.graveyard(e)
		needs += Time(runAllowance * 1000 * float64(walk) / z.world.Death.GhostSpeed)
	}
	d.RescueAt = needs.Add(z.config.Death.Patience)
}

// rescue does for a stuck bot what it should have done by now.
func (z *Zone) rescue(e *entity) {
	c := z.stateOf(e)
	z.note(e, Incident{Metric: Rescued, Detail: c.State()})
	if z.setDeadline(e); e.life == Dead {
		z.release(e, 0)
		return
	}
	place, _ := z.deathPlace(e)
	z.bringBack(e, place, proto.Revival_BY_RESCUE, 0)
}
