package gateway

import (
	"context"
	"net"
	"time"

	"github.com/panjf2000/gnet/v2"
	"go.uber.org/zap"

	"github.com/tickhold/tickhold/proto"
)

// socketBuffer is small, because what the kernel holds is hidden from the limit
// on unsent output.
const socketBuffer = 64 << 10

// loop is one gnet event loop, and the hub of its connections.
type loop struct {
	gnet.BuiltinEventEngine
	engine *gnet.Client
	hub    *hub
	pause  *readPause
}

func startLoop(g *Gateway) (*loop, error) {
	l := &loop{hub: newHub(g), pause: newReadPause(g.config.ReadPause)}
	log := g.config.Log.Named("gnet")
	if log.Core().Enabled(zap.WarnLevel) {
		log = log.WithOptions(zap.IncreaseLevel(zap.WarnLevel))
	}
	var err error
	l.engine, err = gnet.NewClient(l, gnet.WithLogger(log.Sugar()), gnet.WithSocketSendBuffer(socketBuffer))
	if err != nil {
		return nil, err
	}
	return l, l.engine.Start()
}

// enroll hands a socket to the loop, and waits until it has opened there.
func (l *loop) enroll(socket net.Conn, a *arrival) error {
	defer l.pause.forbid()()
	_, err := l.engine.EnrollContext(socket, a)
	return err
}

func (l *loop) OnOpen(c gnet.Conn) ([]byte, gnet.Action) {
	events := c.EventLoop()
	l.hub.runOn(func() {
		// It fails only once the loop has stopped, and has no connections to serve.
		_ = events.Execute(context.Background(), l)
		l.pause.end()
	})
	a, now := c.Context().(*arrival), time.Now()
	conn := l.hub.open(socket{c}, a, now)
	c.SetContext(conn)
	used := conn.receive(now, a.read)
	if used < len(a.read) {
		conn.session.drop(proto.Reason_GARBLED, "wait for the end of the handshake")
	}
	conn.flush()
	return nil, gnet.None
}

// Run is called by gnet for each Execute.
func (l *loop) Run(context.Context) error {
	l.pause.clearEnd()
	l.hub.deliver(time.Now())
	return nil
}

func (l *loop) OnTraffic(c gnet.Conn) gnet.Action {
	conn := c.Context().(*connection)
	data, _ := c.Peek(-1) // asking for all that there is cannot fail
	used := conn.receive(time.Now(), data)
	if used > 0 {
		_, _ = c.Discard(used)
	}
	conn.flush()
	l.pause.plan(c.EventLoop())
	return gnet.None
}

func (l *loop) OnClose(c gnet.Conn, _ error) gnet.Action {
	c.Context().(*connection).closed()
	return gnet.None
}

// socket is the transport of a gnet connection.
type socket struct{ conn gnet.Conn }

func (s socket) write(frames []byte) (unsent int) {
	if _, err := s.conn.Write(frames); err != nil {
		return 0 // gnet has closed the connection, and called OnClose
	}
	return s.conn.OutboundBuffered()
}

func (s socket) close() { _ = s.conn.Close() }
