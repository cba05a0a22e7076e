// Package outgoing makes the HTTP requests of a game's scripts, to the origins that the operator has listed.
//
// A request is a row in the database, so it exists only if its handler was committed. Any node may take it. The commit
// that deletes it also saves its reply, so a node that stops in between leaves it to be made again.
package outgoing

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync"
	"time"

	"go.uber.org/zap"
	"golang.org/x/time/rate"

	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/realmio"
)

const (
	// atOnce is how many requests a node has under way.
	atOnce = 16
	// maxTries is how often a request is made, if its node stops each time.
	maxTries = 3
	// endTime is what a node has, beyond a request's timeout, to save its end before another may take it.
	endTime = 10 * time.Second
	// lookPause is the time between two looks for what a node has left unfinished.
	lookPause = time.Second
)

// Settings is what the operator allows.
type Settings struct {
	// Origins has passed [CheckOrigin]. With none, no request is made.
	Origins []string
	// Timeout covers a request with its redirects and its whole response.
	Timeout time.Duration
	// Rate is how many requests a node may begin in a second.
	Rate int
}

// Config is what a node needs to make requests.
type Config struct {
	// Settings returns those that are in force.
	Settings func() Settings
	Queue    *store.HTTPRequests
	// Alone is set if the realm can have no other node.
	Alone bool
	// Ended is called when a reply has been saved as an operation.
	Ended func()
	Log   *zap.Logger
}

type sender struct {
	Config
	transport *http.Transport
	limiter   *rate.Limiter
	// slots has a value for each request that is under way.
	slots   chan struct{}
	running sync.WaitGroup
}

// Run makes requests until ctx ends. Those that are under way are then broken off, and stay in the queue.
func Run(ctx context.Context, config Config) {
	s := &sender{
		Config: config, transport: newTransport(), limiter: rate.NewLimiter(1, 1), slots: make(chan struct{}, atOnce),
	}
	defer s.running.Wait()
	if s.Alone {
		_ = s.Queue.Release(ctx) // or else each is taken when its time is up
	}
	for queued := false; ctx.Err() == nil; {
		all, due, err := s.Queue.Count(ctx)
		if err == nil && (due > 0 || queued) {
			all, err = 1, s.startAll(ctx) // what it starts may be left unfinished
		}
		var look <-chan time.Time
		if all > 0 || err != nil || !s.Alone { // the writer reports a database that fails
			look = time.After(lookPause)
		}
		select {
		case <-ctx.Done():
		case <-look:
			queued = false
		case <-s.Queue.Queued():
			queued = true
		}
	}
}

// startAll starts each request that is due, as fast as the limits allow.
func (s *sender) startAll(ctx context.Context) error {
	for {
		s.slots <- struct{}{}
		settings := s.Settings()
		s.limiter.SetLimit(rate.Limit(settings.Rate))
		var queued store.QueuedRequest
		err := s.limiter.Wait(ctx)
		if err == nil {
			queued, err = s.Queue.Take(ctx, settings.Timeout+endTime)
		}
		if err != nil {
			<-s.slots
			if errors.Is(err, store.ErrNotFound) {
				return nil
			}
			return err
		}
		s.running.Go(func() {
			defer func() { <-s.slots }()
			s.send(ctx, settings, queued)
		})
	}
}

func (s *sender) send(ctx context.Context, settings Settings, queued store.QueuedRequest) {
	response, err := realmio.HTTPResponse{Failure: realmio.Interrupted}, error(realmio.Interrupted)
	if queued.Tries <= maxTries {
		response, err = settings.fetch(ctx, s.transport, queued)
	}
	if ctx.Err() != nil {
		return
	}
	log := s.Log
	if u, badURL := url.Parse(queued.URL); badURL == nil {
		log = log.With(zap.String("origin", originOf(u))) // the rest of a URL may hold a key
	}
	switch {
	case response.Failure == realmio.OriginNotAllowed:
		log.Warn("a script's HTTP request, or its redirect, is not to one of http_requests.origins")
	case err != nil:
		log.Warn("a script's HTTP request has failed", zap.Error(err))
	case queued.Reply.Event == "" && response.Status >= http.StatusBadRequest:
		log.Warn("a script's HTTP request was refused", zap.Int("status", response.Status))
	}
	if err := s.Queue.End(ctx, queued, response); err != nil {
		log.Error("the end of a script's HTTP request was not saved, so it will be made again", zap.Error(err))
	}
	s.Ended()
}
