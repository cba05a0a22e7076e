package objects

import (
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/zone"
)

// StateOf returns the state of an object. That of a personal one is a character's, and any other needs none.
func (r *Rules) StateOf(target, character *entity.Entity) string {
	o := r.objects.Of(target)
	if target.Object.Personal() {
		return r.ownState(character, o.Placement)
	}
	return o.state
}

// SetState puts an object in one of its states, whose time starts again. The character is the one whose state that
// is, if the object is personal. Otherwise it is the one for whom the object is reserved, and may be nil.
func (r *Rules) SetState(target, character *entity.Entity, state string) zone.Refusal {
	o := r.objects.Of(target)
	if target.Object.Personal() {
		return r.setOwnState(character, target, state)
	}
	if character != nil {
		o.user = character.Player.ID
	}
	r.enter(target, o, state, r.z.Now)
	return zone.Accepted
}

// catchUp brings a shared object up to date with the time, of which much may have passed while the zone slept.
func (r *Rules) catchUp(e *entity.Entity) {
	o := r.objects.Of(e)
	state, since := e.Object.StateAt(o.state, o.since, r.z.Now)
	r.enter(e, o, state, since)
}

func (r *Rules) enter(e *entity.Entity, o *object, state string, since clock.Time) {
	from, blocked := o.state, o.hasBarriers()
	o.state, o.since = state, since
	r.planEnd(e, o)
	if state == from {
		return
	}
	appearance := e.Appearance
	appearance.ObjectState, appearance.Look = state, e.Object.States[state].Look
	r.z.SetAppearance(e, appearance)
	switch blocks := o.hasBarriers(); {
	case blocks && !blocked:
		r.z.Movement.Barriers.Block(o.Area, o.Gaps)
	case blocked && !blocks:
		r.z.Movement.Barriers.Unblock(o.Area, o.Gaps)
	}
	dispatch.Notify(r.z.Handlers, event.State{Object: e.ID, Kind: e.Object.Kind, From: from, To: state})
}

func (r *Rules) planEnd(e *entity.Entity, o *object) {
	if ends := e.Object.StateEnds(o.state, o.since); ends != clock.Never && !e.Object.Personal() {
		r.stateEnds.Set(e, ends)
	} else {
		r.stateEnds.Cancel(e)
	}
}
