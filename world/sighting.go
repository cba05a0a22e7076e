package world

import (
	"math"
	"slices"
)

// sighting is an entity that a client knows, as it was at the end of a step.
type sighting struct {
	id     EntityID
	toldAt step
}

const (
	// About how many bytes each takes on the wire.
	motionSize, statusSize, enterSize = 12, 18, 34
	// freshBytes is the least room in the first view after an arrival.
	freshBytes = 8 << 10
	// newcomerWait is how many steps an entity that comes into sight counts as having waited.
	newcomerWait = 20
	// To look through a pileup for each view would be most of a tick. So for every
	// sightingsAtOnce, one view has only the viewer and its target, and saves its room.
	sightingsAtOnce, maxSkipped = 300, 3
)

// allowance returns how many bytes one view may spend on entities.
func (z *Zone) allowance(p *player) int {
	bytes := 1 << 24
	if z.config.ViewBytes > 0 {
		bytes = z.config.ViewBytes * int(p.every) / int(z.config.ViewRate)
	}
	if p.fresh {
		return max(bytes, freshBytes)
	}
	return bytes
}

// ration shares out the room in one view. An entity must wait in proportion to its
// distance, and that proportion follows the demand. So the near are told often and the
// far seldom, and nobody has to be sorted.
type ration struct {
	viewer       *body
	target       EntityID
	patience     float32 // steps to wait, for each unit of distance
	room, wanted int
	withheld     bool
}

// admits reports whether news of an entity goes in this view.
func (r *ration) admits(b *body, waited step, size int) bool {
	if b != r.viewer && b.id != r.target {
		if r.patience > 0 && float32(int64(waited)) < r.patience*float32(b.position.SquareDistance(r.viewer.position)+units(1)) {
			r.withheld = true
			return false
		}
		if r.wanted >= r.room {
			r.wanted, r.withheld = r.wanted+size, true
			return false
		}
	}
	r.wanted += size
	return true
}

// nextPatience aims at a little less than the room, as what does not fit is cut off
// whatever its distance.
func (r *ration) nextPatience() float32 {
	const least, aim = 1.0 / (1 << 10), 0.85
	if !r.withheld {
		return 0
	}
	demand := min(float32(r.wanted)/(aim*float32(r.room)), 4)
	return max(r.patience, least) * (0.75 + demand/4)
}

// updateKnown writes what has left e's sight, and as much as there is room for of what
// has entered or changed. The rest stays due, so it comes later and is never lost.
func (z *Zone) updateKnown(e *entity) {
	p := e.player
	if p.skipped < min(len(p.known)/sightingsAtOnce, maxSkipped) {
		z.updateOwn(e)
		return
	}
	r := ration{viewer: e.body, target: e.target, patience: p.patience, room: z.allowance(p) * (1 + p.skipped)}
	p.skipped = 0
	z.mark++
	kept := 0
	for _, s := range p.known {
		other := z.entities.find(s.id)
		if other == nil || !z.inSight(r.viewer, other) {
			z.writer.Leave(uint64(s.id))
			continue
		}
		if size := other.changesSize(s.toldAt); size > 0 && r.admits(other, z.step-s.toldAt, size) {
			z.writeChanges(other, s.toldAt)
			s.toldAt = z.step
		}
		other.mark, p.known[kept] = z.mark, s
		kept++
	}
	p.known = p.known[:kept]
	z.addEnters(e, &r)
	p.behind, p.patience = r.withheld, r.nextPatience()
}

// updateOwn writes only what has changed in e and in its target.
func (z *Zone) updateOwn(e *entity) {
	p := e.player
	p.skipped, p.behind = p.skipped+1, true
	update := func(s *sighting) {
		if other := z.entities.find(s.id); other != nil {
			z.writeChanges(other, s.toldAt)
			s.toldAt = z.step
		}
	}
	update(&p.known[0]) // it entered its own view first
	if e.target != 0 && e.target != e.id {
		if at := slices.IndexFunc(p.known, func(s sighting) bool { return s.id == e.target }); at >= 0 {
			update(&p.known[at])
		}
	}
}

// addEnters writes the unmarked entities that e sees, itself first.
func (z *Zone) addEnters(e *entity, r *ration) {
	p, missed := e.player, false
	if p.behind && p.caughtUpAt < p.viewedAt {
		r.room += r.room / 8 // or changes could keep newcomers out for good
	}
	enter := func(other *body) {
		if !r.admits(other, z.step-p.caughtUpAt+newcomerWait, enterSize+len(other.entity.name)) {
			missed = true
			return
		}
		other.mark, p.known = z.mark, append(p.known, sighting{other.id, z.step})
		z.writer.Field(z.whole(other.entity))
	}
	if e.mark != z.mark {
		enter(e.body)
	}
	here, mark, sight := e.position, z.mark, z.sight
	for b := range z.interest.around(here, sight) {
		for _, other := range b.bodies {
			// Half are known and half too far. As one test, it is one that the CPU can predict.
			apart := here.SquareDistance(other.position)
			if other.mark == mark {
				apart = math.MaxInt32
			}
			if apart <= sight && z.inSight(e.body, other) {
				enter(other)
			}
		}
	}
	if !missed {
		p.caughtUpAt = z.step
	}
}
