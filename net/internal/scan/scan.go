// Package scan reads protobuf fields without allocating, which no generated code does
// for a oneof. It is for fast paths that know the usual shape of a message, and leave
// anything else to the generated code.
package scan

import "google.golang.org/protobuf/encoding/protowire"

// These make a field's tag a constant.
const (
	// Field is the tag of field 1 as a number; field n has n*Field.
	Field = 1 << 3
	// Sized is added to the tag of a string, a message or a packed list.
	Sized = uint64(protowire.BytesType)
)

// Fields steps through the fields of one message.
type Fields struct {
	Tag uint64
	// The field's value is Number, or Bytes if it is sized.
	Number uint64
	Bytes  []byte

	rest []byte
}

// Of returns the fields of an encoded message.
func Of(message []byte) Fields { return Fields{rest: message} }

// Next moves to the next field, and reports whether there is one. Whatever it cannot
// read comes as a last field with the tag 0.
func (f *Fields) Next() bool {
	if len(f.rest) == 0 {
		return false
	}
	tag, n := uint64(f.rest[0]), 0
	f.Number, n = protowire.ConsumeVarint(f.rest[1:])
	rest := f.rest[1+max(n, 0):]
	switch sized := tag%Field == Sized; {
	case n <= 0 || tag >= 0x80 || sized && f.Number > uint64(len(rest)):
		tag, rest = 0, nil
	case sized:
		f.Bytes, rest = rest[:f.Number], rest[f.Number:]
	}
	f.Tag, f.rest = tag, rest
	return true
}

// Signed returns the value of a field of the type sint32.
func (f *Fields) Signed() int32 { return int32(protowire.DecodeZigZag(uint64(uint32(f.Number)))) }

// Only returns the bytes of a message's field, if that has a tag and is the only one.
func Only(message []byte, tag uint64) (_ []byte, ok bool) {
	f := Of(message)
	ok = f.Next() && f.Tag == tag && len(f.rest) == 0
	return f.Bytes, ok
}
