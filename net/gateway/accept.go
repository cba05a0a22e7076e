package gateway

import (
	"bytes"
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"time"

	"github.com/gobwas/ws"
	"github.com/gobwas/ws/wsutil"
	"go.uber.org/zap"

	"github.com/tickhold/tickhold/net/edge"
	"github.com/tickhold/tickhold/proto"
)

// acceptPause is the wait after a failure, such as having no descriptor.
const acceptPause = 100 * time.Millisecond

// arrival is what is known of a client before its session starts.
type arrival struct {
	address string
	read    []byte
	opened  bool // a hub has it, and counts it out when it closes
}

// accept is ours and not gnet's, whose engine stops and drops every player when
// it runs out of descriptors.
func (g *Gateway) accept(ctx context.Context) {
	for {
		socket, err := g.listener.Accept()
		_, plain := socket.(*net.TCPConn)
		switch {
		case ctx.Err() != nil:
			if err == nil {
				_ = socket.Close()
			}
			return
		case err != nil:
			g.config.Log.Warn("cannot accept a connection", zap.Error(err))
			time.Sleep(acceptPause)
		case !g.admit():
			if plain { // a new socket's buffer is empty, so this does not wait
				_, _ = socket.Write(serverFull)
			}
			_ = socket.Close()
		default:
			// A loop takes in sockets once a round, so waiting here for each would admit only one in that time.
			go func() {
				defer context.AfterFunc(ctx, func() { _ = socket.Close() })()
				g.adopt(socket, nil)
			}()
		}
	}
}

var serverFull = appendFrame(nil, goodbye(proto.Reason_SERVER_FULL, "the server is full"))

// admit counts a new connection in, which must then be adopted, or counts its refusal.
func (g *Gateway) admit() bool {
	g.gate.RLock()
	defer g.gate.RUnlock()
	if g.shut {
		return false
	}
	if g.Connections() < g.config.Limits.Connections {
		g.opened()
		return true
	}
	g.drops.add(proto.Reason_SERVER_FULL)
	g.config.Log.Warn("refused a connection, because the server is full", zap.Int("connections", g.Connections()))
	return false
}

// ServeHTTP takes over a request for a WebSocket, so that a page can connect to its own origin.
func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !g.admit() {
		if socket, _, _, err := ws.UpgradeHTTP(r, w); err == nil {
			_ = wsutil.WriteServerBinary(socket, serverFull) // a page cannot read the status of a refusal
			_ = socket.Close()
		}
		return
	}
	socket, rest, err := http.NewResponseController(w).Hijack()
	if err != nil {
		g.closed()
		http.Error(w, "connect with a WebSocket over HTTP/1.1", http.StatusBadRequest)
		return
	}
	read := bytes.NewBufferString("GET / HTTP/1.1\r\nHost: " + r.Host + "\r\n")
	_ = r.Header.WriteSubset(read, map[string]bool{"Cookie": true})
	early, _ := rest.Peek(rest.Reader.Buffered())
	_ = socket.SetDeadline(time.Time{})
	g.adopt(socket, append(append(read.Bytes(), "\r\n"...), early...))
}

// adopt gives a socket to a hub. It waits for a PROXY header, if there must be one.
func (g *Gateway) adopt(socket net.Conn, read []byte) {
	a, err := &arrival{address: socket.RemoteAddr().String(), read: read}, error(nil)
	if proxied, ok := socket.(*edge.Proxied); ok {
		socket, err = proxied.Unwrap()
	}
	g.gate.RLock()
	defer g.gate.RUnlock()
	switch _, secure := socket.(*tls.Conn); {
	case err != nil || g.shut:
		_ = socket.Close()
	case secure:
		g.streams.adopt(socket, a)
	default:
		err = g.loops[g.turns.Add(1)%uint64(len(g.loops))].enroll(socket, a)
	}
	if !a.opened {
		g.closed()
	}
	if err != nil {
		g.config.Log.Warn("cannot accept a connection", zap.Error(err))
	}
}
