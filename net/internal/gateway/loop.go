package gateway

import (
	"context"
	"net"
	"sync/atomic"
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

// readPause is a loop's pause after reading. A tick needs its input only once, and waking for
// each packet costs more than reading it. Anything but input ends the pause at once.
type readPause struct {
	length    time.Duration
	planned   bool // only for the loop's goroutine
	timer     *time.Timer
	ended     chan struct{}
	forbidden atomic.Int32
}

func newReadPause(length time.Duration) *readPause {
	return &readPause{length: length, timer: time.NewTimer(0), ended: make(chan struct{}, 1)}
}

// plan has the loop pause once it has read all that is ready.
func (p *readPause) plan(events gnet.EventLoop) {
	if p.length > 0 && !p.planned {
		p.planned = events.Execute(context.Background(), p) == nil
	}
}

// Run is called by gnet.
func (p *readPause) Run(context.Context) error {
	p.planned = false
	if p.forbidden.Load() == 0 {
		p.timer.Reset(p.length)
		select {
		case <-p.timer.C:
		case <-p.ended:
		}
	}
	return nil
}

// end ends the pause that is under way or next, from any goroutine.
func (p *readPause) end() { signal(p.ended) }

// clearEnd clears a call of end, when the loop is already doing the work that it was for.
func (p *readPause) clearEnd() {
	select {
	case <-p.ended:
	default:
	}
}

// forbid keeps the loop awake until allow is called.
func (p *readPause) forbid() (allow func()) {
	p.forbidden.Add(1)
	p.end()
	return func() { p.forbidden.Add(-1) }
}
