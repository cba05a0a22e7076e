package wire

import (
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/proto"
)

// maxContent is what fits in a frame beside the tags, lengths, epoch, time and ack.
const maxContent = proto.MaxServerFrame - 64

// Writer writes the frames of one client after another into one buffer. A view
// that is too large for a frame is split into several.
type Writer struct {
	out   []byte
	start int // of this client's frames in out

	epoch, time                    uint64
	leaves, moved, motions, fields []byte
	scratch, body                  []byte
	hit                            proto.Event
}

// Reset reuses the buffer, and so overwrites all that End has returned.
func (w *Writer) Reset() { w.out = w.out[:0] }

// Begin starts a client's frames.
func (w *Writer) Begin(epoch, time uint64) { w.start, w.epoch, w.time = len(w.out), epoch, time }

// Arrival writes the frame that comes before a fresh view.
func (w *Writer) Arrival(a *proto.Arrival) {
	w.body = appendMessage(w.body[:0], messageArrival, a)
	w.out = protowire.AppendBytes(w.out, w.body)
}

// Leave adds an entity that is out of sight.
func (w *Writer) Leave(id uint64) {
	w.makeRoom(protowire.SizeVarint(id))
	w.leaves = protowire.AppendVarint(w.leaves, id)
}

// Move adds an entity that changed course.
func (w *Writer) Move(m *Motion) {
	if w.size()+int(m.fullSize) > maxContent {
		w.flush(0)
	}
	ids, numbers := len(w.moved), len(w.motions)
	if ids+idRoom > cap(w.moved) || numbers+numbersRoom > cap(w.motions) {
		w.moved, w.motions = slices.Grow(w.moved, idRoom), slices.Grow(w.motions, numbersRoom)
	}
	*(*[idRoom]byte)(w.moved[ids : ids+idRoom]) = m.id
	*(*[numbersRoom]byte)(w.motions[numbers : numbers+numbersRoom]) = m.numbers
	w.moved, w.motions = w.moved[:ids+int(m.idSize)], w.motions[:numbers+int(m.fullSize-m.idSize)]
}

// Self adds what only this client is told.
func (w *Writer) Self(s *proto.Self) {
	w.scratch = appendMessage(w.scratch[:0], viewSelf, s)
	w.Field(w.scratch)
}

// Part adds the fields of a View, such as its bag. Like appendMessage, it adds none that cannot be encoded.
func (w *Writer) Part(v *proto.View) {
	if encoded, err := (protobuf.MarshalOptions{}).MarshalAppend(w.scratch[:0], v); err == nil {
		w.scratch = encoded
		w.Field(encoded)
	}
}

// Hit returns a field of a View, which is valid until the writer is next used.
func (w *Writer) Hit(attacker, target uint64, damage uint32, fatal bool, skill string) []byte {
	if w.hit.What == nil {
		w.hit.What = &proto.Event_Hit{Hit: new(proto.Hit)}
	}
	*w.hit.GetHit() = proto.Hit{Attacker: attacker, Target: target, Damage: damage, Fatal: fatal, Skill: skill}
	w.scratch = AppendEvent(w.scratch[:0], &w.hit)
	return w.scratch
}

// Field adds what one of the Append functions encoded.
func (w *Writer) Field(field []byte) {
	w.makeRoom(len(field))
	w.fields = append(w.fields, field...)
}

// Fields adds any number of fields.
func (w *Writer) Fields(fields []byte) {
	for w.size()+len(fields) > maxContent {
		_, _, n := protowire.ConsumeField(fields)
		w.Field(fields[:n])
		fields = fields[n:]
	}
	w.Field(fields)
}

// End returns the client's frames, of which there may be none.
func (w *Writer) End(ack uint32) []byte {
	if w.size() > 0 {
		w.flush(ack)
	}
	return w.out[w.start:]
}

func (w *Writer) size() int { return len(w.leaves) + len(w.moved) + len(w.motions) + len(w.fields) }

func (w *Writer) makeRoom(n int) {
	if w.size()+n > maxContent {
		w.flush(0)
	}
}

func (w *Writer) flush(ack uint32) {
	b := appendNumber(w.body[:0], viewEpoch, w.epoch)
	b = appendNumber(b, viewTime, w.time)
	b = appendNumber(b, viewAck, uint64(ack))
	b = appendBytes(b, viewLeaves, w.leaves)
	b = appendBytes(b, viewMoved, w.moved)
	b = appendBytes(b, viewMotions, w.motions)
	b = append(b, w.fields...)
	w.body = b

	w.out = protowire.AppendVarint(w.out, uint64(protowire.SizeTag(messageView)+protowire.SizeBytes(len(w.body))))
	w.out = appendBytes(w.out, messageView, w.body)
	w.leaves, w.moved, w.motions, w.fields = w.leaves[:0], w.moved[:0], w.motions[:0], w.fields[:0]
}
