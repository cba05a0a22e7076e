package node

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
)

// skewedDatabase renews a lease beside an older node's, by a clock that is a day ahead.
type skewedDatabase struct{ Leases }

func (skewedDatabase) Renew(_ context.Context, m store.Member) (store.Roll, error) {
	now := world.Time(time.Now().Add(24 * time.Hour).UnixMilli())
	return store.Roll{Members: []store.Member{{ID: 1, Lease: m.Lease}, m}, DatabaseTime: now}, nil
}

func renewed(t *testing.T) *Node {
	n := &Node{ctx: t.Context(), mail: newMailbox[any]()}
	n.config.Cluster = &Cluster{Leases: skewedDatabase{}, Self: store.Member{ID: 2, Lease: time.Hour}}
	if err := n.renew(zap.NewNop()); err != nil || !n.leased() {
		t.Fatalf("there is no lease: %v", err)
	}
	return n
}

func TestSharedTimeIsTheDatabases(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := renewed(t)
		time.Sleep(time.Minute)
		if ahead := time.Until(n.SharedTime()); ahead != 24*time.Hour {
			t.Errorf("it is %v ahead of the machine's", ahead)
		}
	})
}

func TestALeaseEndsWhileTheMachineIsSuspended(t *testing.T) {
	n := renewed(t)
	// After an hour's suspension, only the wall clock has come nearer to the deadline.
	until := n.tenancy.until.Load()
	until.wall = until.wall.Add(-time.Hour)
	if n.leased() {
		t.Error("the node acts on")
	}
}
