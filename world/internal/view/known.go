package view

import (
	"math"
	"slices"

	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/interest"
)

// knownEntity is an entity that a client knows, as it was at the end of a step.
type knownEntity struct {
	id     entity.ID
	toldAt entity.Step
}

const (
	// newcomerWait is how many steps an entity that comes into sight counts as having waited.
	newcomerWait = 20
	// To look through a pileup for each view would be most of a tick. So for every knownPerSkip entities, one view
	// has only the viewer and its target, and saves its room for the next.
	knownPerSkip, maxSkipped = 300, 3
)

// updateKnown writes what has left e's sight, and as much as there is room for of what has entered or changed.
// The rest stays due, so it comes later and is never lost.
func (v *Views) updateKnown(e *entity.Entity, p *viewer) {
	if p.skipped < min(len(p.known)/knownPerSkip, maxSkipped) {
		v.updateOwn(e, p)
		return
	}
	b := budget{viewer: e.Body, target: e.Target, delay: p.delay, room: v.bytesPerView(p) * (1 + p.skipped)}
	p.skipped = 0
	v.mark++
	z, entities, kept := v.z, v.z.Entities, 0
	for _, known := range p.known {
		other := entities.Body(known.id)
		if other == nil || !z.Sees(b.viewer, other) {
			v.writer.Leave(uint64(known.id))
			continue
		}
		if size := changesSize(other, known.toldAt); size > 0 && b.admits(other, z.Step-known.toldAt, size) {
			v.writeChanges(other, known.toldAt)
			known.toldAt = z.Step
		}
		other.ViewMark, p.known[kept] = v.mark, known
		kept++
	}
	p.known = p.known[:kept]
	v.addNewcomers(e, p, &b)
	p.behind, p.delay = b.withheld, b.nextDelay()
}

// updateOwn writes only what has changed in e and in its target.
func (v *Views) updateOwn(e *entity.Entity, p *viewer) {
	p.skipped, p.behind = p.skipped+1, true
	update := func(known *knownEntity) {
		if other := v.z.Entities.Body(known.id); other != nil {
			v.writeChanges(other, known.toldAt)
			known.toldAt = v.z.Step
		}
	}
	update(&p.known[0]) // it entered its own view first
	if e.Target != 0 && e.Target != e.ID {
		if at := slices.IndexFunc(p.known, func(known knownEntity) bool { return known.id == e.Target }); at >= 0 {
			update(&p.known[at])
		}
	}
}

// addNewcomers writes the unmarked entities that e sees, itself first.
func (v *Views) addNewcomers(e *entity.Entity, p *viewer, b *budget) {
	z, missed := v.z, false
	if p.behind && p.caughtUpAt < p.viewedAt {
		b.room += b.room / 8 // or changes could keep newcomers out for good
	}
	enter := func(other *entity.Body) {
		if !b.admits(other, z.Step-p.caughtUpAt+newcomerWait, enterSize+len(other.Entity.Name)) {
			missed = true
			return
		}
		other.ViewMark, p.known = v.mark, append(p.known, knownEntity{other.ID, z.Step})
		v.writer.Field(v.encoder.whole(other.Entity, z.Step))
	}
	if e.ViewMark != v.mark {
		enter(e.Body)
	}
	here, mark, sight := e.Position, v.mark, z.Sight
	for bucket := range interest.Around(z.Grid, here, sight) {
		for _, other := range bucket.Bodies {
			// Half are known and half too far. As one test, it is one that the CPU can predict.
			apart := here.SquareDistance(other.Position)
			if other.ViewMark == mark {
				apart = math.MaxInt32
			}
			if apart <= sight && z.Sees(e.Body, other) {
				enter(other)
			}
		}
	}
	if !missed {
		p.caughtUpAt = z.Step
	}
}
