package gateway

import (
	"time"

	"go.uber.org/zap"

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

// keptBuffer is the most memory that a connection keeps between writes.
const keptBuffer = 4 << 10

// connection joins a session to its transport and to the rest of the server.
type connection struct {
	hub       *hub
	transport transport
	address   string
	session   *session
	// shut forbids any use of the transport. gnet would write to whichever client
	// has the descriptor by then.
	shut bool

	mail  mail // guarded by hub.mu
	taken mail // being read on the hub's goroutine
}

// mail is what other goroutines have left for a connection.
type mail struct {
	listed   bool // in hub.withMail
	frames   []byte
	overflow bool // frames were dropped
	// A session waits for one thing at a time, which comes after the frames.
	ending *proto.Reason
	reply  *reply
}

// post lets add change c's mail, from any goroutine.
func (c *connection) post(add func(*mail)) {
	h := c.hub
	h.mu.Lock()
	if add(&c.mail); !c.mail.listed {
		c.mail.listed = true
		h.withMail = append(h.withMail, c)
	}
	h.unlockAndAsk()
}

func (c *connection) readMail(now time.Time) {
	m := &c.taken
	if m.overflow {
		c.session.dropAsSlow()
	} else {
		c.write(m.frames)
	}
	if m.ending != nil {
		c.session.ended(*m.ending)
	}
	if m.reply != nil {
		c.session.replied(now, *m.reply)
	}
	*m = mail{frames: recycled(m.frames)}
	c.act()
}

// act does what the session has asked for since the last call.
func (c *connection) act() {
	g, s := c.hub.gateway, c.session
	for _, m := range s.out.messages {
		g.config.Realm.Send(m)
	}
	s.out.messages = nil
	if r := s.out.request; r != nil {
		s.out.request = nil
		if !g.desk.submit(*r, c.postReply) {
			s.replied(s.heard, refusal(proto.Reason_BUSY, "the server is busy; try again in a moment"))
		}
	}
	frames := s.out.frames
	s.out.frames = nil
	if c.write(frames); len(s.out.frames)+len(s.out.messages) > 0 {
		c.act() // the write was one too many
	}
	if s.phase == over && !c.shut {
		c.shut = true
		c.logDrop()
		c.transport.close()
	}
}

func (c *connection) write(frames []byte) {
	if !c.shut && len(frames) > 0 && c.transport.write(frames) > c.hub.gateway.config.Limits.Unsent {
		c.session.dropAsSlow()
	}
}

// closed is called once, when the transport has closed for any reason.
func (c *connection) closed() {
	c.shut = true
	c.session.hangUp()
	c.act()
	delete(c.hub.connections, c)
	if !c.hub.resident {
		c.hub.gateway.closed()
	}
}

func (c *connection) logDrop() {
	c.hub.gateway.drops.add(c.session.cause)
	level := zap.InfoLevel
	if c.session.cause == proto.Reason_SHUTTING_DOWN {
		level = zap.DebugLevel
	}
	c.hub.gateway.config.Log.Log(level, "dropped a client",
		zap.String("reason", c.session.cause.Label()), zap.String("address", c.address), zap.String("account", c.session.account.Name))
}

func (c *connection) postReply(r reply) { c.post(func(m *mail) { m.reply = &r }) }

func (c *connection) newSink() shard.Sink { return &sink{connection: c} }

// sink takes what the realm has for a connection during one stay in the world.
type sink struct {
	connection *connection
	ended      bool // guarded by hub.mu
}

func (s *sink) Send(frames []byte) {
	s.connection.post(func(m *mail) {
		switch {
		case s.ended:
		case len(m.frames) > s.connection.hub.gateway.config.Limits.Unsent:
			m.overflow = true
		default:
			m.frames = append(m.frames, frames...)
		}
	})
}

func (s *sink) End(reason proto.Reason) {
	s.connection.post(func(m *mail) {
		if !s.ended {
			s.ended, m.ending = true, &reason
		}
	})
}

func recycled(buffer []byte) []byte {
	if cap(buffer) > keptBuffer {
		return nil
	}
	return buffer[:0]
}
