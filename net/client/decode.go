package client

import (
	"hash/maphash"
	"slices"
	"sync"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"
	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/net/internal/scan"
	"github.com/tickhold/tickhold/proto"
)

const field, sized = scan.Field, scan.Sized

// decoder decodes one view after another into the same memory. The generated code
// allocates for each entry, which would be most of what a bot costs.
type decoder struct {
	message proto.ServerMessage
	body    proto.ServerMessage_View
	view    proto.View
	names   names
}

// names has recent names by their hash, so that clients who see the same entity share one copy of its name.
type names [1024]string

var nameSeed = maphash.MakeSeed()

// read returns a text, and whether that is UTF-8.
func (n *names) read(text []byte) (_ string, ok bool) {
	kept := &n[maphash.Bytes(nameSeed, text)%uint64(len(n))]
	if *kept != string(text) {
		if !utf8.Valid(text) {
			return "", false
		}
		*kept = string(text)
	}
	return *kept, true
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

// decode returns a message that is valid until the next call.
func (d *decoder) decode(data []byte) (*proto.ServerMessage, error) {
	view, ok := scan.Only(data, 1*field+sized)
	ok = ok && readView(view, &d.view, &d.names)
	if ok {
		d.body.View, d.message.Body = &d.view, &d.body
		return &d.message, nil
	}
	return decodeAfresh(data)
}

func decodeAfresh(data []byte) (*proto.ServerMessage, error) {
	m := new(proto.ServerMessage)
	return m, protobuf.Unmarshal(data, m)
}

// Each of these reports false for whatever it does not expect.

func readView(data []byte, v *proto.View, names *names) bool {
	*v = proto.View{
		Leaves: v.Leaves[:0], Enters: v.Enters[:0], Moved: v.Moved[:0], Motions: v.Motions[:0],
		Statuses: v.Statuses[:0], Events: v.Events[:0], Answers: v.Answers[:0], Appearances: v.Appearances[:0],
	}
	ok := true
	for f := scan.Of(data); ok && f.Next(); {
		switch f.Tag {
		case 1 * field:
			v.Epoch = f.Number
		case 2 * field:
			v.Time = f.Number
		case 3 * field:
			v.Ack = uint32(f.Number)
		case 4*field + sized:
			ok = readIDs(f.Bytes, &v.Leaves)
		case 5*field + sized:
			ok = readEntity(f.Bytes, another(&v.Enters), names)
		case 6*field + sized:
			ok = readIDs(f.Bytes, &v.Moved)
		case 7*field + sized:
			ok = readSigned(f.Bytes, &v.Motions)
		case 8*field + sized:
			ok = readStatus(f.Bytes, another(&v.Statuses))
		case 9*field + sized:
			ok, v.Self = v.Self == nil, new(proto.Self)
			ok = ok && readSelf(f.Bytes, v.Self)
		case 10*field + sized:
			ok = readEvent(f.Bytes, another(&v.Events))
		case 11*field + sized:
			ok = readAnswer(f.Bytes, another(&v.Answers))
		case 12*field + sized:
			ok = readRare(f.Bytes, &v.Bag)
		case 13*field + sized:
			ok = readRare(f.Bytes, &v.Journal)
		case 14*field + sized:
			ok = readRare(f.Bytes, &v.Skillbook)
		case 15*field + sized:
			ok = readRare(f.Bytes, &v.Vigour)
		case 16*field + sized:
			v.Appearances = append(v.Appearances, nil)
			ok = readRare(f.Bytes, &v.Appearances[len(v.Appearances)-1])
		case 17*field + sized:
			ok = readRare(f.Bytes, &v.Sheet)
		case 18*field + sized:
			ok = readRare(f.Bytes, &v.Recipes)
		case 19*field + sized:
			ok = readRare(f.Bytes, &v.Barriers)
		case 20*field + sized:
			ok = readRare(f.Bytes, &v.ObjectStates)
		default:
			ok = false
		}
	}
	return ok
}

// another lengthens a list, and returns its last item, which may be an old one.
func another[T any](list *[]*T) *T {
	n := len(*list)
	if n == cap(*list) {
		*list = append(*list, nil)
	}
	*list = (*list)[:n+1]
	if (*list)[n] == nil {
		(*list)[n] = new(T)
	}
	return (*list)[n]
}

func readIDs(data []byte, ids *[]uint64) bool {
	for len(data) > 0 {
		id, size := protowire.ConsumeVarint(data)
		if size < 0 {
			return false
		}
		*ids, data = append(*ids, id), data[size:]
	}
	return true
}

// readSigned is for the list that is most of all bytes. It takes no branch on how long
// a number is, which no CPU can predict.
func readSigned(data []byte, numbers *[]int32) bool {
	list := slices.Grow(*numbers, len(data)+1)
	count, list := len(list), list[:len(list)+len(data)+1]
	value, shift := uint32(0), uint32(0)
	for _, b := range data {
		if shift > 28 {
			return false
		}
		value |= uint32(b&0x7f) << (shift & 31)
		list[count] = int32(value>>1) ^ -int32(value&1)
		more := uint32(b >> 7)
		count, value, shift = count+1-int(more), value&-more, (shift+7)&-more
	}
	*numbers = list[:count]
	return shift == 0
}

// readRare decodes into a new message, which a view may keep.
func readRare[T any, M interface {
	*T
	protobuf.Message
}](data []byte, into *M) bool {
	if *into != nil {
		return false
	}
	*into = new(T)
	return protobuf.Unmarshal(data, *into) == nil
}

func readEntity(data []byte, e *proto.Entity, names *names) bool {
	spare, ok := e.Status, true
	*e = proto.Entity{}
	if spare == nil {
		spare = new(proto.Status)
	}
	for f := scan.Of(data); ok && f.Next(); {
		switch f.Tag {
		case 1*field + sized:
			ok, e.Status = e.Status == nil && readStatus(f.Bytes, spare), spare
		case 2 * field:
			e.Kind = proto.Kind(f.Number)
		case 3*field + sized:
			e.Name, ok = names.read(f.Bytes)
		case 4 * field:
			e.X = f.Signed()
		case 5 * field:
			e.Y = f.Signed()
		case 6 * field:
			e.Vx = f.Signed()
		case 7 * field:
			e.Vy = f.Signed()
		case 8*field + sized:
			ok = readRare(f.Bytes, &e.Loot)
		case 9*field + sized:
			e.Look, ok = names.read(f.Bytes)
		case 10*field + sized:
			ok = readRare(f.Bytes, &e.Appearance)
		case 11*field + sized:
			ok = readRare(f.Bytes, &e.Object)
		default:
			ok = false
		}
	}
	return ok
}

func readSelf(data []byte, s *proto.Self) bool {
	ok := true
	for f := scan.Of(data); ok && f.Next(); {
		switch f.Tag {
		case 1 * field:
			s.Experience = f.Number
		case 2 * field:
			s.NextLevel = f.Number
		case 3*field + sized:
			ok = readIDs(f.Bytes, &s.TargetedBy)
		case 4 * field:
			s.Revision = f.Number
		case 5 * field:
			s.DurableRevision = f.Number
		case 6*field + sized:
			ok = readRare(f.Bytes, &s.Death)
		case 7 * field:
			s.Speed = uint32(f.Number)
		case 8 * field:
			s.Reach = uint32(f.Number)
		case 9 * field:
			s.CooldownMs = uint32(f.Number)
		default:
			ok = false
		}
	}
	return ok
}

// readNumbers reads a message of nothing but numbers, in the fields from 1 to len(into).
func readNumbers(data []byte, into []uint64) bool {
	for f := scan.Of(data); f.Next(); {
		if f.Tag%field != 0 || f.Tag == 0 || f.Tag/field > uint64(len(into)) {
			return false
		}
		into[f.Tag/field-1] = f.Number
	}
	return true
}

func readStatus(data []byte, s *proto.Status) bool {
	var n [7]uint64
	ok := readNumbers(data, n[:])
	*s = proto.Status{
		Id: n[0], State: proto.State(n[1]), Health: uint32(n[2]), MaxHealth: uint32(n[3]), Level: uint32(n[4]),
		Target: n[5], Facing: uint32(n[6]),
	}
	return ok
}

func readAnswer(data []byte, a *proto.Answer) bool {
	var n [3]uint64
	ok := readNumbers(data, n[:])
	*a = proto.Answer{Seq: uint32(n[0]), Refusal: proto.Reason(n[1]), WaitMs: uint32(n[2])}
	return ok
}

func readEvent(data []byte, e *proto.Event) bool {
	var n [4]uint64
	hit, ok := scan.Only(data, 1*field+sized)
	ok = ok && e.GetHit() != nil && readNumbers(hit, n[:])
	if ok {
		*e.GetHit() = proto.Hit{Attacker: n[0], Target: n[1], Damage: uint32(n[2]), Fatal: n[3] != 0}
		return true
	}
	return protobuf.Unmarshal(data, e) == nil
}
