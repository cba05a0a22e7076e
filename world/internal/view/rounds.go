package view

import (
	"slices"

	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/internal/entity"
)

// viewsAtOnce is how many views are too few to be worth spreading.
const viewsAtOnce = 256

// rounds decides who gets a view when. A round gives everyone a turn, at a beat of the view rate. In a crowd it is
// spread over the steps until the next, so that no tick is much longer than another.
type rounds struct {
	rate  clock.Rate
	phase clock.Time

	beat int64
	next int // among the zone's characters
	open bool
	// steerers get their next view as soon as the one before is no longer due. They see the effect sooner, and a
	// socket that has just been read is much cheaper to write.
	steerers []entity.ID
	turns    []*entity.Entity // of this step
}

// takeTurns returns those who get a view in a step that covers this much time.
func (v *Views) takeTurns(elapsed clock.Time) []*entity.Entity {
	z, r := v.z, &v.rounds
	beat := r.rate.Beat(z.Now + r.phase)
	clear(r.turns)
	r.turns = r.turns[:0]
	take := func(b *entity.Body, p *viewer) {
		r.turns, p.nextBeat = append(r.turns, b.Entity), max(p.nextBeat, beat)+p.every
	}
	if !r.open && beat > r.beat {
		r.beat, r.next, r.open = beat, 0, true
	}
	if r.open {
		share := (len(z.Characters)*int(min(elapsed*clock.Time(r.rate), 1000)) + 999) / 1000
		for end := min(r.next+max(share, viewsAtOnce), len(z.Characters)); r.next < end; r.next++ {
			b := z.Entities.Body(z.Characters[r.next])
			if p := v.viewers.Find(b); p.nextBeat <= beat && !p.steered {
				take(b, p)
			}
		}
		r.open = r.next < len(z.Characters)
	}
	r.steerers = slices.DeleteFunc(r.steerers, func(id entity.ID) bool {
		b := z.Entities.Body(id)
		if b == nil {
			return true
		}
		p := v.viewers.Find(b)
		if p.nextBeat <= beat+p.every {
			p.steered = false
			take(b, p)
		}
		return !p.steered
	})
	if len(z.Characters) > viewsAtOnce { // neighbours see the same bodies, which are then in the cache
		slices.SortFunc(r.turns, func(a, b *entity.Entity) int { return int(a.Bucket - b.Bucket) })
	}
	return r.turns
}

// leave sends a character that is leaving the answers that it is owed, and keeps the round's place in the list.
func (v *Views) leave(e *entity.Entity) {
	if e.Player == nil {
		return
	}
	v.Flush(e)
	if slices.Index(v.z.Characters, e.ID) < v.rounds.next {
		v.rounds.next--
	}
}
