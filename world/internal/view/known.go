package view

import (
	"slices"

	"github.com/tickhold/tickhold/world/internal/entity"
)

// knownEntity is an entity that a client knows, as it was at the end of a step.
type knownEntity struct {
	id     entity.ID
	toldAt entity.Step
}

// About how many bytes each takes on the wire.
const motionSize, statusSize, enterSize = 12, 18, 44

const (
	// To look through a pileup for each view would be most of a tick. So for every knownPerSkip entities, one view
	// has only the viewer and its target, and saves its room for the next.
	knownPerSkip, maxSkipped = 300, 3
	// One who knows this many entities looks for newcomers only in every second view.
	crowded = 32
)

// updateKnown writes what has left e's sight, and as much as there is room for of what has entered or changed.
// The rest stays due, so it comes later and is never lost.
func (w *worker) updateKnown(e *entity.Entity, p *viewer) {
	if !p.first && p.skipped < min(len(p.known)/knownPerSkip, maxSkipped)+w.degradation.skipped {
		p.skipped, p.behind = p.skipped+1, true
		w.updateOwn(e, p)
		return
	}
	z := w.z
	p.room *= 1 + p.skipped
	b := budget{room: p.room, delay: max(p.delay, w.degradation.leastDelay(z.Step-p.viewedAt, z.Sight))}
	w.cover(e.Position)
	if !p.first {
		b.wanted = w.updateOwn(e, p)
	}
	w.checkKnown(e, p.known)
	for _, i := range w.ripe(e, p.known, &b) {
		known := &p.known[i]
		other := &w.figures[entity.Slot(known.id)]
		moved, changed := other.motionChanged > known.toldAt, other.statusChanged > known.toldAt
		fits := b.fits(motionSize*count(moved) + statusSize*count(changed))
		if fits {
			b.wanted += w.writeChanges(known, other)
		}
	}
	w.dropUnseen(p)
	p.skipped, p.searched = 0, !p.searched || len(p.known) < crowded
	if p.searched {
		w.addNewcomers(e, p, &b)
	} else if p.missed {
		b.saveForNewcomers()
	}
	p.behind, p.delay = b.withheld, b.nextDelay()
}

// count compiles to no branch. The tests that use it come out too mixed for the CPU to predict.
func count(is bool) int {
	if is {
		return 1
	}
	return 0
}

// checkKnown marks those that e still sees, and lists by their place in known those that have changed and those
// that are unseen. This loop is the hottest in a crowd.
func (w *worker) checkKnown(e *entity.Entity, known []knownEntity) {
	w.mark++
	w.unseen = w.unseen[:0]
	changed, n := slices.Grow(w.changed[:0], len(known))[:len(known)], 0
	figures, inSight := w.figures, squareAround(e.Position, w.z.Sight)
	for i, k := range known {
		f := &figures[entity.Slot(k.id)]
		if f.id != k.id || !inSight.has(f.position) || f.ghost && !e.Life.Ghostly() {
			w.unseen = append(w.unseen, int32(i))
			continue
		}
		f.mark, changed[n] = w.mark, int32(i)
		n += count(max(f.motionChanged, f.statusChanged) > k.toldAt)
	}
	w.changed = changed[:n]
}

// dropUnseen keeps the rest in the order that they entered. Changes are then listed in that order too, which spares a
// client from searching.
func (w *worker) dropUnseen(p *viewer) {
	for dropped, at := range w.unseen {
		w.writer.Leave(uint64(p.known[at].id))
		end := len(p.known)
		if dropped+1 < len(w.unseen) {
			end = int(w.unseen[dropped+1])
		}
		copy(p.known[int(at)-dropped:], p.known[at+1:end])
	}
	p.known = p.known[:len(p.known)-len(w.unseen)]
}

// ripe returns those of the changed that have waited long enough.
func (w *worker) ripe(e *entity.Entity, known []knownEntity, b *budget) []int32 {
	if b.delay == 0 {
		return w.changed
	}
	ripe, n, here, step := w.changed, 0, e.Position, w.z.Step
	for _, i := range ripe {
		k := known[i]
		ripe[n] = i
		n += count(b.ripe(here.SquareDistance(w.figures[entity.Slot(k.id)].position), step-k.toldAt))
	}
	b.withheld = n < len(ripe)
	return ripe[:n]
}

// writeChanges returns about how many bytes it wrote beyond the usual sizes.
func (w *worker) writeChanges(known *knownEntity, f *figure) (extra int) {
	if f.motionChanged > known.toldAt {
		w.writer.Move(w.motion(f))
	}
	if f.statusChanged > known.toldAt {
		d := w.description(f)
		w.writer.Status(&d.Description)
		if d.appearanceChanged > known.toldAt {
			w.writer.Field(w.appearance(d))
			extra = d.extra
		}
	}
	known.toldAt = w.z.Step
	return extra
}

// updateOwn writes what has changed in e and in its target, whatever the budget, and returns the size of that.
func (w *worker) updateOwn(e *entity.Entity, p *viewer) (size int) {
	before := w.writer.Size()
	update := func(known *knownEntity) {
		if b := w.z.Entities.Body(known.id); b != nil && w.z.Sees(e.Body, b) {
			var f figure // its bucket may not be in the snapshot
			f.copy(b)
			w.writeChanges(known, &f)
		}
	}
	update(&p.known[0]) // it entered its own view first
	if e.Target != 0 {
		if p.targetAt < 0 || p.targetAt >= len(p.known) || p.known[p.targetAt].id != e.Target {
			p.targetAt = slices.IndexFunc(p.known, func(known knownEntity) bool { return known.id == e.Target })
		}
		if p.targetAt >= 0 {
			update(&p.known[p.targetAt])
		}
	}
	return max(w.writer.Size()-before, 0)
}
