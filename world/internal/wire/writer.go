package wire

import (
	"encoding/binary"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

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
	body                           []byte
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
	w.makeRoom(idRoom + 2*pairRoom)
	ids, numbers := len(w.moved), len(w.motions)
	if ids+idRoom > cap(w.moved) || numbers+2*pairRoom > cap(w.motions) {
		w.moved, w.motions = slices.Grow(w.moved, idRoom), slices.Grow(w.motions, 2*pairRoom)
	}
	velocity := numbers + int(m.positionSize)
	*(*[idRoom]byte)(w.moved[ids : ids+idRoom]) = m.id
	*(*[pairRoom]byte)(w.motions[numbers : numbers+pairRoom]) = m.position
	*(*[pairRoom]byte)(w.motions[velocity : velocity+pairRoom]) = m.velocity
	w.moved, w.motions = w.moved[:ids+int(m.idSize)], w.motions[:velocity+int(m.velocitySize)]
}

// Status adds the status of an entity.
func (w *Writer) Status(d *Description) {
	w.makeRoom(int(d.statusSize))
	at := len(w.fields)
	w.fields = slices.Grow(w.fields, statusRoom)[:at+int(d.statusSize)]
	*(*[statusRoom]byte)(w.fields[at : at+statusRoom]) = d.status
}

// Enter adds an entity that has come into sight, with its position and velocity.
func (w *Writer) Enter(d *Description, x, y, vx, vy int32) {
	var buffer [4 * (1 + binary.MaxVarintLen32)]byte
	motion := buffer[:0]
	for i, n := range [...]int32{x, y, vx, vy} {
		motion = appendNumber(motion, entityX+protowire.Number(i), protowire.EncodeZigZag(int64(n)))
	}
	size := len(d.encoded) + len(motion)
	w.makeRoom(1 + protowire.SizeBytes(size))
	w.fields = protowire.AppendVarint(protowire.AppendTag(w.fields, viewEnters, protowire.BytesType), uint64(size))
	w.fields = append(append(w.fields, d.encoded...), motion...)
}

// Empty reports whether nothing has been added to the client's view.
func (w *Writer) Empty() bool { return w.Size() == 0 && len(w.out) == w.start }

// Field adds what one of the Append functions encoded.
func (w *Writer) Field(field []byte) {
	w.makeRoom(len(field))
	w.fields = append(w.fields, field...)
}

// Fields adds any number of fields. It leaves out one that no frame can hold, as every client would reject that.
func (w *Writer) Fields(fields []byte) {
	for w.Size()+len(fields) > maxContent {
		_, _, n := protowire.ConsumeField(fields)
		if n <= maxContent {
			w.Field(fields[:n])
		}
		fields = fields[n:]
	}
	w.Field(fields)
}

// End returns the client's frames, of which there may be none.
func (w *Writer) End(ack uint32) []byte {
	if w.Size() > 0 {
		w.flush(ack)
	}
	return w.out[w.start:]
}

// Size returns the bytes in the frame that is being written.
func (w *Writer) Size() int { return len(w.leaves) + len(w.moved) + len(w.motions) + len(w.fields) }

func (w *Writer) makeRoom(n int) {
	if w.Size()+n > maxContent {
		w.flush(0)
	}
}

func (w *Writer) flush(ack uint32) {
	head := appendNumber(w.body[:0], viewEpoch, w.epoch)
	head = appendNumber(head, viewTime, w.time)
	head = appendNumber(head, viewAck, uint64(ack))
	w.body = appendBytes(head, viewLeaves, w.leaves)
	size := len(w.body) + sizeOfBytes(w.moved) + sizeOfBytes(w.motions) + len(w.fields)
	out := protowire.AppendVarint(w.out, uint64(1+protowire.SizeBytes(size)))
	out = protowire.AppendVarint(protowire.AppendTag(out, messageView, protowire.BytesType), uint64(size))
	out = appendBytes(append(out, w.body...), viewMoved, w.moved)
	w.out = append(appendBytes(out, viewMotions, w.motions), w.fields...)
	w.leaves, w.moved, w.motions, w.fields = w.leaves[:0], w.moved[:0], w.motions[:0], w.fields[:0]
}
