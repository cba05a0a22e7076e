package view

import (
	"math/bits"

	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/interest"
)

// rings is how many steps of distance the newcomers are counted in, so that the nearest are found without sorting.
const rings = 32

type newcomer struct{ slot, ring int32 }

// addNewcomers writes the unmarked entities that e sees: itself first, and then the nearest that there is room for.
func (w *worker) addNewcomers(e *entity.Entity, p *viewer, b *budget) {
	if p.first {
		w.enter(p, &w.figures[entity.Slot(e.ID)])
	}
	w.newcomers = w.newcomers[:0]
	for bucket := range interest.Around(w.z.Grid, e.Position, w.z.Sight) {
		w.findNewcomers(e, w.slotsIn(bucket))
	}
	room := b.roomForNewcomers(len(w.newcomers), w.sizeOfNewcomer(), p.missed)
	p.missed = room < len(w.newcomers)
	if !p.missed {
		for _, n := range w.newcomers {
			w.enter(p, &w.figures[n.slot])
		}
		return
	}
	var admit [rings]int
	for _, n := range w.newcomers {
		admit[n.ring]++
	}
	for ring := range admit {
		admit[ring] = min(admit[ring], room)
		room -= admit[ring]
	}
	target := int32(entity.Slot(e.Target))
	for _, n := range w.newcomers {
		if admit[n.ring] > 0 || n.slot == target {
			admit[n.ring]--
			w.enter(p, &w.figures[n.slot])
		}
	}
}

// sizeOfNewcomer returns about how many bytes each takes. It goes by a few of them, as thousands may be waiting.
func (w *worker) sizeOfNewcomer() int {
	const mostSamples = 8
	samples, extra := min(len(w.newcomers), mostSamples), 0
	for i := range samples {
		extra += w.description(&w.figures[w.newcomers[i*len(w.newcomers)/samples].slot]).extra
	}
	return enterSize + extra/max(samples, 1)
}

// findNewcomers lists the unmarked entities that e sees in one bucket.
func (w *worker) findNewcomers(e *entity.Entity, slots []int32) {
	figures, mark, here := w.figures, w.mark, e.Position
	inSight, ringBits := squareAround(here, w.z.Sight), bits.Len32(uint32(w.z.Sight/rings))
	for _, slot := range slots {
		f := &figures[slot]
		if count(f.mark != mark)&count(inSight.has(f.position)) != 0 && (!f.ghost || e.Life.Ghostly()) {
			w.newcomers = append(w.newcomers, newcomer{slot, here.SquareDistance(f.position) >> ringBits})
		}
	}
}

func (w *worker) enter(p *viewer, f *figure) {
	f.mark, p.known = w.mark, append(p.known, knownEntity{f.id, w.z.Step})
	w.writer.Enter(&w.description(f).Description, f.position.X, f.position.Y, f.velocity.X, f.velocity.Y)
}
