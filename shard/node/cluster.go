package node

import (
	"context"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/engine"
	"github.com/tickhold/tickhold/shard/lease"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
)

// Version is that of what nodes say to each other. It rises only when two cannot share a realm.
const Version = 3

const (
	joinPause = 100 * time.Millisecond
	// leaveTimeout is how long a node that stops tries to end its lease, which would lapse anyway.
	leaveTimeout = 2 * time.Second
)

// Join gets a lease for a node, as [engine.Joiner] describes.
func Join(ctx context.Context, leases engine.Leases, self store.Member, log *zap.Logger) (store.JoinResult, error) {
	joiner := engine.Joiner{Leases: leases, Self: self, Log: log}
	for {
		joined, err := joiner.Try(ctx, time.Now)
		if err != nil || joined.ID != 0 {
			return joined, err
		}
		if !sleep(ctx, joinPause) {
			return joined, ctx.Err()
		}
	}
}

// sleep waits for d, and reports false if ctx ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// Hear takes what another node has published. It drops that while the node is paused.
func (n *Node) Hear(data []byte) {
	if err := n.engine.Hear(data); err != nil {
		n.config.Log.Named("server").Warn("cannot read a message from another node", zap.Error(err))
	}
}

// Members returns the nodes of the realm as last read, the oldest first. The caller must not change the list.
func (n *Node) Members() []store.Member { return n.engine.Lease.Members() }

// SetDraining has the other nodes take this one's shards, or calls that off.
func (n *Node) SetDraining(draining bool) { n.engine.Lease.SetDraining(draining) }

// SharedTime returns a time that all nodes agree on, whatever their own clocks say: the database's,
// counted on from the latest renewal. Before the first, and with no lease, it is this machine's.
func (n *Node) SharedTime() time.Time {
	if clock := n.databaseClock.Load(); clock != nil {
		return time.UnixMilli(int64(clock.Now()))
	}
	return time.Now()
}

// awaitLease waits until the node may act, and reports false if ctx ends first.
func (n *Node) awaitLease(ctx context.Context) bool {
	for !n.engine.Lease.Held() {
		if !sleep(ctx, engine.LeasePoll) {
			return false
		}
	}
	return true
}

func (n *Node) runLease() {
	length := n.config.Cluster.Self.Lease
	needs := func(ctx context.Context) ([]shard.Need, error) { return ask(ctx, n, (*roster.Roster).Needs) }
	for {
		ctx, cancel := context.WithTimeout(n.ctx, length/2)
		renewal := n.engine.Lease.Request(ctx)
		if renewal.Err == nil {
			n.databaseClock.Store(&realClock{started: time.Now(), start: renewal.DatabaseTime})
		}
		n.engine.Lease.Accept(ctx, renewal, needs)
		cancel()
		if !sleep(n.ctx, lease.Pause(length)) {
			return
		}
	}
}

func (n *Node) endLease() {
	ctx, cancel := context.WithTimeout(context.Background(), leaveTimeout)
	defer cancel()
	n.engine.Lease.End(ctx)
}
