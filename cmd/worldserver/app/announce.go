package app

import (
	"context"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/net/cluster"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store"
)

// A node learns of a new one only as it renews its lease. Until then an admin command given there would
// skip the new node and report success, so the new node waits until it is known before it serves.
const (
	introduction = "introduction"
	// announceTimeout is three renewals, and less than a redirected client has to arrive.
	announceTimeout  = 1500 * time.Millisecond
	introductionPoll = 10 * time.Millisecond
)

// announceNode returns once every other node that answers knows of this one.
func (s *server) announceNode(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, announceTimeout)
	defer cancel()
	var asking sync.WaitGroup
	for _, m := range s.node.Members() {
		if m.ID == s.self.ID {
			continue
		}
		asking.Go(func() {
			if _, err := cluster.Ask[any](ctx, s.bus, m.ID, introduction, s.self.ID); err != nil {
				s.log.Named("cluster").Warn("starting without word from a node",
					zap.String("node", m.Name), zap.Error(err))
			}
		})
	}
	asking.Wait()
}

// acknowledge answers a new node's announcement, once this node has seen it among the members.
func (s *server) acknowledge(ctx context.Context, newcomer shard.NodeID) (any, error) {
	for !slices.ContainsFunc(s.node.Members(), func(m store.Member) bool { return m.ID == newcomer }) {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(introductionPoll):
		}
	}
	return nil, nil
}
