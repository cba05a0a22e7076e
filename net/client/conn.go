package client

import (
	"context"
	"errors"
	"net"
	"os"
	"time"

	"github.com/tickhold/tickhold/proto"
)

// Conn is a [Session] on a socket. It has no goroutine of its own: it reads and
// writes only inside its methods, so call one, if only [Conn.Read], at least
// every few seconds.
type Conn struct {
	*Session
	// OnMessage, if set, is called with every message, after it has been applied.
	OnMessage func(*proto.ServerMessage)

	socket net.Conn
	buffer []byte
}

// Dial connects to a server at an [Endpoint.Address], and waits for its welcome.
func Dial(ctx context.Context, address string, maps *Maps) (*Conn, error) {
	return Endpoint{Address: address}.Dial(ctx, maps)
}

// Dial connects, and waits for the server's welcome.
func (e Endpoint) Dial(ctx context.Context, maps *Maps) (*Conn, error) {
	socket, err := e.Open(ctx)
	if err != nil {
		return nil, err
	}
	c := &Conn{Session: NewSession(maps, 0), socket: socket, buffer: make([]byte, proto.MaxServerFrame)}
	if err := c.Await(ctx, func() bool { return c.Welcome != nil }); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// Close drops the connection. Unless it has left, the character stays for a grace
// period, in which [Resume] gets it back.
func (c *Conn) Close() error { return c.socket.Close() }

// Write sends what is queued.
func (c *Conn) Write() error {
	out := c.Flush(time.Now())
	if len(out) == 0 {
		return nil
	}
	_, err := c.socket.Write(out)
	return err
}

// Read sends what is queued, and waits for the next message.
func (c *Conn) Read(ctx context.Context) (*proto.ServerMessage, error) {
	for {
		m, err := c.Next(time.Now())
		if m != nil && c.OnMessage != nil {
			c.OnMessage(m)
		}
		if m != nil || err != nil {
			return m, err
		}
		if err := c.fill(ctx); err != nil {
			return nil, err
		}
	}
}

// fill waits for bytes, or until it is time to ping.
func (c *Conn) fill(ctx context.Context) error {
	writeErr := c.Write() // if the server has hung up, its goodbye may still be there to read
	if err := c.socket.SetReadDeadline(c.PingAt()); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = c.socket.SetReadDeadline(time.Now()) })()
	n, err := c.socket.Read(c.buffer)
	switch c.Feed(c.buffer[:n]); {
	case n > 0:
		return nil
	case errors.Is(err, os.ErrDeadlineExceeded):
		return errors.Join(writeErr, ctx.Err())
	}
	return err
}

// Await reads messages until done reports true.
func (c *Conn) Await(ctx context.Context, done func() bool) error {
	for !done() {
		if _, err := c.Read(ctx); err != nil {
			return err
		}
	}
	return nil
}

// until reads messages up to the one that answers a request, or refuses it.
func (c *Conn) until(ctx context.Context, answers func(*proto.ServerMessage) bool) error {
	for {
		m, err := c.Read(ctx)
		switch refused := m.GetRefused(); {
		case err != nil:
			return err
		case refused != nil:
			return &Refusal{refused.Reason, refused.Detail}
		case answers(m):
			return nil
		}
	}
}

// Request sends any message but a command, and waits for its answer. If that is
// no, the error is a [*Refusal]. After Enter or Resume it waits for the view and its map.
func (c *Conn) Request(ctx context.Context, request *proto.ClientMessage) error {
	if err := c.Send(request); err != nil {
		return err
	}
	before := c.View
	return c.until(ctx, func(m *proto.ServerMessage) bool {
		switch request.Body.(type) {
		case *proto.ClientMessage_Enter, *proto.ClientMessage_Resume:
			return c.View != nil && c.View != before && c.View.Me() != nil && c.View.Area != nil
		case *proto.ClientMessage_Leave:
			return m.GetLeft() != nil
		case *proto.ClientMessage_Ping:
			return m.GetPong() != nil && m.GetPong().Stamp == request.GetPing().Stamp
		case *proto.ClientMessage_GetMap:
			return m.GetMapChunk() != nil
		}
		return m.GetAccount() != nil
	})
}

// Do sends a command and waits for its answer. If that is no, the error is a
// [*Refusal]. What the command did shows in a later view.
func (c *Conn) Do(ctx context.Context, command *proto.Command) error {
	seq, err := c.Command(command)
	if err != nil {
		return err
	}
	var answer *proto.Answer
	err = c.until(ctx, func(m *proto.ServerMessage) bool {
		for _, a := range m.GetView().GetAnswers() {
			if a.Seq == seq {
				answer = a
			}
		}
		return answer != nil
	})
	if err == nil && answer.Refusal != proto.Reason_NONE {
		return &Refusal{Reason: answer.Refusal}
	}
	return err
}
