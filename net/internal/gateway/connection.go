package gateway

import (
	"time"

	"github.com/gobwas/ws"
	"go.uber.org/zap"

	"github.com/tickhold/tickhold/net/internal/edge"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
)

// transport carries one connection's bytes. Only its hub's goroutine calls it.
type transport interface {
	// write sends frames, or keeps a copy, and returns how many bytes it keeps.
	write(frames []byte) (unsent int)
	// close leads, now or later, to a call of the connection's closed method.
	close()
}

// connection joins a session to its transport and to the rest of the server.
type connection struct {
	hub       *hub
	transport transport
	client    edge.Client
	// provisional says that the client may be a proxy, until its first bytes have been read.
	provisional bool
	// shut forbids any use of the transport. gnet would write to whichever client
	// has the descriptor by then.
	shut      bool
	heard     bool // it has sent its first byte, which says whether it has a websocket
	websocket *websocket

	posted  int // bytes of frames in the hub's inbox; guarded by hub.mu
	session session
}

func (c *connection) handle(now time.Time, d delivery, frames []byte) {
	switch {
	case d.overflow:
		c.session.dropAsSlow()
	case d.ending != nil:
		c.session.ended(*d.ending)
	case d.redirect != nil:
		c.session.redirect(now, *d.redirect)
	case d.reply != nil:
		c.session.replied(now, *d.reply)
	default:
		c.write(frames)
	}
	c.flush()
}

// flush does what the session has asked for since the last call.
func (c *connection) flush() {
	g, s := c.hub.gateway, &c.session
	for _, m := range s.out.messages {
		g.config.Realm.Send(m)
	}
	s.out.messages = nil
	if r := s.out.request; r != nil {
		s.out.request, r.address = nil, c.client.Address.Addr()
		taken := g.submit(*r, c.postReply)
		if !taken {
			s.replied(s.heard, refusal(proto.Reason_BUSY, "the server is busy; try again in a moment"))
		}
	}
	frames := s.out.frames
	s.out.frames = nil
	c.write(frames)
	if len(s.out.frames)+len(s.out.messages) > 0 {
		c.flush() // the write has dropped a slow client
	}
	if _, inMemory := c.transport.(*Pipe); s.lingers && !inMemory {
		return
	}
	if s.phase == over && !c.shut && c.websocket != nil {
		c.sendCloseFrame()
	}
	if s.phase == over && !c.shut {
		c.shut = true
		c.logDrop()
		c.transport.close()
	}
}

func (c *connection) write(frames []byte) {
	if c.websocket == nil {
		c.writeRaw(frames)
	} else if len(frames) > 0 {
		c.writeFrame(ws.OpBinary, frames)
	}
}

func (c *connection) writeRaw(frames []byte) {
	if c.shut || len(frames) == 0 {
		return
	}
	unsent := c.transport.write(frames)
	if unsent > c.hub.gateway.config.Limits.Unsent {
		c.session.dropAsSlow()
	}
}

// closed is called once, when the transport has closed for any reason.
func (c *connection) closed() {
	c.shut = true
	c.session.hangUp()
	c.flush()
	delete(c.hub.connections, c)
	if !c.hub.resident {
		c.hub.gateway.closed(c.session.visit)
	}
}

func (c *connection) logDrop() {
	if c.session.cause == proto.Reason_NONE {
		return // the client closed its WebSocket, or was redirected
	}
	c.hub.gateway.drops.add(c.session.cause)
	level := zap.InfoLevel
	if c.session.cause == proto.Reason_SHUTTING_DOWN {
		level = zap.DebugLevel
	}
	address := "resident"
	if c.client.Address.IsValid() {
		address = c.client.String()
	}
	c.hub.gateway.config.Log.Log(level, "dropped a client",
		zap.String("reason", c.session.cause.Label()), zap.String("address", address),
		zap.String("account", c.session.account.Name))
}

func (c *connection) postReply(r reply) {
	c.hub.mu.Lock()
	c.hub.postAndUnlock(delivery{to: c, reply: &r})
}

func (c *connection) newSink() shard.Sink { return &sink{connection: c} }

// sink takes what the realm has for a connection during one stay in the world.
type sink struct {
	connection *connection
	ended      bool // guarded by hub.mu
}

func (s *sink) Send(frames []byte) {
	c, h := s.connection, s.connection.hub
	h.mu.Lock()
	switch {
	case s.ended:
		h.mu.Unlock()
	case c.posted > h.gateway.config.Limits.Unsent:
		s.ended = true
		h.postAndUnlock(delivery{to: c, overflow: true})
	default:
		c.posted, h.inbox.frames = c.posted+len(frames), append(h.inbox.frames, frames...)
		h.postAndUnlock(delivery{to: c, size: len(frames)})
	}
}

func (s *sink) End(reason proto.Reason) { s.finish(delivery{to: s.connection, ending: &reason}) }

func (s *sink) Redirect(r shard.Redirect) { s.finish(delivery{to: s.connection, redirect: &r}) }

func (s *sink) finish(last delivery) {
	h := s.connection.hub
	h.mu.Lock()
	if s.ended {
		h.mu.Unlock()
		return
	}
	s.ended = true
	h.postAndUnlock(last)
}
