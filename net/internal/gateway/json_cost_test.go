package gateway

import (
	"bytes"
	"fmt"
	"net"
	"testing"
	"time"

	"github.com/gobwas/ws"
	"github.com/gobwas/ws/wsutil"
	"go.uber.org/zap"
	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/worldtest"
)

// While every turn to convert is taken, as under more JSON than the server can handle, the only loop and the hub of
// the streams both go on.
func TestNoBinaryClientWaitsForJSON(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(err)
	g, err := Start(Config{
		World: worldtest.Sketch(t, "-- town --\n."), Log: zap.NewNop(), Loops: 1,
		Passwords: Passwords{Workers: 1, Queue: 1},
		Limits: Limits{
			Connections: 9, FrameIn: 4096, Unsent: 1 << 20, Rate: 9, Burst: 9,
			HelloTimeout: time.Hour, LoginTimeout: time.Hour, IdleTimeout: time.Hour,
		},
	}, listener)
	must(err)
	defer g.Close()
	for range cap(g.json.turns) {
		<-g.json.turns
	}
	url := "ws://" + listener.Addr().String()
	waiting, _, _, err := ws.Dialer{Protocols: []string{proto.JSONSubprotocol}}.Dial(t.Context(), url)
	must(err)
	defer waiting.Close()
	must(wsutil.WriteClientText(waiting, []byte(`{"hello": {"version": 1}}`)))

	// The second is served as a stream, since its request mentions JSON, but it does not ask for it.
	for _, address := range []string{url, url + "/tickhold.json"} {
		binary, err := client.Dial(t.Context(), address, new(client.Maps))
		must(err)
		must(binary.Request(t.Context(), client.Ping(1)))
		must(binary.Close())
	}
	for range cap(g.json.turns) {
		g.json.turns <- time.Time{}
	}
	if answer, err := wsutil.ReadServerText(waiting); !bytes.Contains(answer, []byte("welcome")) {
		t.Errorf("the JSON client read %q: %v", answer, err)
	}
}

// FuzzJSON checks that whatever passes as JSON passes in binary too, and that every error can be sent.
func FuzzJSON(f *testing.F) {
	f.Add(`{"command": {"seq": 1, "x": [], "offer": {"goods": [{"count": "-1"}]}}}`)
	f.Add(`{"x": null, "command": {"chat": {"channel": "PARTY"}, "steer": null}}`)
	f.Add("{\"\xff\": 1}")
	converter := newJSONConverter(func() *servedWorld { return new(servedWorld) })
	f.Fuzz(func(t *testing.T, text string) {
		body, err := converter.toBinary([]byte(text))
		if m := new(proto.ClientMessage); err != nil {
			_, err = protobuf.Marshal(goodbye(proto.Reason_GARBLED, err.Error()))
		} else if err = protobuf.Unmarshal(body, m); m.Body == nil {
			t.Errorf("%q has passed with no body", text)
		}
		if err != nil {
			t.Error(err)
		}
	})
}

// BenchmarkJSON measures what the gateway does for one message of a WebSocket, other than its system calls. A client
// that speaks JSON costs what a binary one does, and then the conversion.
func BenchmarkJSON(b *testing.B) {
	converter := newJSONConverter(nil)
	for _, movers := range []int{1, 10, 100} {
		view := &proto.View{Epoch: 3, Time: 1_800_000_000_000, Ack: 40, Answers: []*proto.Answer{{Seq: 40}}}
		for i := range int32(movers) {
			view.Moved = append(view.Moved, uint64(1000+i))
			view.Motions = append(view.Motions, 9000+i, 7000-i, 1086, -1086)
		}
		frame := appendFrame(nil, &proto.ServerMessage{Body: &proto.ServerMessage_View{View: view}})
		for _, form := range []string{"binary", "json"} {
			b.Run(fmt.Sprintf("view_of_%d/%s", movers, form), func(b *testing.B) {
				var wrapped, text bytes.Buffer
				sent := &wrapped
				for b.Loop() {
					wrapped.Reset()
					_ = ws.WriteFrame(&wrapped, ws.NewBinaryFrame(frame))
					if form == "json" {
						sent = &text
						text.Reset()
						_ = converter.writeAsText(&text, nil, wrapped.Bytes())
					}
				}
				b.ReportMetric(float64(sent.Len()), "bytes")
			})
		}
	}
	text := []byte(`{"command":{"seq":40,"epoch":"3","steer":{"x":1,"y":-1}}}`)
	body, _ := converter.toBinary(text)
	b.Run("steer/binary", func(b *testing.B) {
		for b.Loop() {
			commonCommand(body)
		}
		b.ReportMetric(float64(1+len(body)), "bytes")
	})
	b.Run("steer/json", func(b *testing.B) {
		for b.Loop() {
			body, _ := converter.toBinary(text)
			commonCommand(body)
		}
		b.ReportMetric(float64(len(text)), "bytes")
	})
}
