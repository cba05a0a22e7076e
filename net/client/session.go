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

// Session is one connection's side of the protocol. Only one goroutine may use it.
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
	s := &Session{maps: maps}
	s.mustSend(&proto.ClientMessage{Body: &proto.ClientMessage_Hello{Hello: &proto.Hello{Version: proto.Version, ViewRate: uint32(viewRate)}}})
	return s
}

// Send queues a message. It fails only for text that is not UTF-8.
func (s *Session) Send(m *proto.ClientMessage) (err error) {
	s.out, err = proto.AppendFrame(s.out, m)
	return err
}

// mustSend is for messages that hold no text.
func (s *Session) mustSend(m *proto.ClientMessage) { _ = s.Send(m) }

// Command numbers and queues a command. Unless c names an epoch, it is aimed at
// that of the view.
func (s *Session) Command(c *proto.Command) (seq uint32, err error) {
	if c.Seq = s.checks.sent + 1; c.Epoch == 0 && s.View != nil {
		c.Epoch = s.View.Epoch
	}
	s.checks.aimedAt = max(s.checks.aimedAt, c.Epoch)
	if err := s.Send(&proto.ClientMessage{Body: &proto.ClientMessage_Command{Command: c}}); err != nil {
		return 0, err
	}
	s.checks.sent++
	s.Circles.answered(c.GetPetition())
	return c.Seq, nil
}

// Unanswered returns how many commands wait for their answers.
func (s *Session) Unanswered() int { return int(s.checks.sent - s.checks.answered) }

// Flush returns the bytes to write to the server now, which are valid until the
// session is next used. It adds a ping if the client has been quiet for long.
func (s *Session) Flush(now time.Time) []byte {
	if len(s.out) == 0 && s.Welcome != nil && !now.Before(s.PingAt()) {
		s.mustSend(&proto.ClientMessage{Body: &proto.ClientMessage_Ping{Ping: &proto.Ping{}}})
	}
	out := s.out
	if len(out) > 0 {
		s.out, s.lastSent = out[:0], now
	}
	return out
}

// PingAt returns when Flush must next be called, to keep the connection alive.
func (s *Session) PingAt() time.Time {
	timeout := time.Minute
	if s.Welcome != nil {
		timeout = time.Duration(s.Welcome.IdleTimeoutMs) * time.Millisecond
	}
	return s.lastSent.Add(timeout / 3)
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
		if data = data[size:]; err == nil && m != nil {
			err = handle(m)
		}
		if err != nil || m == nil {
			s.in, s.read = append([]byte(nil), data...), 0
			return err
		}
	}
}

// first applies the first message in data, if that is whole.
func (s *Session) first(now time.Time, data []byte, decode func([]byte) (*proto.ServerMessage, error)) (m *proto.ServerMessage, size int, err error) {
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
	return m, size, s.apply(now, m)
}

func (s *Session) apply(now time.Time, m *proto.ServerMessage) error {
	switch body := m.Body.(type) {
	case *proto.ServerMessage_View:
		s.checks.answers(body.View.Answers)
		if s.checks.viewEpoch(s.View, body.View.Epoch) {
			s.View.apply(now, body.View, &s.checks)
		}
	case *proto.ServerMessage_Arrival:
		s.checks.arrivalEpoch(s.View, body.Arrival.Epoch)
		s.View, s.Queued = newView(body.Arrival), nil
		s.fetchMap()
	case *proto.ServerMessage_MapChunk:
		return s.addChunk(body.MapChunk)
	case *proto.ServerMessage_Welcome:
		s.Welcome = body.Welcome
	case *proto.ServerMessage_Account:
		s.Account = body.Account
	case *proto.ServerMessage_Queued:
		s.Queued = body.Queued
	case *proto.ServerMessage_ResumeToken:
		s.Token, s.Circles = body.ResumeToken, Circles{}
	case *proto.ServerMessage_Social:
		s.Circles.apply(body.Social)
	case *proto.ServerMessage_Left:
		s.View, s.Queued, s.Token, s.Circles = nil, nil, "", Circles{}
		s.checks.left()
	case *proto.ServerMessage_Refused:
		if body.Refused.Seq != 0 {
			s.checks.sent-- // a command outside the world does not count
		}
	case *proto.ServerMessage_Goodbye:
		return &Refusal{body.Goodbye.Reason, body.Goodbye.Detail}
	}
	return nil
}

// Violations returns the promises that the server has broken since the last call.
func (s *Session) Violations() []Violation {
	found := s.checks.violations
	s.checks.violations = nil
	return found
}

// Refusal is the server's no, as an error.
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
