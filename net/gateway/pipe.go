package gateway

import (
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/content"
)

// Switchboard serves clients that live in the server's own process. It has no
// goroutine: one goroutine makes its pipes, uses them, and calls Deliver often.
//
// Its clients keep the same phases and limits as any other, but they have no
// timeouts, count as no connection, and leave the last seats to people.
type Switchboard struct{ hub *hub }

// NewSwitchboard returns one with no clients. Close its pipes before the gateway.
func (g *Gateway) NewSwitchboard() *Switchboard {
	h := newHub(g)
	h.resident = true
	h.runOn(func() {})
	return &Switchboard{h}
}

// Offline returns the only switchboard of a gateway that has no listener and no
// goroutine, for a simulator. Its pipes count as sockets, and may be resumed.
func Offline(config Config) *Switchboard {
	h := newHub(newGateway(config))
	h.runOn(func() {})
	return &Switchboard{h}
}

// Deliver puts in each pipe what the realm has sent since the last call.
func (s *Switchboard) Deliver(now time.Time) { s.hub.deliver(now) }

// Clerk does one piece of the account work of a switchboard from [Offline], if any waits.
func (s *Switchboard) Clerk() { s.hub.gateway.desk.serveOne() }

// Dial connects a client.
func (s *Switchboard) Dial(now time.Time) *Pipe {
	p := new(Pipe)
	if !s.hub.resident {
		s.hub.gateway.opened()
	}
	p.connection = s.hub.open(p, new(arrival), now)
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
	p.connection.act()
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

// SetWorld is [Gateway.SetWorld] for a switchboard from [Offline].
func (s *Switchboard) SetWorld(w *content.World) { s.hub.gateway.SetWorld(w) }

// SetRealm is [Gateway.SetRealm] for a switchboard from [Offline].
func (s *Switchboard) SetRealm(nodes map[shard.NodeID]*proto.Node, silence time.Duration) {
	s.hub.gateway.SetRealm(nodes, silence)
}

// Amend is [Gateway.Amend] for a switchboard from [Offline].
func (s *Switchboard) Amend(changed store.Account) { s.hub.gateway.Amend(changed) }
