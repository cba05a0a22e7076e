package load

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"syscall"
	"time"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

// play runs a bot on one connection, until it fails, goes in a storm, or has left
// after ctx ended. The caller closes the socket.
func (s *Swarm) play(ctx context.Context, m *member, this *stay) error {
	giveUp := time.Now().Add(loginTimeout) // zero while the bot plays or is queued
	dialled, err := (&net.Dialer{Deadline: giveUp}).DialContext(context.WithoutCancel(ctx), "tcp", this.address)
	if err != nil {
		return err
	}
	socket := dialled.(*net.TCPConn)
	this.socket = socket
	defer context.AfterFunc(ctx, func() { _ = socket.SetReadDeadline(time.Now()) })()

	leaving, name := false, s.nameOf(m.index)
	b := bot.New(bot.Config{
		Name: name, Key: s.plan.Key, Scenario: s.scenarios[m.index], At: s.plan.At, Raid: s.raid,
		Seed: s.plan.Seed<<32 + uint64(m.index), Maps: &s.maps, Memory: &m.memory,
		Note: func(n bot.Note) {
			if s.tally.note(m, name, n); (n.Kind == bot.LoggedIn || n.Kind == bot.Queued) && !leaving {
				giveUp = time.Time{}
				this.entered()
			}
		},
	}, this.planned)

	buffer, n := make([]byte, proto.MaxServerFrame), 0
	for {
		now := time.Now()
		storm := giveUp.IsZero() && s.stormy(this, now)
		if storm && this.exit != leaves {
			return errStorm
		}
		if (storm || ctx.Err() != nil) && !leaving {
			leaving, giveUp = true, now.Add(leaveTimeout)
			if b.Leave(); storm {
				s.tally.reentering(m)
			}
		}
		out, err := b.Step(now, buffer[:n])
		if errors.Is(err, bot.ErrLeft) && ctx.Err() == nil && leaving {
			return errStorm
		} else if err != nil {
			return err
		}
		if len(out) > 0 {
			_, _ = socket.Write(out) // if the server has hung up, the read says so, after its goodbye
		}
		due := b.Due()
		if !giveUp.IsZero() && giveUp.Before(due) {
			if due = giveUp; now.After(giveUp) {
				return os.ErrDeadlineExceeded
			}
		}
		if err := socket.SetReadDeadline(due); err != nil {
			return err
		}
		if n = 0; ctx.Err() != nil && !leaving {
			continue // ctx ended before that deadline was set
		}
		switch n, err = socket.Read(buffer); {
		case n > 0:
			s.tally.bytes.Add(int64(n))
		case errors.Is(err, os.ErrDeadlineExceeded):
			s.tally.woke(time.Since(due))
		default:
			return err
		}
	}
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
