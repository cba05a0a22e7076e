package gateway

import (
	"time"
)

// PipeHub serves clients that live in the server's own process. It has no goroutine: one goroutine makes its
// pipes, uses them, and calls Deliver often. Its clients have the same phases and limits as others, but no timeouts.
type PipeHub struct {
	// OnReadable, if set, is called with the Tag of a pipe that has got something to read, or has closed. It must not
	// use any pipe.
	OnReadable func(tag int)

	hub *hub
	// spare is the buffers of pipes that have been read. Few pipes have something unread at once, so they share those.
	spare [][]byte
}

// NewPipeHub returns a hub with no clients. Close its pipes before the gateway. Residents do not count as
// connections, cannot resume, and leave the last seats to people.
func (g *Gateway) NewPipeHub(resident bool) *PipeHub {
	h := newHub(g, resident)
	h.runOn(func() {})
	return &PipeHub{hub: h}
}

// Deliver puts in each pipe what the realm has sent since the last call.
func (h *PipeHub) Deliver(now time.Time) { h.hub.deliver(now) }

// Dial connects a client.
func (h *PipeHub) Dial(now time.Time) *Pipe {
	p := &Pipe{hub: h}
	if !h.hub.resident {
		h.hub.gateway.opened()
	}
	p.connection = h.hub.open(p, new(arrival), now)
	return p
}

// A hub keeps at most so many spare buffers, each of at most this size.
const maxSpares, maxSpareSize = 4096, 2 << 10

func (h *PipeHub) takeBuffer() (buffer []byte) {
	if last := len(h.spare) - 1; last >= 0 {
		buffer, h.spare[last], h.spare = h.spare[last], nil, h.spare[:last]
	}
	return buffer
}

func (h *PipeHub) keepBuffer(buffer []byte) {
	if buffer != nil && cap(buffer) <= maxSpareSize && len(h.spare) < maxSpares {
		h.spare = append(h.spare, buffer[:0])
	}
}

// Pipe is a connection in memory.
type Pipe struct {
	// Tag is for its user to tell it from the hub's other pipes.
	Tag int

	hub        *PipeHub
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
// Deliver or of any pipe's Write or Close, and whether it may send more.
func (p *Pipe) Read() (frames []byte, open bool) {
	frames, p.unread = p.unread, nil
	p.hub.keepBuffer(frames)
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
	if p.unread == nil {
		p.unread = p.hub.takeBuffer()
		p.notify()
	}
	p.unread = append(p.unread, frames...)
	return len(p.unread)
}

func (p *Pipe) close() {
	p.Close()
	p.notify()
}

func (p *Pipe) notify() {
	if p.hub.OnReadable != nil {
		p.hub.OnReadable(p.Tag)
	}
}
