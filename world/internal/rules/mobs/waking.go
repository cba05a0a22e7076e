package mobs

import (
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/interest"
)

// A mob has a timer while any character is in its bucket of the interest grid, or in one beside it. It only acts
// of its own accord while one is in sight. Neither depends on what clients have been sent.

// wakeAround wakes the mobs that a character may have come near, or a mob that may have come near one.
func (r *Rules) wakeAround(e *entity.Entity) {
	if e.Mob != nil && r.charactersNearby(e) {
		r.wake(e)
	}
	if e.Player == nil {
		return
	}
	for bucket := range interest.Neighbours(r.z.Grid, e.Position) {
		if len(bucket.Bodies) == int(bucket.Characters) {
			continue
		}
		for _, other := range bucket.Bodies {
			if !other.IsCharacter && other.Entity.Mob != nil {
				r.wake(other.Entity)
			}
		}
	}
}

func (r *Rules) wake(e *entity.Entity) {
	if !r.think.IsSet(e) {
		r.minds.Of(e).strollAt = r.z.Now + r.upTo(strollPause)
		r.think.Set(e, r.z.Now+r.upTo(lookPause))
	}
}

// upTo returns a random time from 1 ms to limit, which keeps mobs out of step.
func (r *Rules) upTo(limit clock.Time) clock.Time {
	return 1 + clock.Time(r.z.Random.Int64N(int64(limit)))
}

func (r *Rules) charactersNearby(e *entity.Entity) bool {
	for bucket := range interest.Neighbours(r.z.Grid, e.Position) {
		if bucket.Characters > 0 {
			return true
		}
	}
	return false
}

// watched reports whether e is in sight of a character.
func (r *Rules) watched(e *entity.Entity) bool {
	for bucket := range interest.Around(r.z.Grid, e.Position, r.z.Sight) {
		if bucket.Characters == 0 {
			continue
		}
		for _, other := range bucket.Bodies {
			if other.IsCharacter && other.Position.InSquare(e.Position, r.z.Sight) {
				return true
			}
		}
	}
	return false
}
