package gateway

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
)

func FuzzTheFastDecoderAgreesWithTheGeneratedOne(f *testing.F) {
	commands := []*proto.Command{
		client.Steer(-1000, 0), client.Steer(0, 0), client.Walk(nav.Cell{X: 3, Y: -1 << 31}), client.Attack(1 << 63),
	}
	for _, c := range commands {
		c.Seq, c.Epoch = 300, 2
		data, _ := protobuf.Marshal(&proto.ClientMessage{Body: &proto.ClientMessage_Command{Command: c}})
		if _, ok := commonCommand(data); !ok {
			f.Errorf("{%v} did not take the fast path", c)
		}
		for i := range data {
			f.Add(append(append(data[:i:i], data[i]^byte(1<<(i%8))), data[i+1:]...))
		}
		f.Add(data)
		f.Add(append(data, data...))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var m proto.ClientMessage
		if got, ok := commonCommand(data); !ok {
			return
		} else if err := protobuf.Unmarshal(data, &m); err != nil || m.GetCommand() == nil {
			t.Errorf("got %+v, from {%v}, %v", got, &m, err)
		} else if diff := cmp.Diff(commandOf(m.GetCommand()), got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}
