package load

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"syscall"
	"time"

	"github.com/panjf2000/gnet/v2"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

// errRedirected ends a link whose bot must go on at another node.
var errRedirected = errors.New("it was redirected")

// play runs a bot on one connection and those that it is redirected to, until it fails, goes
// in a storm, or has left after ctx ended. The caller closes the last socket.
func (s *Swarm) play(ctx context.Context, m *member, this *session) error {
	p := &player{swarm: s, member: m, session: this, ctx: ctx, giveUp: time.Now().Add(loginTimeout)}
	name := s.nameOf(m.index)
	p.bot = bot.New(bot.Config{
		Name: name, Key: s.plan.Key, Scenario: s.scenarios[m.index], Driver: m.driver, At: s.plan.At,
		Raid: s.raid, Band: s.bands[m.index], Stopwatch: &s.stopwatch,
		Seed: s.plan.Seed<<32 + uint64(m.index), Maps: &s.maps, Memory: &m.memory,
		Note: func(n bot.Note) {
			s.tally.note(m, name, n)
			if (n.Kind == bot.LoggedIn || n.Kind == bot.Queued) && !p.leaving {
				p.giveUp = time.Time{}
				this.entered()
			}
		},
	}, this.planned)
	p.realm = p.bot.Realm() // it is what the bot remembers, so the swarm has it already
	err := p.connect()
	for errors.Is(err, errRedirected) {
		this.close()
		this.server, err = this.server.At(p.bot.Redirect())
		if err == nil {
			p.bot.Follow(time.Now())
			err = p.connect()
		}
	}
	if s.isOutage(err) {
		s.nodes.avoid(this.server)
	}
	return err
}

// player is a bot during one session. While it has a link, only that link's goroutine uses it.
type player struct {
	swarm   *Swarm
	member  *member
	session *session
	ctx     context.Context
	bot     *bot.Bot
	realm   *proto.Realm // as it last told the swarm

	giveUp  time.Time // zero while the bot plays or is queued
	leaving bool
}

// link is a player on a socket of an event loop.
type link struct {
	*player
	done  chan error
	conn  gnet.Conn
	place int // in its event loop; -1 once it is done
}

// connect runs the bot on a new socket.
func (p *player) connect() error {
	s, patience := p.swarm, loginTimeout
	if silence := s.nodes.known().GetSilenceMs(); silence > 0 {
		patience = time.Duration(silence) * time.Millisecond
	}
	dialling, cancel := context.WithTimeout(context.WithoutCancel(p.ctx), patience)
	defer cancel()
	socket, err := p.session.server.Open(dialling)
	if err != nil {
		return err
	}
	plain, isPlain := socket.(*net.TCPConn)
	if !isPlain {
		p.session.socket = socket
		return p.runOnStream(socket)
	}
	if p.session.exit == resets {
		_ = plain.SetLinger(0)
	}
	l := &link{player: p, done: make(chan error, 1)}
	conn, err := s.eventLoops[p.member.index%len(s.eventLoops)].engine.EnrollContext(socket, l)
	if err != nil {
		return err
	}
	p.session.socket = conn
	defer context.AfterFunc(p.ctx, func() { _ = conn.Wake(nil) })()
	return <-l.done
}

// step gives the bot what has come, and returns what to send, and when it next needs a step.
func (p *player) step(now time.Time, data []byte) (out []byte, due time.Time, err error) {
	s := p.swarm
	storm, retired := p.giveUp.IsZero() && s.inStorm(p.session, now), p.ctx.Err() != nil
	if storm && p.session.exit != leaves {
		return nil, due, errStorm
	}
	if (storm || retired) && !p.leaving {
		p.leaving, p.giveUp = true, now.Add(leaveTimeout)
		p.bot.Leave()
		if storm {
			s.tally.reentering(p.member)
		}
	}
	out, err = p.bot.Step(now, data)
	if errors.Is(err, bot.ErrLeft) && !retired && p.leaving {
		return nil, due, errStorm
	}
	if len(data) > 0 {
		p.member.heard = now
	}
	if realm := p.bot.Realm(); realm != p.realm {
		p.realm = realm
		s.nodes.learn(realm)
	}
	if err == nil && p.bot.Redirect() != nil {
		return nil, due, errRedirected
	}
	due = p.bot.Due()
	if err == nil && !p.giveUp.IsZero() {
		if now.After(p.giveUp) {
			return nil, due, os.ErrDeadlineExceeded
		}
		if p.giveUp.Before(due) {
			due = p.giveUp
		}
	}
	return out, due, err
}

// cause names why a bot ended, without the details that differ from bot to bot.
func cause(err error) string {
	if refusal, ok := errors.AsType[*client.Refusal](err); ok {
		return refusal.Reason.Label()
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno.Error()
	}
	switch {
	case errors.Is(err, io.EOF):
		return "connection closed"
	case errors.Is(err, os.ErrDeadlineExceeded), errors.Is(err, context.DeadlineExceeded):
		return "no answer in time"
	}
	return err.Error()
}

// runOnStream runs a bot on a TLS or WebSocket connection, which an event loop cannot serve.
func (p *player) runOnStream(socket net.Conn) error {
	defer context.AfterFunc(p.ctx, func() { _ = socket.SetReadDeadline(time.Now()) })()
	for buffer, n := make([]byte, proto.MaxServerFrame), 0; ; {
		out, due, err := p.step(time.Now(), buffer[:n])
		if err != nil {
			return err
		}
		if len(out) > 0 {
			_, _ = socket.Write(out) // if the server has hung up, the read says so, after its goodbye
		}
		if err := socket.SetReadDeadline(due); err != nil {
			return err
		}
		n = 0
		if p.ctx.Err() != nil && !p.leaving {
			continue // ctx ended before that deadline was set
		}
		n, err = socket.Read(buffer)
		switch {
		case n > 0:
			p.swarm.tally.bytes.Add(int64(n))
		case errors.Is(err, os.ErrDeadlineExceeded):
			p.swarm.tally.noteWakeDelay(time.Since(due))
		default:
			return err
		}
	}
}
