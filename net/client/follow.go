package client

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
)

// ErrSilent says that a node has not answered pings for as long as its realm allows. Resume at another.
var ErrSilent = errors.New("the node has gone silent")

// pending is what a session has sent and the server has not answered, which the next node must be sent.
type pending struct {
	commands []byte // as frames
	pings    []uint64
	leave    bool
}

func (p *pending) add(m *proto.ClientMessage) {
	switch body := m.Body.(type) {
	case *proto.ClientMessage_Ping:
		p.pings = append(p.pings, body.Ping.GetStamp())
	case *proto.ClientMessage_Leave:
		p.leave = true
	case *proto.ClientMessage_Enter, *proto.ClientMessage_Resume:
		p.leave = false
	}
}

func (p *pending) ponged(stamp uint64) {
	if at := slices.Index(p.pings, stamp); at >= 0 {
		p.pings = slices.Delete(p.pings, at, at+1)
	}
}

// sizeOf returns how many bytes the first n commands take.
func (p *pending) sizeOf(n uint32) (total int) {
	for range n {
		_, size, _ := proto.SplitFrame(p.commands[total:], len(p.commands))
		total += size
	}
	return total
}

// settle forgets the first n commands.
func (p *pending) settle(n uint32) { p.commands = slices.Delete(p.commands, 0, p.sizeOf(n)) }

func (s *Session) redirected(r *proto.Redirect) error {
	if r.Node == nil {
		return errors.New("the server sent a redirect to nowhere")
	}
	s.Redirect = r
	s.pending.settle(s.checks.applied(r.Applied))
	return nil
}

// Follow goes on with the session on a new connection, to the node of [Session.Redirect].
// The next Flush returns hello, the ticket, and all that has had no answer. The view stays
// until the next arrival. If the ticket is refused, with SESSION_OVER, resume with the token.
func (s *Session) Follow(now time.Time) {
	ticket := s.Redirect.GetTicket()
	s.Redirect, s.following, s.liveness = nil, true, liveness{heard: now}
	s.in, s.read, s.out, s.download = nil, 0, s.out[:0], download{} // the arrival starts the download again
	s.sayHello()
	s.mustSend(&proto.ClientMessage{Body: &proto.ClientMessage_Ticket{Ticket: ticket}})
	s.out = append(s.out, s.pending.commands...)
	if s.pending.leave {
		s.mustSend(Leave())
	}
	for _, stamp := range s.pending.pings {
		s.mustSend(Ping(stamp))
	}
}

// liveness is when a session last heard from its node, and the first and the latest ping since.
type liveness struct{ heard, first, latest time.Time }

// probePause is how long a node may be quiet before it is pinged, or 0 for any time.
func (s *Session) probePause() time.Duration {
	return time.Duration(s.Realm.GetSilenceMs()) * time.Millisecond / 3
}

func (s *Session) probeAt() time.Time {
	return cmp.Or(s.liveness.latest, s.liveness.heard).Add(s.probePause())
}

// startProbe reports whether the node must be pinged now, and counts on that being done.
func (s *Session) startProbe(now time.Time) bool {
	p := &s.liveness
	p.heard = cmp.Or(p.heard, now)
	if s.probePause() == 0 || now.Before(s.probeAt()) {
		return false
	}
	p.first, p.latest = cmp.Or(p.first, now), now
	return true
}

// Silent reports whether the node has sent nothing for the realm's silence_ms. It counts from
// a ping, so a client that has itself stood still does not blame the node.
func (s *Session) Silent(now time.Time) bool {
	return !s.liveness.first.IsZero() && now.Sub(s.liveness.first) >= 2*s.probePause()
}
