// Package client is the Go client of a Tickhold server.
//
// A [Session] is the protocol with no I/O: feed it what the server sent, and
// write what it returns. It keeps a [View] of the world, downloads maps, numbers
// commands, and checks that the server keeps its promises. A [Conn] is a Session
// on a socket, with calls that wait for their answers.
package client

import (
	"fmt"
	"time"

	"github.com/tickhold/tickhold/proto"
)

// Session is a client's side of the protocol, on one connection and on those that it is
// redirected to. Only one goroutine may use it.
type Session struct {
	// Welcome and Account are the latest that the server sent, or nil.
	Welcome *proto.Welcome
	Account *proto.Account
	// View is nil while no character is in the world.
	View *View
	// Queued is set while the character waits for a seat.
	Queued *proto.Queued
	// Token is what [Resume] needs, on a new connection, if this one is lost.
	Token   string
	Circles Circles
	// Realm is nil unless the realm may have several nodes.
	Realm *proto.Realm
	// Redirect is set from when the server sends one until [Session.Follow].
	Redirect *proto.Redirect

	viewRate  int
	pending   pending
	following bool // it has shown a ticket, and has not yet arrived
	liveness  liveness

	maps     *Maps
	download download
	checks   checks

	in, out  []byte
	read     int // of in
	lastSent time.Time
}

// NewSession returns a session that has said hello. Sessions may share maps. It asks
// for at most viewRate views a second, or with 0 for all.
func NewSession(maps *Maps, viewRate int) *Session {
	s := &Session{maps: maps, viewRate: viewRate}
	s.sayHello()
	return s
}

func (s *Session) sayHello() {
	s.mustSend(&proto.ClientMessage{
		Body: &proto.ClientMessage_Hello{Hello: &proto.Hello{Version: proto.Version, ViewRate: uint32(s.viewRate)}},
	})
}

// Send queues a message. It fails only for text that is not UTF-8.
func (s *Session) Send(m *proto.ClientMessage) (err error) {
	s.pending.add(m)
	s.out, err = proto.AppendFrame(s.out, m)
	return err
}

// mustSend is for the session's own messages, which hold no text but the server's.
func (s *Session) mustSend(m *proto.ClientMessage) { s.out, _ = proto.AppendFrame(s.out, m) }

// Command numbers and queues a command. Unless c names an epoch, it is aimed at
// that of the view.
func (s *Session) Command(c *proto.Command) (seq uint32, err error) {
	c.Seq = s.checks.sent + 1
	if c.Epoch == 0 && s.View != nil {
		c.Epoch = s.View.Epoch
	}
	s.checks.aimedAt = max(s.checks.aimedAt, c.Epoch)
	start := len(s.out)
	if s.out, err = appendCommand(s.out, c); err != nil {
		return 0, err
	}
	s.checks.sent++
	s.pending.commands = append(s.pending.commands, s.out[start:]...)
	s.Circles.answered(c.GetPetition())
	return c.Seq, nil
}

// Unanswered returns how many commands wait for their answers.
func (s *Session) Unanswered() int { return int(s.checks.sent - s.checks.answered) }

// Flush returns the bytes to write to the server now, which are valid until the
// session is next used. It adds a ping if either side has been quiet for long.
func (s *Session) Flush(now time.Time) []byte {
	if s.Redirect != nil {
		return nil
	}
	probing := s.startProbe(now)
	if probing || len(s.out) == 0 && s.Welcome != nil && !now.Before(s.PingAt()) {
		s.mustSend(Ping(0))
	}
	out := s.out
	if len(out) > 0 {
		s.out, s.lastSent = out[:0], now
	}
	if s.View == nil { // a login needs more room than play does
		s.out = nil
	}
	return out
}

// PingAt returns when Flush must next be called, to keep the connection alive and to notice
// a node that is [Session.Silent].
func (s *Session) PingAt() time.Time {
	timeout := time.Minute
	if s.Welcome != nil {
		timeout = time.Duration(s.Welcome.IdleTimeoutMs) * time.Millisecond
	}
	at := s.lastSent.Add(timeout / 3)
	if s.probePause() > 0 && s.probeAt().Before(at) {
		return s.probeAt()
	}
	return at
}

// Feed adds bytes from the server, for [Session.Next] to read.
func (s *Session) Feed(data []byte) {
	s.in = append(s.in[:copy(s.in, s.in[s.read:])], data...)
	s.read = 0
}

// Next applies the next message that was fed, and returns it. It returns nil if
// no whole one is left. After a Goodbye its error is a [*Refusal].
func (s *Session) Next(now time.Time) (*proto.ServerMessage, error) {
	m, size, err := s.first(now, s.in[s.read:], decodeAfresh)
	s.read += size
	return m, err
}

// Consume is [Session.Feed] and then [Session.Next] until nothing is left, but far
// cheaper, as handle must not keep the message that it is given, or a part of a View.
func (s *Session) Consume(now time.Time, data []byte, handle func(*proto.ServerMessage) error) error {
	if s.read < len(s.in) {
		data = append(s.in[s.read:], data...)
	}
	d := decoders.Get().(*decoder)
	defer decoders.Put(d)
	for {
		m, size, err := s.first(now, data, d.decode)
		data = data[size:]
		if err == nil && m != nil {
			err = handle(m)
		}
		if err != nil || m == nil {
			s.in, s.read = append([]byte(nil), data...), 0
			return err
		}
	}
}

// first applies the first message in data, if that is whole.
func (s *Session) first(
	now time.Time, data []byte, decode func([]byte) (*proto.ServerMessage, error),
) (m *proto.ServerMessage, size int, err error) {
	body, size, err := proto.SplitFrame(data, proto.MaxServerFrame)
	if size > 0 {
		m, err = decode(body)
	}
	if err != nil {
		return nil, 0, fmt.Errorf("the server does not speak this protocol: %w", err)
	}
	if size == 0 {
		return nil, 0, nil
	}
	s.liveness = liveness{heard: now}
	return m, size, s.apply(now, m)
}

func (s *Session) apply(now time.Time, m *proto.ServerMessage) error {
	switch body := m.Body.(type) {
	case *proto.ServerMessage_View:
		before := s.checks.answered
		s.checks.answers(body.View.Answers)
		s.pending.settle(s.checks.answered - before)
		belongs := s.checks.viewEpoch(s.View, body.View.Epoch)
		if belongs {
			s.View.apply(now, body.View, &s.checks)
		}
	case *proto.ServerMessage_Arrival:
		s.checks.arrivalEpoch(s.View, body.Arrival.Epoch)
		s.View, s.Queued, s.following = &View{Arrival: body.Arrival}, nil, false
		s.fetchMap()
	case *proto.ServerMessage_MapChunk:
		return s.addChunk(body.MapChunk)
	case *proto.ServerMessage_Welcome:
		s.Welcome, s.Realm = body.Welcome, body.Welcome.Realm
	case *proto.ServerMessage_Realm:
		s.Realm = body.Realm
	case *proto.ServerMessage_Redirect:
		return s.redirected(body.Redirect)
	case *proto.ServerMessage_Pong:
		s.pending.ponged(body.Pong.Stamp)
	case *proto.ServerMessage_Account:
		s.Account = body.Account
	case *proto.ServerMessage_Queued:
		s.Queued = body.Queued
	case *proto.ServerMessage_ResumeToken:
		invitations := s.Circles.Invitations
		s.Token, s.Circles = body.ResumeToken, Circles{}
		if s.following { // each node sends the rolls again
			s.Circles.Invitations = invitations
		}
	case *proto.ServerMessage_Social:
		s.Circles.apply(body.Social)
	case *proto.ServerMessage_Left:
		s.Token = ""
		s.checks.left()
		s.endStay()
	case *proto.ServerMessage_Refused:
		s.refused(body.Refused)
	case *proto.ServerMessage_Goodbye:
		return &Refusal{body.Goodbye.Reason, body.Goodbye.Detail}
	}
	return nil
}

func (s *Session) refused(r *proto.Refused) {
	switch {
	case r.Seq != 0 && s.Unanswered() > 0: // a command outside the world does not count
		s.checks.sent--
		s.pending.commands = s.pending.commands[:s.pending.sizeOf(uint32(s.Unanswered()))]
	case r.Reason == proto.Reason_SESSION_OVER:
		s.endStay()
	}
}

func (s *Session) endStay() {
	s.View, s.Queued, s.Circles, s.following = nil, nil, Circles{}, false
	s.checks, s.pending = checks{violations: s.checks.violations}, pending{pings: s.pending.pings}
}

// Violations returns the promises that the server has broken since the last call.
func (s *Session) Violations() []Violation {
	found := s.checks.violations
	s.checks.violations = nil
	return found
}

// Refusal is a request or a command that the server has refused, as an error.
type Refusal struct {
	Reason proto.Reason
	Detail string
}

func (r *Refusal) Error() string {
	if r.Detail == "" {
		return r.Reason.Label()
	}
	return r.Reason.Label() + ": " + r.Detail
}
