package load

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/net/client"
)

// In a storm, which comes every stormPeriod, all churning bots disconnect at once. They return after stormPause.
const (
	stormPeriod = 3 * time.Second
	stormPause  = 500 * time.Millisecond
)

// exit is the way in which a churning bot disconnects.
type exit uint8

const (
	leaves exit = iota
	// resets breaks the connection.
	resets
	// goesSilent imitates a lost link. The bot resumes before the server has noticed.
	goesSilent
	exits
)

// errStorm ends a churning bot's session.
var errStorm = errors.New("it went in a storm")

// session is one connection of a bot, and those that it is redirected to.
type session struct {
	server  client.Endpoint
	planned time.Time
	entered func()
	stormAt time.Time // zero unless it churns
	exit    exit
	socket  io.Closer
}

func (s *session) close() {
	if s.socket != nil {
		_ = s.socket.Close()
	}
}

// live runs a bot until it fails, or has left after ctx ended.
func (s *Swarm) live(ctx context.Context, m *member, named client.Endpoint, planned time.Time) error {
	select {
	case s.logins <- struct{}{}:
	case <-ctx.Done():
		return bot.ErrLeft
	}
	entered := sync.OnceFunc(func() { <-s.logins })
	this := &session{server: s.nodes.pick(named), planned: cmp.Or(planned, time.Now()), entered: entered}
	defer func() {
		this.entered()
		this.close()
	}()
	if s.scenarios[m.index] != bot.Churn {
		return s.play(ctx, m, this)
	}

	random := rand.New(rand.NewPCG(s.plan.Seed, uint64(m.index)))
	for {
		this.stormAt, this.exit = time.Now().Truncate(stormPeriod).Add(stormPeriod), exit(random.IntN(int(exits)))
		if err := s.play(ctx, m, this); !errors.Is(err, errStorm) {
			return err
		}
		s.tally.reentering(m)
		last := this
		if last.exit != goesSilent {
			last.close()
		}
		this = &session{server: s.nodes.pick(named), planned: time.Now().Add(stormPause), entered: last.close}
		Sleep(ctx, time.Until(this.planned))
		if ctx.Err() != nil {
			return bot.ErrLeft
		}
	}
}

func (s *Swarm) inStorm(this *session, now time.Time) bool {
	select {
	case <-s.stopChurn:
		return false
	default:
		return !this.stormAt.IsZero() && !now.Before(this.stormAt)
	}
}
