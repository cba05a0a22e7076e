package edge

import (
	"bytes"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
)

// maxHead is more of a request than an HTTP listener takes.
const maxHead = 32 << 10

// Head is what the order of a request's headers shows.
//
// With a bare proxy_pass, nginx adds no header and gives the server's own Host, so nothing else tells its
// clients from local ones. It sends first the headers that its operator set, then its own Host and Connection,
// and last the client's. No client can change that order.
type Head struct {
	byNginx bool
	// written marks each of addressHeaders that comes before the client's headers.
	written [len(addressHeaders)]bool
}

// InspectHead takes a request up to its blank line.
func InspectHead(request []byte) (head Head) {
	request = bytes.ToLower(request)
	place := func(name string) int { return bytes.Index(request, []byte("\n"+strings.ToLower(name)+":")) }
	host, connection, key := place("Host"), place("Connection"), place("Sec-WebSocket-Key")
	line, _, _ := bytes.Cut(request, []byte("\r\n"))
	// For WebSockets an operator must set Connection and Upgrade. Browsers and libraries send Host before one
	// of those, or else after their key.
	configured := connection >= 0 && connection < host && place("Upgrade") < host && (key < 0 || key > host)
	byDefault := bytes.HasSuffix(line, []byte(" http/1.0")) && connection >= 0
	head.byNginx = configured || byDefault
	for i, kind := range addressHeaders {
		at := place(kind.name)
		head.written[i] = at >= 0 && at < max(host, connection)
	}
	return head
}

// HeadOf returns the head of the first request of a connection from [WatchRequests].
func HeadOf(conn net.Conn) Head {
	if w, ok := conn.(*watchedConn); ok && w.head.Load() != nil {
		return *w.head.Load()
	}
	return Head{}
}

// withoutForged returns a request's headers, but for those of addressHeaders that nginx only passed on.
// That is known only if the Host is nginx's default, as an operator may set others after one of their own.
func (h Head) withoutForged(r *http.Request, listenPort uint16) http.Header {
	if !h.byNginx || !isOwnHost(r.Host, listenPort) {
		return r.Header
	}
	header := r.Header.Clone()
	for i, kind := range addressHeaders {
		if !h.written[i] {
			header.Del(kind.name)
		}
	}
	return header
}

// WatchRequests returns a listener for an HTTP server, which forgets the order of headers. It watches the
// plain connections from loopback, for [HeadOf].
func WatchRequests(listener net.Listener) net.Listener { return watchListener{listener} }

type watchListener struct{ net.Listener }

func (l watchListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if socket, ok := conn.(*net.TCPConn); ok && addressOf(socket.RemoteAddr()).Addr().IsLoopback() {
		return &watchedConn{TCPConn: socket}, nil
	}
	return conn, err
}

type watchedConn struct {
	*net.TCPConn
	read []byte // until the head is whole
	head atomic.Pointer[Head]
}

func (w *watchedConn) Read(b []byte) (int, error) {
	n, err := w.TCPConn.Read(b)
	if w.head.Load() != nil {
		return n, err
	}
	const blankLine = "\r\n\r\n"
	searched := max(0, len(w.read)-len(blankLine))
	w.read = append(w.read, b[:n]...)
	if bytes.Contains(w.read[searched:], []byte(blankLine)) || len(w.read) > maxHead {
		request, _, _ := bytes.Cut(w.read, []byte(blankLine))
		w.read = nil
		w.head.Store(new(InspectHead(request)))
	}
	return n, err
}
