package view

import "github.com/tickhold/tickhold/world/internal/wire"

// worker writes views, and only reads the zone.
type worker struct {
	snapshot
	actions     *actionLog
	degradation degradation
	writer      wire.Writer

	// mark is that of the present viewer. It starts again at each step, as the figures do.
	mark uint32
	// These are filled in again for each viewer.
	changed, unseen []int32
	newcomers       []newcomer
}

func (v *Views) newWorker() *worker { return &worker{snapshot: snapshot{z: v.z}, actions: &v.actions} }

func (w *worker) beginStep(d degradation) {
	w.snapshot.beginStep()
	w.degradation, w.mark = d, 0
	w.writer.Reset()
}

func (w *worker) write(t *turn) {
	z, out, e, p := w.z, &w.writer, t.entity, t.viewer
	ack := uint32(0)
	out.Begin(p.epoch, uint64(z.Now))
	if t.arrival != nil {
		out.Arrival(t.arrival)
	}
	if t.surroundings {
		if p.first || p.behind || !p.searched || z.Grid.ChangedSince(e.Position, z.Sight, p.viewedAt) {
			w.updateKnown(e, p)
		}
		ack, p.viewedAt = p.ack, z.Step
	}
	for _, id := range t.private.leaves {
		out.Leave(id)
	}
	out.Fields(t.private.fields)
	// What others have done is not worth a write of its own to a client whose view of them is being skipped.
	if p.skipped == 0 || t.urgent || !out.Empty() {
		w.writeActions(e, p)
		out.Fields(p.pending)
		p.pending, p.sentAck = p.pending[:0], p.ack
	}
	t.frames, p.first = out.End(ack), false
}
