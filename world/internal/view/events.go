package view

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/interest"
	"github.com/tickhold/tickhold/world/internal/wire"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/zoneio"
)

// maxPending is the bytes of events beyond which a client is spared those that it can do without, so that no script
// can have it dropped as too slow.
const maxPending = 32 << 10

// Answer answers a command.
func (v *Views) Answer(e *entity.Entity, c *zoneio.Command, r zone.Refusal) {
	p := v.viewers.Of(e)
	p.ack, p.pending = c.Seq, wire.AppendAnswer(p.pending, c.Seq, r.Reason, uint32(r.Wait))
	// Steering is most of all commands. Its answer waits for the view that shows its effect, which saves a write.
	if c.Kind != zoneio.Steer || r != zone.Accepted {
		v.Flush(e)
	} else if !p.steered {
		p.steered, v.rounds.steerers = true, append(v.rounds.steerers, e.ID)
	}
}

// Tell sends an event to e's client alone.
func (v *Views) Tell(e *entity.Entity, event *proto.Event) {
	p := v.viewers.Of(e)
	p.pending = wire.AppendEvent(p.pending, event)
	v.Flush(e)
}

// TellIfRoom is Tell for an event that the client can do without. It reports whether there was room.
func (v *Views) TellIfRoom(e *entity.Entity, event *proto.Event) bool {
	room := len(v.viewers.Of(e).pending) < maxPending
	if room {
		v.Tell(e, event)
	}
	return room
}

// Notice shows a line to e alone, if there is room for it.
func (v *Views) Notice(e *entity.Entity, text string) {
	v.TellIfRoom(e, &proto.Event{What: &proto.Event_Notice{Notice: zoneio.OneLine(text)}})
}

// Fail tells e's client that a command which was accepted has come to nothing.
func (v *Views) Fail(e *entity.Entity, seq uint32, reason proto.Reason) {
	v.Tell(e, &proto.Event{What: &proto.Event_Failure{Failure: &proto.Failure{Seq: seq, Reason: reason}}})
}

// Announce sends an event to everyone in sight of e, with their next view, but for those that except names.
func (v *Views) Announce(e *entity.Entity, event *proto.Event, except func(*entity.Body) bool) {
	v.encoded = wire.AppendEvent(v.encoded[:0], event)
	for other := range interest.Near(v.z.Grid, e.Position, v.z.Sight) {
		p := v.viewers.Find(other)
		if p != nil && len(p.pending) < maxPending && !except(other) {
			p.pending = append(p.pending, v.encoded...)
		}
	}
}
