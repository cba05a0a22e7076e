package app

import (
	"context"
	"sync"

	"github.com/tickhold/tickhold/net/outgoing"
	"github.com/tickhold/tickhold/shard/roster"
)

// startHTTPRequests makes the requests of the game's scripts until the server stops.
func (s *server) startHTTPRequests(ctx context.Context) {
	ctx, stop := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		outgoing.Run(ctx, outgoing.Config{
			Settings: s.liveConfig.httpRequests, Queue: s.db.HTTPRequests, Alone: s.db.Leases == nil,
			Ended: func() { s.node.Send(roster.Submitted{}) }, Log: s.log.Named("script"),
		})
	})
	s.onStop(noError(func() {
		stop()
		running.Wait()
	}))
}

func (l *liveConfig) httpRequests() outgoing.Settings {
	l.mu.Lock()
	defer l.mu.Unlock()
	return outgoing.Settings(l.settings.HTTPRequests)
}
