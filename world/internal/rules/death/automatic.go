package death

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Automatic release, return and rescue are computed from the saved state and the clock. So they go on in the same
// way after a handoff or a restart.

const (
	// retryPause is the time before something that was refused is tried again.
	retryPause clock.Time = 1000
	// runAllowance is how many times as long as it needs a bot's run may take.
	runAllowance = 3
)

// arrive carries on with the death of a character that has been admitted.
func (r *Rules) arrive(arrival zone.Arrival) {
	e, trip := arrival.Entity, &arrival.Order.Handoff.Trip
	switch {
	case e.Alive():
		return
	case e.Life == saved.Dead:
		r.recordPlace(e)
	case trip.Purpose == zoneio.ToGraveyard:
		r.combat.SetLife(e, saved.Ghost)
		r.record(e, zoneio.ReachedGraveyard, "", 0)
	}
	if e.Player.Death.RescueAt == 0 {
		r.setRescueTime(e)
	}
	if trip.Purpose == zoneio.ToLife {
		r.awaitRevival(e, revival{trip.Way, trip.Seq})
	}
	r.plan(e, r.z.Now)
}

// plan sets e's timer for the next thing that happens to it unasked.
func (r *Rules) plan(e *entity.Entity, notBefore clock.Time) {
	at, p := clock.Never, e.Player
	if !e.Alive() && !p.Reviving {
		switch {
		case e.Life == saved.Dead:
			at = p.Death.At.Add(r.z.World.Death.ReleaseAfter)
		case e.Life == saved.Released:
			at = r.z.Now
		case p.Death.Prevented:
			at = p.Death.ReviveAt
		}
		if p.Bot {
			at = min(at, p.Death.RescueAt)
		}
	}
	if at == clock.Never {
		r.timer.Cancel(e)
	} else {
		r.timer.Set(e, max(at, notBefore))
	}
}

// moveOn does what was planned.
func (r *Rules) moveOn(e *entity.Entity) {
	switch p := e.Player; {
	case p.Trip != nil:
		return // the end of the trip plans again
	case p.Bot && r.z.Now >= p.Death.RescueAt:
		r.rescue(e)
	case e.Life != saved.Ghost:
		r.release(e, 0)
	case p.Death.Prevented:
		place, _ := r.placeOfDeath(e)
		r.bringBack(e, place, proto.Revival_AFTER_FAKE_RUN, 0)
	}
	r.plan(e, r.z.Now+retryPause)
}

// setRescueTime decides how long a bot may stay in its state. Time in the queue for revival does not count against
// it, as that queue always moves.
func (r *Rules) setRescueTime(e *entity.Entity) {
	if !e.Player.Bot {
		return
	}
	d := &e.Player.Death
	needs := max(r.z.Now, r.earliest(e, proto.Revival_HERE), r.earliest(e, proto.Revival_IN_TOWN))
	if e.Life.Ghostly() && !d.Prevented {
		_, walk, _ := r.graveyard(e)
		needs += clock.Time(runAllowance * 1000 * float64(walk) / r.z.World.Death.GhostSpeed)
	}
	d.RescueAt = needs.Add(r.z.Settings.Death.Patience)
}

// rescue does for a stuck bot what it should have done by now.
func (r *Rules) rescue(e *entity.Entity) {
	c := r.z.Saves.StateOf(e)
	r.record(e, zoneio.Rescued, c.State(), 0)
	r.setRescueTime(e)
	if e.Life == saved.Dead {
		r.release(e, 0)
		return
	}
	place, _ := r.placeOfDeath(e)
	r.bringBack(e, place, proto.Revival_BY_RESCUE, 0)
}
