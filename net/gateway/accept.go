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
		case g.full():
			if plain { // a new socket's buffer is empty, so this does not wait
				_, _ = socket.Write(serverFull)
			}
			_ = socket.Close()
		case plain:
			g.adopt(socket, nil)
		default:
			g.opened() // it counts while its header is awaited
			go func() {
				defer g.closed()
				defer context.AfterFunc(ctx, func() { _ = socket.Close() })()
				g.adopt(socket, nil)
			}()
		}
	}
}

var serverFull = appendFrame(nil, goodbye(proto.Reason_SERVER_FULL, "the server is full"))

// full reports whether a connection must be refused, and counts that.
func (g *Gateway) full() bool {
	if g.Connections() < g.config.Limits.Connections {
		return false
	}
	g.drops.add(proto.Reason_SERVER_FULL)
	g.config.Log.Warn("refused a connection, because the server is full", zap.Int("connections", g.Connections()))
	return true
}

// ServeHTTP takes over a request for a WebSocket, so that a page can connect to its own origin.
func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if g.full() {
		if socket, _, _, err := ws.UpgradeHTTP(r, w); err == nil {
			_ = wsutil.WriteServerBinary(socket, serverFull) // a page cannot read the status of a refusal
			_ = socket.Close()
		}
		return
	}
	socket, rest, err := http.NewResponseController(w).Hijack()
	if err != nil {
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
	a, err := arrival{socket.RemoteAddr().String(), read}, error(nil)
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
	if err != nil {
		g.config.Log.Warn("cannot accept a connection", zap.Error(err))
	}
}
