package load

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/net/client"
)

// Each stormPeriod, all churning bots go at once, and after stormLull all come back.
const (
	stormPeriod = 3 * time.Second
	stormLull   = 500 * time.Millisecond
)

// exit is how a churning bot goes.
type exit uint8

const (
	leaves exit = iota
	// resets breaks the connection.
	resets
	// fallsSilent is as when a link is lost. It resumes before the server has noticed.
	fallsSilent
	exits
)

// errStorm ends a churning bot's stay.
var errStorm = errors.New("it went in a storm")

// stay is one connection of a bot, and those that it is redirected to.
type stay struct {
	server  client.Endpoint
	planned time.Time
	entered func()
	stormAt time.Time // zero unless it churns
	exit    exit
	socket  io.Closer
}

func (s *stay) close() {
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
	if planned.IsZero() {
		planned = time.Now()
	}
	this := &stay{server: s.nodes.pick(named), planned: planned, entered: entered}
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
		if last.exit != fallsSilent {
			last.close()
		}
		this = &stay{server: s.nodes.pick(named), planned: time.Now().Add(stormLull), entered: last.close}
		if !sleepUntil(ctx, this.planned) {
			return bot.ErrLeft
		}
	}
}

func (s *Swarm) stormy(this *stay, now time.Time) bool {
	select {
	case <-s.calm:
		return false
	default:
		return !this.stormAt.IsZero() && !now.Before(this.stormAt)
	}
}
