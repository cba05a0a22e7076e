package gateway

import (
	"bytes"
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"runtime"
	"time"

	"github.com/gobwas/ws"
	"github.com/gobwas/ws/wsutil"
	"go.uber.org/zap"

	"github.com/tickhold/tickhold/net/edge"
	"github.com/tickhold/tickhold/net/internal/quota"
	"github.com/tickhold/tickhold/proto"
)

const (
	// acceptPause is the wait after a failure, such as having no descriptor.
	acceptPause = 100 * time.Millisecond
	// enrolsAtOnce bounds the sockets that wait for a loop, as each has a second descriptor meanwhile.
	enrolsAtOnce = 32
)

// arrival is what is known of a client before its session starts.
type arrival struct {
	address string
	visit   *quota.Visit
	read    []byte
	opened  bool // a hub has it, and counts it out when it closes
}

var turnedAway = map[proto.Reason][]byte{
	proto.Reason_SERVER_FULL:          appendFrame(nil, goodbye(proto.Reason_SERVER_FULL, "the server is full")),
	proto.Reason_SHUTTING_DOWN:        appendFrame(nil, goodbye(proto.Reason_SHUTTING_DOWN, endings[proto.Reason_SHUTTING_DOWN])),
	proto.Reason_TOO_MANY_CONNECTIONS: appendFrame(nil, goodbye(proto.Reason_TOO_MANY_CONNECTIONS, "too many connections have come from your address")),
}

// accept is ours and not gnet's, whose engine stops and drops every player when
// it runs out of descriptors.
func (g *Gateway) accept(ctx context.Context) {
	for {
		socket, err := g.listener.Accept()
		switch {
		case ctx.Err() != nil:
			if err == nil {
				_ = socket.Close()
			}
			return
		case err != nil:
			g.config.Log.Warn("cannot accept a connection", zap.Error(err))
			time.Sleep(acceptPause)
		default:
			if refusal := g.admit(); refusal != proto.Reason_NONE {
				turnAway(socket, refusal)
			} else {
				// A loop takes in sockets once a round, so waiting here for each would admit only one in that time.
				go g.receive(ctx, socket)
			}
		}
	}
}

// receive waits for a PROXY header, if there must be one.
func (g *Gateway) receive(ctx context.Context, socket net.Conn) {
	defer context.AfterFunc(ctx, func() { _ = socket.Close() })()
	if a, refusal := g.identify(socket.RemoteAddr().String()); refusal != proto.Reason_NONE {
		turnAway(socket, refusal)
	} else {
		g.adopt(socket, a)
	}
}

func turnAway(socket net.Conn, reason proto.Reason) {
	if _, secure := socket.(*tls.Conn); !secure { // a new socket's buffer is empty, so this does not wait
		_, _ = socket.Write(turnedAway[reason])
	}
	_ = socket.Close()
}

// admit counts a new connection in, which must then be identified, or counts its refusal.
func (g *Gateway) admit() (refusal proto.Reason) {
	g.gate.RLock()
	defer g.gate.RUnlock()
	switch {
	case g.shut:
		return proto.Reason_SHUTTING_DOWN
	case g.Connections() >= g.config.Limits.Connections:
		g.drops.add(proto.Reason_SERVER_FULL)
		g.config.Log.Warn("refused a connection, because the server is full", zap.Int("connections", g.Connections()))
		return proto.Reason_SERVER_FULL
	}
	g.opened()
	return proto.Reason_NONE
}

// identify returns an arrival that must be adopted, or counts the connection out.
func (g *Gateway) identify(address string) (_ *arrival, refusal proto.Reason) {
	if visit, ok := g.quotas.Arrive(time.Now(), address); ok {
		return &arrival{address: address, visit: visit}, proto.Reason_NONE
	}
	g.closed(nil)
	g.drops.add(proto.Reason_TOO_MANY_CONNECTIONS)
	g.config.Log.Info("refused a connection, because its address has had too many", zap.String("address", address))
	return nil, proto.Reason_TOO_MANY_CONNECTIONS
}

// ServeHTTP takes over a request for a WebSocket, so that a page can connect to its own origin.
func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var a *arrival
	refusal := g.admit()
	if refusal == proto.Reason_NONE {
		a, refusal = g.identify(r.RemoteAddr)
	}
	if refusal != proto.Reason_NONE {
		if socket, _, _, err := ws.UpgradeHTTP(r, w); err == nil {
			_ = wsutil.WriteServerBinary(socket, turnedAway[refusal]) // a page cannot read the status of a refusal
			_ = socket.Close()
		}
		return
	}
	socket, rest, err := http.NewResponseController(w).Hijack()
	if err != nil {
		g.closed(a.visit)
		http.Error(w, "connect with a WebSocket over HTTP/1.1", http.StatusBadRequest)
		return
	}
	read := bytes.NewBufferString("GET / HTTP/1.1\r\nHost: " + r.Host + "\r\n")
	_ = r.Header.WriteSubset(read, map[string]bool{"Cookie": true})
	early, _ := rest.Peek(rest.Reader.Buffered())
	_ = socket.SetDeadline(time.Time{})
	a.read = append(append(read.Bytes(), "\r\n"...), early...)
	g.adopt(socket, a)
}

// adopt gives a socket to a hub.
func (g *Gateway) adopt(socket net.Conn, a *arrival) {
	var err error
	if proxied, ok := socket.(*edge.Proxied); ok {
		socket, err = proxied.Unwrap()
	}
	g.gate.RLock()
	defer g.gate.RUnlock()
	switch _, secure := socket.(*tls.Conn); {
	case err != nil || g.shut:
		_ = socket.Close()
	case secure || runtime.GOOS == "windows": // where a write would block gnet's loop
		g.streams.adopt(socket, a)
	default:
		g.enrolling <- struct{}{}
		err = g.loops[g.turns.Add(1)%uint64(len(g.loops))].enroll(socket, a)
		<-g.enrolling
	}
	if !a.opened {
		g.closed(a.visit)
	}
	if err != nil {
		g.config.Log.Warn("cannot accept a connection", zap.Error(err))
	}
}
