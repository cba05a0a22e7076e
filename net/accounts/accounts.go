// Package accounts carries out the changes of an account that concern every node: logging it out, and deleting it.
// Each is saved first. The bus only makes it quick, and the database makes it sure.
package accounts

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/net/cluster"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/node"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
)

const (
	logOutCall, forgetCall = "accounts.log_out", "accounts.forget"
	// callTimeout is how long another node may take.
	callTimeout = 3 * time.Second
	// A node with others beside it looks for logouts that it has missed after each pollPause. It looks back by
	// clockSkew, as each has the time of the node that saved it.
	pollPause, clockSkew = 2 * time.Second, 5 * time.Minute
)

// Config is what a [Service] is made from.
type Config struct {
	Store *store.Accounts
	Node  *node.Node
	// Bus is nil unless the realm may have other nodes than Self.
	Bus  *cluster.Bus
	Self shard.NodeID
	Log  *zap.Logger
}

// Sessions is a node's clients, as its gateway has them.
type Sessions interface{ UpdateAccount(store.Account) }

// Service is one node's part. It is safe for concurrent use.
type Service struct {
	*store.Accounts
	config   Config
	sessions Sessions
	running  chan struct{} // closed once sessions is set
	wake     chan struct{} // signalled when a deletion has begun
}

// New returns a service, which does nothing until it is run.
func New(config Config) *Service {
	s := &Service{Accounts: config.Store, config: config, running: make(chan struct{}), wake: make(chan struct{}, 1)}
	if config.Bus != nil {
		cluster.Serve(config.Bus, logOutCall, s.logOutHere)
		cluster.Serve(config.Bus, forgetCall, s.forgetHere)
	}
	return s
}

// Run finishes deletions, those of earlier runs too, and follows other nodes' logouts until ctx ends.
func (s *Service) Run(ctx context.Context, sessions Sessions) {
	s.sessions = sessions
	close(s.running)
	var following sync.WaitGroup
	if s.config.Bus != nil {
		following.Go(func() { s.followLogouts(ctx) })
	}
	s.runDeletions(ctx)
	following.Wait()
}

// Publish has every node follow a logout or a new login that has just been saved. A node that is out of reach
// follows it within seconds all the same, so that is only logged.
func (s *Service) Publish(ctx context.Context, account int64) {
	if err := everywhere(ctx, s, logOutCall, s.logOutHere, account); err != nil && ctx.Err() == nil {
		s.config.Log.Warn("a logout may reach a node late", zap.Int64("account", account), zap.Error(err))
	}
}

// everywhere has each node make a call, which for this one is here.
func everywhere[In any](
	ctx context.Context, s *Service, name string, here func(context.Context, In) (any, error), in In,
) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var members []store.Member
	if s.config.Bus != nil {
		members = s.config.Node.Members()
	}
	failures := make([]error, len(members))
	var asking sync.WaitGroup
	for i, m := range members {
		if m.ID == s.config.Self {
			continue
		}
		asking.Go(func() {
			if _, err := cluster.Ask[any](ctx, s.config.Bus, m.ID, name, in); err != nil {
				failures[i] = fmt.Errorf("the node %s: %w", m.Name, err)
			}
		})
	}
	_, err := here(ctx, in)
	asking.Wait()
	return errors.Join(append(failures, err)...)
}

// logOutHere drops this node's clients that logged in to an account before its latest logout.
func (s *Service) logOutHere(ctx context.Context, id int64) (any, error) {
	select {
	case <-s.running:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	account, err := s.AccountByID(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil // Its deletion has waited for every node.
	} else if err != nil {
		return nil, err
	}
	s.sessions.UpdateAccount(account)
	if !account.Deleting {
		return nil, nil
	}
	characters, err := s.Characters(ctx, id)
	for _, c := range characters { // One may be waiting for its client, or for a fight to end.
		s.config.Node.Send(roster.Kick{Name: c.Name})
	}
	return nil, err
}

func (s *Service) followLogouts(ctx context.Context) {
	followed := map[int64]store.Account{}
	for since := time.Now().Add(-clockSkew); pause(ctx, pollPause); {
		began := time.Now()
		accounts, err := s.LoggedOutSince(ctx, since)
		if err != nil {
			continue // The lease reports a database that fails.
		}
		for _, a := range accounts {
			if followed[a.ID].Generation != a.Generation {
				followed[a.ID] = a
				s.sessions.UpdateAccount(a)
			}
		}
		since = began.Add(-clockSkew)
		maps.DeleteFunc(followed, func(_ int64, a store.Account) bool { return a.LoggedOutAt < since.UnixMilli() })
	}
}

// pause reports false if ctx has ended first.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}
