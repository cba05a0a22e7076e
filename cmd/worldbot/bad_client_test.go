//go:build unix

package main

import (
	"bufio"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protodelim"
	protobuf "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/tickhold/tickhold/proto"
)

// badClient is a client that breaks the protocol's rules, on a loopback address of its own.
type badClient struct {
	t      *testing.T
	server string
	from   net.IP
}

var villains atomic.Uint32

func newBadClient(t *testing.T, server string) badClient {
	n := villains.Add(1)
	return badClient{t, server, net.IPv4(127, 1, byte(n/250), byte(n%250+1))}
}

// line is one of its connections.
type line struct {
	net.Conn
	t          *testing.T
	in         *bufio.Reader
	seq        uint32
	epoch      uint64
	characters []*proto.CharacterSummary
}

func (v badClient) dial() *line {
	v.t.Helper()
	conn, err := (&net.Dialer{LocalAddr: &net.TCPAddr{IP: v.from}}).DialContext(v.t.Context(), "tcp", v.server)
	if err != nil {
		v.t.Fatal(err)
	}
	v.t.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(2 * time.Minute))
	return &line{Conn: conn, t: v.t, in: bufio.NewReader(conn)}
}

var hello = &proto.ClientMessage{Body: &proto.ClientMessage_Hello{Hello: &proto.Hello{Version: proto.Version}}}

func framed(messages ...*proto.ClientMessage) (data []byte) {
	for _, m := range messages {
		data, _ = proto.AppendFrame(data, m)
	}
	return data
}

// greeted returns a connection that has been welcomed, and has had requests granted.
func (v badClient) greeted(requests ...*proto.ClientMessage) *line {
	v.t.Helper()
	l := v.dial()
	for _, m := range append([]*proto.ClientMessage{hello}, requests...) {
		if answer := l.ask(m); answer != "" {
			v.t.Fatalf("%v got %s", m, answer)
		}
	}
	return l
}

// say ignores a failure, which the next read shows.
func (l *line) say(data []byte) { _, _ = l.Write(data) }

// await reads until a message fits, or the connection ends.
func (l *line) await(fits func(*proto.ServerMessage) bool) *proto.ServerMessage {
	l.t.Helper()
	for {
		m := new(proto.ServerMessage)
		err := protodelim.UnmarshalFrom(l.in, m)
		if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
			l.t.Fatal("the server neither answered nor hung up")
		}
		if m.GetAccount() != nil {
			l.characters = m.GetAccount().Characters
		}
		l.epoch = max(l.epoch, m.GetArrival().GetEpoch())
		if err != nil || m.GetGoodbye() != nil || fits(m) {
			return m
		}
	}
}

// closeReason returns why the server hangs up.
func (l *line) closeReason() proto.Reason {
	l.t.Helper()
	return l.await(func(*proto.ServerMessage) bool { return false }).GetGoodbye().GetReason()
}

// ask returns "" for a request that is granted, and otherwise the reason.
func (l *line) ask(request *proto.ClientMessage) string {
	l.t.Helper()
	l.say(framed(request))
	m := l.await(func(m *proto.ServerMessage) bool {
		return m.GetRefused() != nil || m.GetWelcome() != nil || m.GetAccount() != nil ||
			m.GetArrival() != nil || m.GetPong() != nil || m.GetMapChunk() != nil
	})
	reason := max(m.GetRefused().GetReason(), m.GetGoodbye().GetReason())
	if reason != proto.Reason_NONE || m.Body == nil {
		return reason.Label()
	}
	return ""
}

// do returns the answer to a command, which must come.
func (l *line) do(c *proto.Command) proto.Reason {
	l.t.Helper()
	l.seq++
	c.Seq, c.Epoch = l.seq, l.epoch
	l.say(framed(&proto.ClientMessage{Body: &proto.ClientMessage_Command{Command: c}}))
	m := l.await(func(m *proto.ServerMessage) bool { return len(m.GetView().GetAnswers()) > 0 })
	answers := m.GetView().GetAnswers()
	if len(answers) != 1 || answers[0].Seq != l.seq {
		l.t.Fatalf("%.200v got %v", c, m)
	}
	return answers[0].Refusal
}

// everyKind returns a message for each member of a oneof, with all its fields at extremes.
func everyKind[M protobuf.Message](random *rand.Rand, of M, oneof protoreflect.Name) (all []M) {
	members := of.ProtoReflect().Descriptor().Oneofs().ByName(oneof).Fields()
	for i := range members.Len() {
		m := of.ProtoReflect().New()
		setExtreme(random, m, members.Get(i))
		all = append(all, m.Interface().(M))
	}
	return all
}

func setExtreme(random *rand.Rand, m protoreflect.Message, field protoreflect.FieldDescriptor) {
	if !field.IsList() {
		m.Set(field, extreme(random, field, m.NewField(field)))
		return
	}
	for list := m.Mutable(field).List(); list.Len() < 3; {
		list.Append(extreme(random, field, list.NewElement()))
	}
}

func extreme(random *rand.Rand, field protoreflect.FieldDescriptor, empty protoreflect.Value) protoreflect.Value {
	n := []int64{0, 1, -1, math.MaxInt32, math.MinInt32, math.MaxInt64, math.MinInt64}[random.IntN(7)]
	text := []string{
		"", "gold", "town", "\x00\x1b[2J\n", "/", "\u202e", "../..", strings.Repeat("é", 400),
	}[random.IntN(8)]
	switch field.Kind() {
	case protoreflect.MessageKind:
		for fields, i := field.Message().Fields(), 0; i < fields.Len(); i++ {
			setExtreme(random, empty.Message(), fields.Get(i))
		}
		return empty
	case protoreflect.EnumKind:
		return protoreflect.ValueOfEnum(protoreflect.EnumNumber(n))
	case protoreflect.StringKind:
		return protoreflect.ValueOf(text)
	case protoreflect.BytesKind:
		return protoreflect.ValueOf([]byte(text))
	}
	byType := map[string]any{"bool": n > 0, "int32": int32(n), "uint32": uint32(n), "int64": n, "uint64": uint64(n)}
	return protoreflect.ValueOf(byType[fmt.Sprintf("%T", empty.Interface())])
}
