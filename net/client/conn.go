package client

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"time"

	"github.com/tickhold/tickhold/proto"
)

// Conn is a [Session] on a socket. It has no goroutine of its own: it reads and
// writes only inside its methods, so call one, if only [Conn.Read], at least
// every few seconds. It follows redirects, over the kind of transport that it has.
type Conn struct {
	*Session
	// OnMessage, if set, is called with every message, after it has been applied.
	OnMessage func(*proto.ServerMessage)

	endpoint Endpoint
	buffer   []byte

	mu     sync.Mutex // for Close, which another goroutine may call
	socket net.Conn
	closed bool
}

// minReadTime is the least time that a read gets, so that bytes which came long ago are not taken for silence.
const minReadTime = 10 * time.Millisecond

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
	c := &Conn{Session: NewSession(maps, 0), endpoint: e, socket: socket, buffer: make([]byte, proto.MaxServerFrame)}
	if err := c.Await(ctx, func() bool { return c.Welcome != nil }); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// Close drops the connection. Unless it has left, the character stays for a grace
// period, in which [Resume] gets it back.
func (c *Conn) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	return c.socket.Close()
}

// Endpoint returns where it is connected now.
func (c *Conn) Endpoint() Endpoint { return c.endpoint }

// follow moves the session to the node that it has been redirected to.
func (c *Conn) follow(ctx context.Context) error {
	if silence := c.Realm.GetSilenceMs(); silence > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(silence)*time.Millisecond)
		defer cancel()
	}
	next, err := c.endpoint.At(c.Redirect.Node)
	if err != nil {
		return err
	}
	socket, err := next.Open(ctx)
	if err != nil {
		return fmt.Errorf("cannot follow the character to the node %s: %w", c.Redirect.Node.Name, err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return errors.Join(net.ErrClosed, socket.Close())
	}
	_ = c.socket.Close()
	c.endpoint, c.socket = next, socket
	c.Follow(time.Now())
	return nil
}

// Write sends what is queued.
func (c *Conn) Write() error {
	out := c.Flush(time.Now())
	if len(out) == 0 {
		return nil
	}
	_, err := c.socket.Write(out)
	return err
}

// Read sends what is queued, and waits for the next message. If a node of a realm stops, the
// error is [ErrSilent].
func (c *Conn) Read(ctx context.Context) (*proto.ServerMessage, error) {
	for {
		if c.Redirect != nil {
			if err := c.follow(ctx); err != nil {
				return nil, err
			}
		}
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
	socket := c.socket
	if err := socket.SetReadDeadline(time.Now().Add(max(time.Until(c.PingAt()), minReadTime))); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = socket.SetReadDeadline(time.Now()) })()
	n, err := socket.Read(c.buffer)
	c.Feed(c.buffer[:n])
	switch {
	case n > 0:
		return nil
	case errors.Is(err, os.ErrDeadlineExceeded) && ctx.Err() == nil && c.Silent(time.Now()):
		return ErrSilent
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

// Request sends any message but a command, and waits for its answer. If it is
// refused, the error is a [*Refusal]. After Enter or Resume it waits for the view and its map.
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
			if c.following && m.GetWelcome() != nil { // the last node never answered
				c.mustSend(request)
			}
			return m.GetMapChunk() != nil
		}
		return m.GetAccount() != nil
	})
}

// Do sends a command and waits for its answer. If it is refused, the error is a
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
