package engine

import (
	"context"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
)

// follower is the host and the database of a node that is not the oldest.
type follower struct {
	Host
	Leases
}

func (follower) MachineTime() time.Time { return time.Now() }
func (follower) Send(roster.Message)    {}

func (follower) Renew(_ context.Context, m store.Member) (store.Renewal, error) {
	return store.Renewal{Members: []store.Member{{ID: 1, Lease: m.Lease}, m}}, nil
}

func TestALeaseEndsWhileTheMachineIsSuspended(t *testing.T) {
	cluster := &Cluster{Leases: follower{}, Self: store.Member{ID: 2, Lease: time.Hour}}
	l := newLease(Config{Cluster: cluster, Log: zap.NewNop()}, follower{})
	l.Accept(t.Context(), l.Request(t.Context()), nil)
	if !l.Held() {
		t.Fatal("there is no lease")
	}
	// After an hour's suspension, only the wall clock has come nearer to the deadline.
	until := l.until.Load()
	until.wall = until.wall.Add(-time.Hour)
	if l.Held() {
		t.Error("the node acts on")
	}
}
