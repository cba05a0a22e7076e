package effects

import (
	"time"

	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/saved"
)

// Hold stuns or roots a living entity for a time, unless it already is for longer.
func (r *Rules) Hold(e *entity.Entity, hold saved.Hold, lasts time.Duration) {
	if until := r.z.Now.Add(lasts); until > r.HeldUntil(e, hold) {
		r.add(e, Buff{Spell: saved.Spell{Hold: hold, Until: until}})
	}
}

// Release ends e's stun or its root.
func (r *Rules) Release(e *entity.Entity, hold saved.Hold) {
	r.remove(e, func(b Buff) bool { return b.Hold == hold })
}

// HeldUntil returns when e's stun or its root ends, or 0 if it has none.
func (r *Rules) HeldUntil(e *entity.Entity, hold saved.Hold) clock.Time {
	for _, b := range r.Buffs(e) {
		if b.Hold == hold {
			return b.Until
		}
	}
	return 0
}

// showHolds has e's appearance, by which the other rules know of its holds, follow them.
func (r *Rules) showHolds(e *entity.Entity) {
	appearance := e.Appearance
	appearance.Stunned, appearance.Rooted = r.HeldUntil(e, saved.Stun) != 0, r.HeldUntil(e, saved.Root) != 0
	r.z.SetAppearance(e, appearance)
	if e.Held() {
		r.z.Movement.Halt(e)
	}
	if e.Stunned && e.Busy {
		r.z.On.Disturbed.Publish(e)
	}
}
