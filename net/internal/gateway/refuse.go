package gateway

import (
	"bufio"
	"bytes"
	"container/list"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"github.com/gobwas/ws"
	"golang.org/x/time/rate"

	"github.com/tickhold/tickhold/net/internal/edge"
	"github.com/tickhold/tickhold/proto"
)

const (
	defaultRefusals = 256
	// refusalWait is how long a client that is refused gets to show what it speaks, and then to read the answer.
	refusalWait = 2 * time.Second
	// refusalHandshakes is how many TLS handshakes a second are spent on refusals. No quota covers them.
	refusalHandshakes = 100
)

// refusals tells clients that get no session why, each in its own protocol. It holds only so many
// sockets, and closes the oldest to make room.
type refusals struct {
	most       int
	handshakes *rate.Limiter

	mu      sync.Mutex
	sockets list.List // the oldest first
	stopped bool
}

// start takes over a connection, of which some bytes may have been read. It does not wait for the client.
func (r *refusals) start(conn net.Conn, read []byte, reason proto.Reason) {
	socket := edge.Socket(conn)
	_, secure := conn.(*tls.Conn)
	tooCostly := secure && len(read) == 0 && !r.handshakes.Allow()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stopped || tooCostly {
		_ = socket.Close()
		return
	}
	place := r.sockets.PushBack(socket)
	r.keepAtMost(r.most)
	go func() {
		answerRefused(conn, read, reason)
		_ = socket.Close()
		r.mu.Lock()
		defer r.mu.Unlock()
		r.sockets.Remove(place)
	}()
}

func (r *refusals) stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stopped = true
	r.keepAtMost(0)
}

func (r *refusals) keepAtMost(count int) {
	for r.sockets.Len() > count {
		_ = r.sockets.Remove(r.sockets.Front()).(net.Conn).Close()
	}
}

func answerRefused(conn net.Conn, read []byte, reason proto.Reason) {
	_ = conn.SetDeadline(time.Now().Add(refusalWait))
	source := bufio.NewReader(io.LimitReader(io.MultiReader(bytes.NewReader(read), conn), 2*maxHandshake))
	answer := appendFrame(nil, goodbye(reason, reasonDetails[reason]))
	if first, err := source.Peek(1); err == nil && startsHTTP(first[0]) {
		answer = refusalOverHTTP(source, reason, answer)
	}
	_ = conn.SetDeadline(time.Now().Add(refusalWait))
	if _, err := conn.Write(answer); err != nil {
		return
	}
	// To close with bytes unread would reset the connection, and the client might never see the answer.
	writer, ok := conn.(interface{ CloseWrite() error })
	if !ok {
		writer, ok = edge.Socket(conn).(*net.TCPConn)
	}
	if !ok {
		return
	}
	if err := writer.CloseWrite(); err == nil {
		_, _ = io.Copy(io.Discard, source)
	}
}

// refusalOverHTTP opens a WebSocket only to say goodbye, because a page cannot read the status of a refusal.
func refusalOverHTTP(request io.Reader, reason proto.Reason, goodbye []byte) []byte {
	var answer bytes.Buffer
	agreed, err := ws.Upgrader{Protocol: isJSONSubprotocol}.Upgrade(readWriter{request, &answer})
	if err != nil {
		text := reasonDetails[reason] + "\n"
		return fmt.Appendf(nil, "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\n"+
			"Content-Type: text/plain\r\nContent-Length: %d\r\n\r\n%s", len(text), text)
	}
	if agreed.Protocol == proto.JSONSubprotocol {
		body, _, _ := proto.SplitFrame(goodbye, proto.MaxServerFrame)
		_ = writeTextFrame(&answer, body) // the connection closes in any case
	} else {
		answer.Write(ws.MustCompileFrame(ws.NewBinaryFrame(goodbye)))
	}
	answer.Write(ws.MustCompileFrame(ws.NewCloseFrame(ws.NewCloseFrameBody(closeCode(reason), reason.Label()))))
	return answer.Bytes()
}
