package proto

import (
	"encoding/binary"
	"errors"
	"fmt"

	protobuf "google.golang.org/protobuf/proto"
)

// ErrFrameTooLarge is returned for a length prefix above the reader's limit.
var ErrFrameTooLarge = errors.New("frame too large")

// JSONSubprotocol is the subprotocol of a WebSocket on which each text message is one message in protobuf's
// standard JSON form, in place of frames.
const JSONSubprotocol = "tickhold.json"

// maxPrefix is the longest length prefix, enough for a frame of 256 MiB.
const maxPrefix = 4

// AppendFrame appends m to dst as one frame. It fails only if m holds a string
// that is not UTF-8.
func AppendFrame(dst []byte, m protobuf.Message) ([]byte, error) {
	framed := binary.AppendUvarint(dst, uint64(protobuf.Size(m)))
	framed, err := protobuf.MarshalOptions{UseCachedSize: true}.MarshalAppend(framed, m)
	if err != nil {
		return dst, fmt.Errorf("encode frame: %w", err)
	}
	return framed, nil
}

// SplitFrame returns the body of the first frame in data, and the number of
// bytes that the frame takes, which is 0 while it is incomplete. A frame above
// limit is refused from its prefix alone, so its body need never be buffered.
func SplitFrame(data []byte, limit int) (body []byte, size int, err error) {
	length, prefix := binary.Uvarint(data[:min(len(data), maxPrefix)])
	if prefix == 0 && len(data) >= maxPrefix || length > uint64(limit) {
		return nil, 0, ErrFrameTooLarge
	}
	size = prefix + int(length)
	if prefix == 0 || len(data) < size {
		return nil, 0, nil
	}
	return data[prefix:size], size, nil
}
