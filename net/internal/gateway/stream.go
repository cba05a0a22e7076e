package gateway

import (
	"context"
	"net"
	"sync"
	"time"

	"github.com/tickhold/tickhold/net/internal/edge"
)

// streams is the hub of the connections that gnet cannot serve, which are those with TLS or JSON, and all
// on Windows. Each has a goroutine that reads and one that writes, and whichever goroutine
// holds the turn counts as the hub's.
type streams struct {
	hub  *hub
	turn sync.Mutex
	wake chan struct{}
}

// closeGrace is how long a client that is dropped gets to read its goodbye.
const closeGrace = time.Second

func newStreams(g *Gateway) *streams {
	s := &streams{hub: newHub(g, false), wake: make(chan struct{}, 1)}
	s.hub.runOn(func() { signal(s.wake) })
	return s
}

func (s *streams) inTurn(do func()) {
	s.turn.Lock()
	defer s.turn.Unlock()
	do()
}

func (s *streams) run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.wake:
			s.inTurn(func() { s.hub.deliver(time.Now()) })
		}
	}
}

// adopt serves a socket, of which some bytes may have been read already.
func (s *streams) adopt(socket net.Conn, a *arrival) {
	var c *connection
	edge.SetSendBuffer(socket, socketBuffer)
	out := &stream{socket: socket, more: make(chan struct{}, 1)}
	s.inTurn(func() { c = s.hub.open(out, a, time.Now()) })
	go func() {
		var writer sync.WaitGroup
		writer.Go(out.run)
		for unread, buffer := a.read, make([]byte, 1<<10); ; {
			unread = s.receive(c, unread)
			n, err := socket.Read(buffer)
			unread = append(unread, buffer[:n]...)
			if n == 0 && err != nil {
				break
			}
		}
		out.close()
		writer.Wait()
		s.inTurn(c.closed)
	}()
}

// receive handles what it can of data, and returns the rest. It converts JSON between turns, so that no other
// connection waits for that.
func (s *streams) receive(c *connection, data []byte) (rest []byte) {
	for {
		var text []byte
		var ready bool
		s.inTurn(func() {
			data = data[c.receive(time.Now(), data):]
			text, ready = c.takeText()
			c.flush()
		})
		if !ready {
			return data
		}
		body, err := s.hub.gateway.json.toBinary(text)
		s.inTurn(func() { c.session.receiveConverted(time.Now(), body, err) })
	}
}

// stream is the transport of a [net.Conn].
type stream struct {
	socket net.Conn
	more   chan struct{}

	mu      sync.Mutex
	unsent  []byte
	sending int
	closing bool
	// converter, if set, turns what is unsent into JSON. The bytes in handshake go before that, as they are.
	converter *jsonConverter
	handshake []byte
}

// convertWith has all later writes converted. They must be whole WebSocket frames.
func (s *stream) convertWith(converter *jsonConverter) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.converter, s.handshake, s.unsent = converter, s.unsent, nil
}

func (s *stream) write(frames []byte) (unsent int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unsent = append(s.unsent, frames...)
	signal(s.more)
	return len(s.unsent) + s.sending
}

func (s *stream) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closing = true
	_ = s.socket.SetDeadline(time.Now().Add(closeGrace))
	signal(s.more)
}

func (s *stream) run() {
	defer s.socket.Close()
	for {
		s.mu.Lock()
		handshake, data, closing, converter := s.handshake, s.unsent, s.closing, s.converter
		s.handshake, s.unsent, s.sending = nil, nil, len(data)
		s.mu.Unlock()
		switch {
		case len(handshake)+len(data) > 0:
			if err := s.send(handshake, data, converter); err != nil {
				_ = edge.Socket(s.socket).Close() // TLS would wait to say that it closes
				return
			}
		case closing:
			return
		default:
			<-s.more
		}
	}
}

func (s *stream) send(handshake, data []byte, converter *jsonConverter) error {
	if converter != nil {
		return converter.writeAsText(s.socket, handshake, data)
	}
	_, err := s.socket.Write(data)
	return err
}

// signal leaves a wake-up in a channel of capacity 1, unless one is there.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
