package client

import (
	"bytes"
	"math"
	"testing"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
)

func FuzzTheFastEncoderAgreesWithTheGeneratedOne(f *testing.F) {
	f.Add(uint32(0), uint64(0), int32(0), int32(0))
	f.Add(uint32(1), uint64(300), int32(-1), int32(64))
	f.Add(uint32(math.MaxUint32), uint64(math.MaxUint64), int32(math.MinInt32), int32(math.MaxInt32))
	f.Fuzz(func(t *testing.T, seq uint32, id uint64, x, y int32) {
		for _, c := range []*proto.Command{Steer(x, y), Walk(nav.Cell{X: x, Y: y}), Attack(id), PickUp(id)} {
			c.Seq, c.Epoch = seq, id
			message := &proto.ClientMessage{Body: &proto.ClientMessage_Command{Command: c}}
			want, _ := proto.AppendFrame([]byte("before"), message)
			if got, err := appendCommand([]byte("before"), c); err != nil || !bytes.Equal(got, want) {
				t.Errorf("{%v}: got %x, %v; want %x", c, got, err, want)
			}
		}
	})
}
