package world

import "slices"

// round is one turn of views for all, at a beat of the view rate. In a crowd it is
// spread over the steps until the next, so that no tick is much longer than another.
type round struct {
	beat int64
	next int // in Zone.viewers
	open bool
	// steerers get their next view as soon as the one before is no longer due. They see
	// the effect sooner, and a socket that has just been read is much cheaper to write.
	steerers []EntityID
	turns    []*entity // of this step
}

// viewsAtOnce is how many views are too few to be worth spreading.
const viewsAtOnce = 256

// takeTurns returns those who get a view in a step that covers this much time.
func (z *Zone) takeTurns(elapsed Time) []*entity {
	r, rate := &z.round, z.config.ViewRate
	beat := rate.Beat(z.now + z.config.ViewPhase)
	r.turns = emptied(r.turns)
	take := func(e *entity) {
		r.turns, e.player.nextBeat = append(r.turns, e), max(e.player.nextBeat, beat)+e.player.every
	}
	if !r.open && beat > r.beat {
		r.beat, r.next, r.open = beat, 0, true
	}
	if r.open {
		share := (len(z.viewers)*int(min(elapsed*Time(rate), 1000)) + 999) / 1000
		for end := min(r.next+max(share, viewsAtOnce), len(z.viewers)); r.next < end; r.next++ {
			if e := z.entities.get(z.viewers[r.next]); e.player.nextBeat <= beat && !e.player.steered {
				take(e)
			}
		}
		r.open = r.next < len(z.viewers)
	}
	r.steerers = slices.DeleteFunc(r.steerers, func(id EntityID) bool {
		e := z.entities.get(id)
		if e != nil && e.player.nextBeat <= beat+e.player.every {
			e.player.steered = false
			take(e)
		}
		return e == nil || !e.player.steered
	})
	return r.turns
}

func (z *Zone) removeViewer(e *entity) {
	at := slices.Index(z.viewers, e.id)
	if z.viewers = slices.Delete(z.viewers, at, at+1); at < z.round.next {
		z.round.next--
	}
}

func (z *Zone) buildViews(elapsed Time) {
	turns := z.takeTurns(elapsed)
	if len(z.viewers) > viewsAtOnce { // neighbours see the same bodies, which are then in the cache
		slices.SortFunc(turns, func(a, b *entity) int { return int(a.bucket - b.bucket) })
	}
	for _, e := range turns {
		z.send(e, true)
	}
	for _, e := range z.urgent {
		if e.player.urgent {
			z.send(e, e.player.fresh && !e.gone)
		}
	}
	z.urgent = emptied(z.urgent)
}
