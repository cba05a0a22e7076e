package gateway

import (
	"time"
)

// PipeHub serves clients that live in the server's own process. It has no goroutine: one goroutine makes its
// pipes, uses them, and calls Deliver often. Its clients have the same phases and limits as others, but no timeouts.
type PipeHub struct{ hub *hub }

// NewPipeHub returns a hub with no clients. Close its pipes before the gateway. Residents do not count as
// connections, cannot resume, and leave the last seats to people.
func (g *Gateway) NewPipeHub(resident bool) *PipeHub {
	h := newHub(g)
	h.resident = resident
	h.runOn(func() {})
	return &PipeHub{h}
}

// Deliver puts in each pipe what the realm has sent since the last call.
func (h *PipeHub) Deliver(now time.Time) { h.hub.deliver(now) }

// Dial connects a client.
func (h *PipeHub) Dial(now time.Time) *Pipe {
	p := new(Pipe)
	if !h.hub.resident {
		h.hub.gateway.opened()
	}
	p.connection = h.hub.open(p, new(arrival), now)
	return p
}

// keptUnread is the most memory that a pipe keeps between reads.
const keptUnread = 1 << 10

// Pipe is a connection in memory.
type Pipe struct {
	connection *connection
	unread     []byte
	closed     bool
}

// Write gives the server whole frames.
func (p *Pipe) Write(now time.Time, frames []byte) {
	p.connection.session.receive(now, frames)
	p.connection.flush()
}

// Read returns what the server has sent, which is valid until the next call of
// Write or Deliver, and whether it may send more.
func (p *Pipe) Read() (frames []byte, open bool) {
	frames, p.unread = p.unread, recycled(p.unread, keptUnread)
	return frames, !p.closed
}

// Close drops the connection.
func (p *Pipe) Close() {
	if !p.closed {
		p.closed = true
		p.connection.closed()
	}
}

func (p *Pipe) write(frames []byte) (unsent int) {
	p.unread = append(p.unread, frames...)
	return len(p.unread)
}

func (p *Pipe) close() { p.Close() }
