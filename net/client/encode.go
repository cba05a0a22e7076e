package client

import (
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/tickhold/tickhold/proto"
)

// appendCommand appends the frame of a command. Steering, walking and attacking are nearly all that bots send, so it
// writes those itself, which is several times faster than the generated code.
func appendCommand(dst []byte, c *proto.Command) ([]byte, error) {
	var buffer [40]byte
	body := appendNumber(buffer[:0], 1*field, uint64(c.Seq))
	body = appendNumber(body, 2*field, c.Epoch)
	switch steer, walk := c.GetSteer(), c.GetWalk(); {
	case steer != nil:
		body = appendVector(body, 3*field, steer.X, steer.Y)
	case walk != nil:
		body = appendVector(body, 4*field, walk.X, walk.Y)
	case c.GetAttack() != 0:
		body = appendNumber(body, 7*field, c.GetAttack())
	default:
		return proto.AppendFrame(dst, &proto.ClientMessage{Body: &proto.ClientMessage_Command{Command: c}})
	}
	// Every length here is under 128, and so takes one byte.
	return append(append(dst, byte(len(body)+2), byte(1*field+sized), byte(len(body))), body...), nil
}

func appendNumber(dst []byte, tag byte, n uint64) []byte {
	if n == 0 {
		return dst
	}
	return protowire.AppendVarint(append(dst, tag), n)
}

func appendVector(dst []byte, tag byte, x, y int32) []byte {
	dst = append(dst, tag+byte(sized), 0)
	start := len(dst)
	dst = appendNumber(dst, 1*field, protowire.EncodeZigZag(int64(x)))
	dst = appendNumber(dst, 2*field, protowire.EncodeZigZag(int64(y)))
	dst[start-1] = byte(len(dst) - start)
	return dst
}
