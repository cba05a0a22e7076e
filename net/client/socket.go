package client

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"

	"github.com/gobwas/ws"
	"github.com/gobwas/ws/wsutil"

	"github.com/tickhold/tickhold/proto"
)

// Endpoint is where a server listens.
type Endpoint struct {
	// Address is HOST:PORT for TCP, or a URL that starts with tls://, ws:// or wss://.
	Address string
	// TLS, if set, says whom to trust in place of the system's authorities.
	TLS *tls.Config
}

// At returns the endpoint of a node that has the same kind of transport: a stream, or a
// WebSocket. It never leads from an encrypted one to one that is not.
func (e Endpoint) At(node *proto.Node) (Endpoint, error) {
	next := Endpoint{node.GetAddress(), e.TLS}
	if e.hasScheme("ws", "wss") {
		next.Address = cmp.Or(node.GetWebsocket(), next.asWebSocket())
	}
	switch {
	case next.Address == "":
		return e, fmt.Errorf("the node %s has no address", node.GetName())
	case e.hasScheme("tls", "wss") && !next.hasScheme("tls", "wss"):
		return e, fmt.Errorf("the node %s is at %s, which is not encrypted as this connection is",
			node.GetName(), next.Address)
	}
	return next, nil
}

// asWebSocket returns the URL at which a game listener takes WebSockets.
func (e Endpoint) asWebSocket() string {
	switch rest, secure := strings.CutPrefix(e.Address, "tls://"); {
	case secure:
		return "wss://" + rest
	case rest != "":
		return "ws://" + rest
	}
	return ""
}

func (e Endpoint) hasScheme(schemes ...string) bool {
	scheme, _, isURL := strings.Cut(e.Address, "://")
	return isURL && slices.Contains(schemes, scheme)
}

// Open returns the stream of a new connection, whatever carries it.
func (e Endpoint) Open(ctx context.Context) (net.Conn, error) {
	switch scheme, rest, isURL := strings.Cut(e.Address, "://"); {
	case !isURL:
		return new(net.Dialer).DialContext(ctx, "tcp", e.Address)
	case scheme == "tls":
		return (&tls.Dialer{Config: e.TLS}).DialContext(ctx, "tcp", rest)
	case scheme == "ws" || scheme == "wss":
		socket, early, _, err := ws.Dialer{TLSConfig: e.TLS}.Dial(ctx, e.Address)
		if err != nil {
			return nil, err
		}
		w := &websocket{Conn: socket, source: socket}
		if early != nil {
			w.source = early
		}
		return w, nil
	}
	return nil, fmt.Errorf("the address %q is not HOST:PORT, or a tls://, ws:// or wss:// URL", e.Address)
}

// websocket is a stream in binary messages. It keeps a part of a header, so a read
// that meets its deadline loses nothing.
type websocket struct {
	net.Conn
	source io.Reader
	raw    []byte
	left   int // of the frame that is under way
	skip   bool
}

func (w *websocket) Write(b []byte) (int, error) {
	frame, err := ws.CompileFrame(ws.MaskFrame(ws.NewBinaryFrame(b)))
	if err == nil {
		_, err = w.Conn.Write(frame)
	}
	return len(b), err
}

func (w *websocket) Read(b []byte) (int, error) {
	for {
		if n := min(w.left, len(w.raw), len(b)); n > 0 {
			copy(b, w.raw[:n])
			w.raw, w.left = w.raw[n:], w.left-n
			if !w.skip {
				return n, nil
			}
			continue
		}
		if read, err := w.readHeader(); err != nil {
			return 0, err
		} else if read {
			continue
		}
		n, err := w.source.Read(b)
		w.raw = append(w.raw, b[:n]...)
		if n == 0 {
			return 0, err
		}
	}
}

func (w *websocket) readHeader() (read bool, err error) {
	source := bytes.NewReader(w.raw)
	header, err := ws.ReadHeader(source)
	switch rest := w.raw[len(w.raw)-source.Len():]; {
	case err != nil || header.OpCode.IsControl() && len(rest) < int(header.Length):
		return false, nil
	case header.OpCode == ws.OpClose:
		return false, io.EOF
	case header.OpCode == ws.OpPing: // from a proxy, perhaps
		err = wsutil.WriteClientMessage(w.Conn, ws.OpPong, rest[:header.Length])
		fallthrough
	default:
		w.raw, w.left, w.skip = rest, int(header.Length), header.OpCode.IsControl()
	}
	return true, err
}
