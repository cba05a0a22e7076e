package node

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/lease"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
)

const (
	// leasePoll is how often what is paused looks at the lease again.
	leasePoll = 20 * time.Millisecond
	// leaveTimeout is how long a node that stops tries to end its lease, which would lapse anyway.
	leaveTimeout = 2 * time.Second
)

// tenancy is a node's lease. One goroutine renews it, and all check it.
type tenancy struct {
	until         atomic.Pointer[deadline]
	databaseClock atomic.Pointer[realClock]
	members       atomic.Pointer[[]store.Member]
	maps          atomic.Pointer[string]
	draining      atomic.Bool

	// Only the goroutine that renews uses these.
	watch  lease.Watch
	paused bool
}

// leased reports whether the node may act.
func (n *Node) leased() bool {
	if n.config.Cluster == nil {
		return true
	}
	until := n.tenancy.until.Load()
	return until != nil && !until.passed(time.Now())
}

// deadline is the end of a lease by both of the machine's clocks. The monotonic clock may stand
// still while the machine is suspended, and the wall clock may be set back, so the first counts.
type deadline struct{ monotonic, wall time.Time }

func deadlineAt(t time.Time) *deadline { return &deadline{monotonic: t, wall: t.Round(0)} }

func (d *deadline) passed(now time.Time) bool { return !now.Before(d.monotonic) || !now.Before(d.wall) }

// SharedTime returns a time that all nodes agree on, whatever their own clocks say: the database's,
// counted on from the latest renewal. Before the first, and with no lease, it is this machine's.
func (n *Node) SharedTime() time.Time {
	if clock := n.tenancy.databaseClock.Load(); clock != nil {
		return time.UnixMilli(int64(clock.Now()))
	}
	return time.Now()
}

// awaitLease waits until the node may act, and reports false if ctx ends first.
func (n *Node) awaitLease(ctx context.Context) bool {
	for !n.leased() {
		if !sleep(ctx, leasePoll) {
			return false
		}
	}
	return true
}

func (n *Node) keepLease() {
	t, log := &n.tenancy, n.config.Log.Named("server")
	for {
		err := n.renew(log)
		switch paused := !n.leased(); {
		case errors.Is(err, store.ErrEvicted):
			n.lose(err)
		case paused && !t.paused && n.ctx.Err() == nil:
			t.paused = true
			log.Error("the lease has lapsed, so play is paused until the database answers", zap.Error(err))
		case !paused && t.paused:
			t.paused = false
			log.Info("the lease is renewed, and play goes on")
		}
		if !sleep(n.ctx, lease.Pause(n.config.Cluster.Self.Lease)) {
			return
		}
	}
}

// lose stops a node that no longer owns what it holds.
func (n *Node) lose(cause error) {
	n.halt(fmt.Errorf("this server no longer owns its characters: %w", cause))
}

func (n *Node) renew(log *zap.Logger) error {
	c, t := n.config.Cluster, &n.tenancy
	ctx, cancel := context.WithTimeout(n.ctx, c.Self.Lease/2)
	defer cancel()
	self, asked := c.Self, time.Now()
	if self.Draining = t.draining.Load(); t.maps.Load() != nil {
		self.Maps = *t.maps.Load()
	}
	roll, err := c.Leases.Renew(ctx, self)
	if err != nil {
		return err
	}
	t.databaseClock.Store(&realClock{started: time.Now(), start: roll.DatabaseTime})
	late, dead := t.watch.Read(time.Now(), roll.Members)
	chart := roster.Charted{Late: late, Plan: roll.Plan, Arrivals: roll.Arrivals}
	for _, m := range roll.Members {
		chart.Members = append(chart.Members, m.ID)
	}
	if chart.Members[0] == self.ID {
		chart.Plan = n.replan(ctx, roll)
	}
	n.noteMembers(roll.Members, log) // so that the gateway knows any node that the roster redirects to
	n.Send(chart)
	t.until.Store(deadlineAt(lease.Until(asked, self.Lease)))
	for _, m := range dead {
		log.Warn("a node has let its lease lapse, and is evicted", zap.String("node", m.Name))
		err = errors.Join(err, c.Leases.Evict(ctx, m))
	}
	return err
}

// replan is the steward's. It returns the plan that the database has afterwards, as far as it knows.
func (n *Node) replan(ctx context.Context, roll store.Renewal) shard.Plan {
	c := n.config.Cluster
	ctx, cancel := context.WithTimeout(ctx, c.Self.Lease/4)
	defer cancel()
	needs, err := ask(ctx, n, (*roster.Roster).Needs)
	if err != nil {
		return roll.Plan
	}
	plan := lease.Share(roll.Plan, roll.Members, needs)
	if maps.EqualFunc(plan, roll.Plan, slices.Equal) || c.Leases.SetPlan(ctx, c.Self.ID, plan) != nil {
		return roll.Plan
	}
	return plan
}

func (n *Node) noteMembers(members []store.Member, log *zap.Logger) {
	was := n.Members()
	n.tenancy.members.Store(&members)
	if slices.EqualFunc(was, members, func(a, b store.Member) bool { return a.ID == b.ID && a.Draining == b.Draining }) {
		return
	}
	var names []string
	for _, m := range members {
		if names = append(names, m.Name); m.Draining {
			names[len(names)-1] += " (draining)"
		}
	}
	log.Info("the realm's nodes", zap.Strings("nodes", names))
	if changed := n.config.Cluster.Changed; changed != nil {
		changed(members)
	}
}

// endLease lets the others take over at once. Nothing of the node may still be running.
func (n *Node) endLease() {
	c := n.config.Cluster
	if c == nil {
		return
	}
	n.tenancy.until.Store(nil)
	ctx, cancel := context.WithTimeout(context.Background(), leaveTimeout)
	defer cancel()
	self := c.Self
	self.Renewals = 1<<63 - 1
	if err := c.Leases.Evict(ctx, self); err != nil {
		n.config.Log.Named("server").Warn("cannot end the lease, so the other nodes will wait for it to lapse", zap.Error(err))
	}
}
