package gateway

import (
	"net"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/worldtest"
)

// On an overloaded server, the next delivery is always waiting by the end of the last.
func TestEndlessDeliveriesDoNotKeepALoopFromReading(t *testing.T) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	g, err := Start(Config{
		World: worldtest.Sketch(t, "-- town --\n..."), Log: zap.NewNop(), Realm: deafRealm{},
		Loops: 1, ReadPause: time.Millisecond,
		Limits: Limits{
			Connections: 1, FrameIn: 2048, Unsent: 1 << 20, Rate: 1, Burst: 9,
			HelloTimeout: time.Hour, LoginTimeout: time.Hour, IdleTimeout: time.Hour,
		},
	}, listener)
	if err != nil {
		t.Fatal(err)
	}
	defer g.Close()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()

	var begun, over atomic.Bool
	defer over.Store(true)
	var visitForEver func(*session)
	visitForEver = func(*session) {
		if !over.Load() {
			g.visitSockets(visitForEver)
		}
	}
	for !begun.Load() { // The loop may not have the connection yet.
		g.visitSockets(func(s *session) {
			if begun.CompareAndSwap(false, true) {
				visitForEver(s)
			}
		})
		runtime.Gosched()
	}
	hello := &proto.ClientMessage{Body: &proto.ClientMessage_Hello{Hello: &proto.Hello{Version: proto.Version}}}
	_, _ = conn.Write(appendFrameOf(nil, hello))
	_ = conn.SetReadDeadline(time.Now().Add(20 * time.Second))
	_, err = conn.Read(make([]byte, 1))
	if err != nil {
		t.Errorf("the client got no welcome: %v", err)
	}
}
