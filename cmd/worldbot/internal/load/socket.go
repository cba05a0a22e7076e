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
)

// play runs a bot on one connection, until it fails, goes in a storm, or has left
// after ctx ended. The caller closes the socket.
func (s *Swarm) play(ctx context.Context, m *member, this *stay) error {
	l := &link{swarm: s, member: m, stay: this, ctx: ctx, giveUp: time.Now().Add(loginTimeout), done: make(chan error, 1)}
	dialling, cancel := context.WithDeadline(context.WithoutCancel(ctx), l.giveUp)
	defer cancel()
	socket, err := this.server.Open(dialling)
	if err != nil {
		return err
	}
	plain, isPlain := socket.(*net.TCPConn)
	if isPlain && this.exit == resets {
		_ = plain.SetLinger(0)
	}
	name := s.nameOf(m.index)
	l.bot = bot.New(bot.Config{
		Name: name, Key: s.plan.Key, Scenario: s.scenarios[m.index], At: s.plan.At, Raid: s.raid, Band: s.bands[m.index], Stopwatch: &s.stopwatch,
		Seed: s.plan.Seed<<32 + uint64(m.index), Maps: &s.maps, Memory: &m.memory,
		Note: func(n bot.Note) {
			if s.tally.note(m, name, n); (n.Kind == bot.LoggedIn || n.Kind == bot.Queued) && !l.leaving {
				l.giveUp = time.Time{}
				this.entered()
			}
		},
	}, this.planned)
	if !isPlain {
		this.socket = socket
		return l.runOnStream(socket)
	}
	conn, err := s.pumps[m.index%len(s.pumps)].engine.EnrollContext(socket, l)
	if err != nil {
		return err
	}
	this.socket = conn
	defer context.AfterFunc(ctx, func() { _ = conn.Wake(nil) })()
	return <-l.done
}

// link is a bot on a socket. Only its pump's goroutine uses it, until it is done.
type link struct {
	swarm  *Swarm
	member *member
	stay   *stay
	ctx    context.Context
	bot    *bot.Bot

	giveUp  time.Time // zero while the bot plays or is queued
	leaving bool
	done    chan error

	conn  gnet.Conn
	place int // in its pump; -1 once it is done
}

// step gives the bot what has come, and returns what to send, and when it next needs a step.
func (l *link) step(now time.Time, data []byte) (out []byte, due time.Time, err error) {
	s := l.swarm
	storm, retired := l.giveUp.IsZero() && s.stormy(l.stay, now), l.ctx.Err() != nil
	if storm && l.stay.exit != leaves {
		return nil, due, errStorm
	}
	if (storm || retired) && !l.leaving {
		l.leaving, l.giveUp = true, now.Add(leaveTimeout)
		if l.bot.Leave(); storm {
			s.tally.reentering(l.member)
		}
	}
	if out, err = l.bot.Step(now, data); errors.Is(err, bot.ErrLeft) && !retired && l.leaving {
		return nil, due, errStorm
	}
	if due = l.bot.Due(); err == nil && !l.giveUp.IsZero() {
		if now.After(l.giveUp) {
			return nil, due, os.ErrDeadlineExceeded
		}
		if l.giveUp.Before(due) {
			due = l.giveUp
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
