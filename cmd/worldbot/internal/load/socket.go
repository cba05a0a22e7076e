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
)

// play runs one bot until it fails, or has left after ctx ended.
func (s *swarm) play(ctx context.Context, index int, entered func()) error {
	began := time.Now()
	giveUp := began.Add(loginTimeout) // zero while the bot plays
	socket, err := (&net.Dialer{Deadline: giveUp}).DialContext(context.WithoutCancel(ctx), "tcp", s.plan.Address)
	if err != nil {
		return err
	}
	defer socket.Close()
	defer context.AfterFunc(ctx, func() { _ = socket.SetReadDeadline(time.Now()) })()

	leaving := false
	b := bot.New(bot.Config{
		Name: s.plan.botName(index), Key: s.plan.Key, Scenario: s.plan.Scenario, Raid: s.raid,
		Seed: s.plan.Seed<<32 + uint64(index), Maps: &s.maps,
		Note: func(n bot.Note) {
			if s.tally.note(index, n); n.Kind == bot.LoggedIn && !leaving {
				giveUp = time.Time{}
				entered()
			}
		},
	}, began)

	buffer, n := make([]byte, 4096), 0
	for {
		now := time.Now()
		if ctx.Err() != nil && !leaving {
			leaving, giveUp = true, now.Add(leaveTimeout)
			b.Leave()
		}
		out, err := b.Step(now, buffer[:n])
		if err != nil {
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
