package node

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickhold/tickhold/shard/engine"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/worldtest"
)

// skewedDatabase renews a lease beside an older node's, by a clock that is a day ahead.
type skewedDatabase struct{ engine.Leases }

func (skewedDatabase) Renew(_ context.Context, m store.Member) (store.Renewal, error) {
	now := world.Time(time.Now().Add(24 * time.Hour).UnixMilli())
	return store.Renewal{Members: []store.Member{{ID: 1, Lease: m.Lease}, m}, DatabaseTime: now}, nil
}

func TestSharedTimeIsTheDatabases(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := startLeased(t, slowDatabase{down: new(atomic.Bool)})
		time.Sleep(time.Minute)
		if ahead := time.Until(n.SharedTime()); ahead != 24*time.Hour {
			t.Errorf("it is %v ahead of the machine's", ahead)
		}
	})
}

// slowDatabase renews leases unless it is down, and never finishes a load.
type slowDatabase struct {
	skewedDatabase
	down *atomic.Bool
}

func (d slowDatabase) Renew(ctx context.Context, m store.Member) (store.Renewal, error) {
	if d.down.Load() {
		return store.Renewal{}, context.DeadlineExceeded
	}
	return d.skewedDatabase.Renew(ctx, m)
}

func (slowDatabase) Claim(
	ctx context.Context, _ shard.NodeID, _ world.CharacterID,
) (world.Character, shard.Custody, error) {
	<-ctx.Done()
	return world.Character{}, shard.Custody{}, ctx.Err()
}

func (slowDatabase) Evict(context.Context, store.Member) error                     { return nil }
func (slowDatabase) Ghosts(context.Context, world.Time) ([]world.Character, error) { return nil, nil }
func (slowDatabase) Groups(context.Context) ([]store.Group, error)                 { return nil, nil }

// endHook is a client that calls itself when its route ends.
type endHook func()

func (endHook) Send([]byte)        {}
func (h endHook) End(proto.Reason) { h() }

func TestANodeAnswersWhenItsLeaseLapsesInTheMiddleOfAStep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var down atomic.Bool
		n := startLeased(t, slowDatabase{down: &down})
		var ends atomic.Int32
		lapse := endHook(func() {
			down.Store(ends.Add(1) == 1)
			n.endLease()
		})
		n.Send(roster.Login{Route: shard.NewRoute(1, lapse, 1)})
		n.Send(roster.Login{Route: shard.NewRoute(2, lapse, 1)})
		n.Send(roster.Stop{}) // which ends both routes in one step
		time.Sleep(time.Second)

		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if status, err := n.Status(ctx); err != nil || !status.Paused || ends.Load() != 1 {
			t.Errorf("with %d routes ended, it is paused: %v, %v", ends.Load(), status.Paused, err)
		}
		down.Store(false)
		time.Sleep(time.Minute)
		if ends.Load() != 2 {
			t.Errorf("after the renewal %d routes have ended", ends.Load())
		}
	})
}

func startLeased(t *testing.T, database engine.Leases) *Node {
	tuning := roster.Tuning{Maps: []roster.Size{{Count: 1, Max: 1, Capacity: 10}}}
	n := Start(Config{Clock: ClockAt(1), Config: engine.Config{
		Roster:   roster.Config{World: worldtest.Sketch(t, "-- town --\n..."), Tuning: tuning},
		TickRate: 20, ViewRate: 20, MaxEntries: 10, Log: zap.NewNop(),
		Cluster: &engine.Cluster{Leases: database, Self: store.Member{ID: 2, Lease: time.Hour}},
	}})
	t.Cleanup(func() {
		n.halt(nil)
		n.running.Wait()
	})
	synctest.Wait()
	if !n.engine.Lease.Held() {
		t.Fatal("there is no lease")
	}
	return n
}
