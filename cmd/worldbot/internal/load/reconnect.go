package load

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

// redialPause is the wait of a bot that has lost the server.
const redialPause = 300 * time.Millisecond

// runWithReconnects runs a bot, and runs it again after each outage if the plan says so.
func (s *Swarm) runWithReconnects(ctx context.Context, m *member, planned time.Time) error {
	for named := s.plan.Endpoint; ; named, planned = s.plan.Reconnect(), (time.Time{}) {
		err := s.live(ctx, m, named, planned)
		if s.plan.Reconnect == nil || !s.isOutage(err) && !s.isTemporaryRefusal(err) {
			return err
		}
		s.tally.lostLink(m, errors.Is(err, client.ErrSilent))
		Sleep(ctx, redialPause)
		if ctx.Err() != nil {
			return bot.ErrLeft
		}
	}
}

// isOutage reports whether an error says that a server is down.
func (s *Swarm) isOutage(err error) bool {
	if refusal, ok := errors.AsType[*client.Refusal](err); ok {
		return refusal.Reason == proto.Reason_SHUTTING_DOWN
	}
	_, broken := errors.AsType[*net.OpError](err)
	late := errors.Is(err, os.ErrDeadlineExceeded) || errors.Is(err, context.DeadlineExceeded)
	return broken || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
		errors.Is(err, client.ErrSilent) || late && s.nodes.known() != nil
}

// isTemporaryRefusal reports whether a healthy node refused because another node or the database is down.
func (s *Swarm) isTemporaryRefusal(err error) bool {
	refusal, ok := errors.AsType[*client.Refusal](err)
	if !ok || s.nodes.known() == nil {
		return false
	}
	return slices.Contains([]proto.Reason{
		proto.Reason_SESSION_OVER, proto.Reason_NODE_UNREACHABLE, proto.Reason_SERVER_ERROR,
		proto.Reason_TOO_MANY_CONNECTIONS, // from a node that has restarted, until a bot logs in there
	}, refusal.Reason)
}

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
var errStorm = errors.New("it disconnected on purpose")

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
