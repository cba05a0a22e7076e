package engine

import (
	"context"
	"sync/atomic"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/realmio"
)

// SharedState is the part of the database that belongs to no one zone, as package store provides it.
type SharedState interface {
	Sync(ctx context.Context, now world.Time, request shard.Sync) (shard.Synced, error)
	Ask(ctx context.Context, now world.Time, asker world.CharacterID, question realmio.Payload) (realmio.Outcome, error)
}

// maxFaultsLogged is how many operations of one round may each have a line in the log.
const maxFaultsLogged = 5

// sharedQueries runs the roster's requests to the shared state. The roster decides when one is tried again.
type sharedQueries struct {
	state SharedState
	host  Host
	log   *zap.Logger
	// failing is set from a failure that has been logged until the next success.
	failing atomic.Bool
}

// ConcernsSharedState reports whether the query may take a commit or a search, so that logins should not wait for it.
// Only a few of those are under way at a time.
func (q *Query) ConcernsSharedState() bool {
	switch q.request.(type) {
	case roster.Sync, roster.Ask:
		return true
	}
	return false
}

func (s *sharedQueries) sync(ctx context.Context, request roster.Sync) roster.Synced {
	done, err := s.state.Sync(ctx, s.host.Now(), shard.Sync(request))
	answer := roster.Synced{Synced: done, Failed: err != nil}
	if err == nil && done.RoundFailed {
		err = done.Faults[0]
	}
	if err != nil {
		if ctx.Err() == nil && !s.failing.Swap(true) {
			s.log.Error("the realm's keys, signals and schedules are waiting for the database", zap.Error(err))
		}
		return answer
	}
	if s.failing.Swap(false) {
		s.log.Info("the realm's keys, signals and schedules work again")
	}
	for _, fault := range done.Faults[:min(len(done.Faults), maxFaultsLogged)] {
		s.log.Error("a change of the realm's state was not made", zap.Error(fault), zap.Int("of", len(done.Faults)))
	}
	return answer
}

func (s *sharedQueries) ask(ctx context.Context, request roster.Ask) roster.Answered {
	outcome, err := s.state.Ask(ctx, s.host.Now(), request.Character, request.Question)
	if err != nil {
		outcome = realmio.Outcome{Refusal: realmio.ServerError}
		if ctx.Err() == nil && !s.failing.Load() {
			s.log.Error("a database read for a shard failed", zap.String("kind", request.Question.Kind), zap.Error(err))
		}
	}
	return roster.Answered{Asked: request, Outcome: outcome}
}
