package gateway

import (
	"context"
	"net"
	"os"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/panjf2000/gnet/v2"
	"go.uber.org/zap"

	"github.com/tickhold/tickhold/proto"
)

// socketBuffer is small, because what the kernel holds is hidden from the limit
// on unsent output.
const socketBuffer = 64 << 10

// eventsAtOnce is how many sockets are read or closed before a loop yields, so that ticks run on a single core.
const eventsAtOnce = 64

// loop is one gnet event loop, and the hub of its connections.
type loop struct {
	gnet.BuiltinEventEngine
	engine *gnet.Client
	hub    *hub
	tasks  loopTasks
	pause  *readPause
	// delivering is set during a delivery, until the hub asks for the next.
	delivering atomic.Bool
	events     int // counts the sockets that have been read or closed
}

func startLoop(g *Gateway) (*loop, error) {
	l := &loop{hub: newHub(g, false)}
	l.pause = newReadPause(g.config.ReadPause, &l.tasks)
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

func (l *loop) stop() error {
	l.tasks.stop()
	return l.engine.Stop()
}

// enroll hands a socket to the loop, and waits until it has opened there.
func (l *loop) enroll(socket net.Conn, a *arrival) error {
	defer l.pause.forbid()()
	_, err := l.engine.EnrollContext(socket, a)
	return err
}

func (l *loop) OnOpen(c gnet.Conn) ([]byte, gnet.Action) {
	l.tasks.runOn(c.EventLoop())
	l.hub.runOn(l.scheduleDelivery)
	a, now := c.Context().(*arrival), time.Now()
	l.pause.repeatFrom(now)
	conn := l.hub.open(socket{c}, a, now)
	c.SetContext(conn)
	used := conn.receive(now, a.read)
	if used < len(a.read) {
		conn.session.drop(proto.Reason_GARBLED, "wait for the end of the handshake")
	}
	conn.flush()
	return nil, gnet.None
}

// scheduleDelivery has Run called. During a delivery, it leaves that to the end of Run.
func (l *loop) scheduleDelivery() {
	if !l.delivering.CompareAndSwap(true, false) {
		l.tasks.add(l)
		l.pause.end()
	}
}

// Run is called by gnet for each delivery.
func (l *loop) Run(context.Context) error {
	l.pause.clearEnd()
	l.delivering.Store(true)
	l.pause.midRound.Store(true)
	l.hub.deliver(time.Now())
	l.pause.midRound.Store(false)
	if askedAgain := !l.delivering.Swap(false); askedAgain {
		go l.scheduleDelivery() // By then the loop has gone on to its sockets, so endless output cannot starve input.
	}
	return nil
}

func (l *loop) OnTraffic(c gnet.Conn) gnet.Action {
	conn := c.Context().(*connection)
	data, _ := c.Peek(-1) // asking for all that there is cannot fail
	used := conn.receive(time.Now(), data)
	if conn.websocket != nil && conn.websocket.needsStream {
		moveToStream(c, conn, data)
		return gnet.Close
	}
	if used > 0 {
		_, _ = c.Discard(used)
	}
	conn.flush()
	l.pause.plan()
	l.countEvent()
	return gnet.None
}

// moveToStream has a copy of a socket served as a stream, starting with the bytes that have been read. The loop must
// close its own descriptor before it reads again.
func moveToStream(c gnet.Conn, conn *connection, read []byte) {
	g := conn.hub.gateway
	descriptor, err := c.Dup()
	if err != nil {
		g.config.Log.Warn("cannot accept a connection", zap.Error(err))
		return
	}
	a := &arrival{
		client: conn.client, provisional: conn.provisional, visit: conn.session.visit, read: slices.Clone(read),
	}
	conn.session.visit = nil
	g.opened() // in place of the one that the loop closes
	go func() {
		file := os.NewFile(uintptr(descriptor), "socket")
		socket, err := net.FileConn(file)
		_ = file.Close()
		if err != nil {
			g.config.Log.Warn("cannot accept a connection", zap.Error(err))
			g.closed(a.visit)
			return
		}
		g.adopt(socket, a)
	}()
}

func (l *loop) OnClose(c gnet.Conn, _ error) gnet.Action {
	c.Context().(*connection).closed()
	l.pause.repeatFrom(time.Now())
	l.countEvent()
	return gnet.None
}

// countEvent yields now and then, as thousands of sockets may be ready in one round.
func (l *loop) countEvent() {
	l.events++
	if l.events%eventsAtOnce == 0 {
		was := l.pause.midRound.Swap(true)
		runtime.Gosched()
		l.pause.midRound.Store(was)
	}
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
