// Package wire writes the frames that a zone sends. It builds each View from
// pieces that are encoded once and shared by everyone who sees them.
package wire

import (
	"encoding/binary"
	"math/bits"

	"google.golang.org/protobuf/encoding/protowire"
	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/proto"
)

// The field numbers of ServerMessage, View, Entity and Answer.
const (
	messageView    = 1
	messageArrival = 2

	viewEpoch       = 1
	viewTime        = 2
	viewAck         = 3
	viewLeaves      = 4
	viewEnters      = 5
	viewMoved       = 6
	viewMotions     = 7
	viewStatuses    = 8
	viewSelf        = 9
	viewEvents      = 10
	viewAnswers     = 11
	viewAppearances = 16

	entityX = 4 // y, vx and vy follow

	answerSeq     = 1
	answerRefusal = 2
	answerWait    = 3
)

// Motion is an entity's entries in the lists moved and motions. They are padded,
// because to copy a fixed size takes a fraction of the time.
type Motion struct {
	id                                 [idRoom]byte
	position, velocity                 [pairRoom]byte
	idSize, positionSize, velocitySize uint8
}

// A pair has room for two varints, and for the whole word in which the second is written.
const idRoom, pairRoom = binary.MaxVarintLen64, 16

// SetCourse encodes an entity's id and velocity.
func (m *Motion) SetCourse(id uint64, vx, vy int32) {
	m.idSize = uint8(binary.PutUvarint(m.id[:], id))
	m.velocitySize = putPair(&m.velocity, vx, vy)
}

// SetPosition encodes where it is.
func (m *Motion) SetPosition(x, y int32) { m.positionSize = putPair(&m.position, x, y) }

func putPair(pair *[pairRoom]byte, x, y int32) (size uint8) {
	first, firstSize := signedVarint(x)
	second, secondSize := signedVarint(y)
	binary.LittleEndian.PutUint64(pair[:], first)
	binary.LittleEndian.PutUint64(pair[firstSize&7:], second)
	return uint8(firstSize + secondSize)
}

// signedVarint returns the bytes of a sint32 in a word. Sizes are too mixed to predict, so it has no branch.
func signedVarint(n int32) (word uint64, size uint) {
	v := uint64(uint32(n<<1 ^ n>>31))
	size = (uint(bits.Len64(v|1)) + 6) / 7
	spread := v&0x7f | v<<1&0x7f00 | v<<2&0x7f0000 | v<<3&0x7f000000 | v<<4&0x7f00000000
	return spread | 0x80808080>>((40-8*size)&63), size
}

// Description is an entity without its motion.
type Description struct {
	status     [statusRoom]byte // as a field of a View, padded like a Motion
	statusSize uint8
	encoded    []byte
}

// statusRoom holds a tag, a length, and the seven fields of a Status.
const statusRoom = 47

// Set encodes an entity that has a status, and no position or velocity.
func (d *Description) Set(e *proto.Entity) {
	d.encoded, _ = protobuf.MarshalOptions{}.MarshalAppend(d.encoded[:0], e) // names are UTF-8
	_, _, size := protowire.ConsumeField(d.encoded)                          // the status comes first
	d.statusSize = uint8(copy(d.status[:size], d.encoded))
	d.status[0] = byte(protowire.EncodeTag(viewStatuses, protowire.BytesType))
}

// AppendSelf appends a field of a View.
func AppendSelf(dst []byte, s *proto.Self) []byte { return appendMessage(dst, viewSelf, s) }

// AppendAppearance appends a field of a View.
func AppendAppearance(dst []byte, a *proto.Appearance) []byte {
	return appendMessage(dst, viewAppearances, a)
}

// AppendPart appends the fields of a View, such as its bag. Like appendMessage, it adds none that cannot be encoded.
func AppendPart(dst []byte, v *proto.View) []byte {
	if encoded, err := (protobuf.MarshalOptions{}).MarshalAppend(dst, v); err == nil {
		return encoded
	}
	return dst
}

// AppendEnter appends a field of a View.
func AppendEnter(dst []byte, e *proto.Entity) []byte { return appendMessage(dst, viewEnters, e) }

// AppendEvent appends a field of a View.
func AppendEvent(dst []byte, e *proto.Event) []byte { return appendMessage(dst, viewEvents, e) }

// AppendAnswer appends a field of a View.
func AppendAnswer(dst []byte, seq uint32, refusal proto.Reason, waitMS uint32) []byte {
	var buffer [24]byte
	answer := appendNumber(buffer[:0], answerSeq, uint64(seq))
	answer = appendNumber(answer, answerRefusal, uint64(refusal))
	answer = appendNumber(answer, answerWait, uint64(waitMS))
	return appendBytes(dst, viewAnswers, answer)
}

func appendNumber(dst []byte, field protowire.Number, n uint64) []byte {
	if n == 0 {
		return dst
	}
	return protowire.AppendVarint(protowire.AppendTag(dst, field, protowire.VarintType), n)
}

func appendBytes(dst []byte, field protowire.Number, b []byte) []byte {
	if len(b) == 0 {
		return dst
	}
	return protowire.AppendBytes(protowire.AppendTag(dst, field, protowire.BytesType), b)
}

// sizeOfBytes returns how much appendBytes appends, for a field below 16.
func sizeOfBytes(b []byte) int {
	if len(b) == 0 {
		return 0
	}
	return 1 + protowire.SizeBytes(len(b))
}

// appendMessage appends nothing if m holds text that is not UTF-8. Names and
// speech are checked on their way in, so that does not happen.
func appendMessage(dst []byte, field protowire.Number, m protobuf.Message) []byte {
	if framed, err := proto.AppendFrame(protowire.AppendTag(dst, field, protowire.BytesType), m); err == nil {
		return framed
	}
	return dst
}
