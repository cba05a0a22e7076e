package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/lease"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
)

// Lease is a node's right to act. One goroutine renews it, with [Lease.Request] and then [Lease.Accept].
// Any goroutine may call the other methods. A node with no [Cluster] always holds its lease.
type Lease struct {
	cluster *Cluster
	host    Host
	log     *zap.Logger

	until    atomic.Pointer[deadline]
	members  atomic.Pointer[[]store.Member]
	maps     atomic.Pointer[string] // the digest, once a reload has changed it
	draining atomic.Bool

	// Only the goroutine that renews uses these.
	watch  lease.Watch
	paused bool
}

func newLease(config Config, host Host) *Lease {
	return &Lease{cluster: config.Cluster, host: host, log: config.Log.Named("server")}
}

// deadline is the end of a lease by both of the machine's clocks. The monotonic clock may stand still while
// the machine is suspended, and the wall clock may be set back, so whichever gets there first counts.
type deadline struct{ monotonic, wall time.Time }

func (d *deadline) passed(now time.Time) bool { return !now.Before(d.monotonic) || !now.Before(d.wall) }

// Held reports whether the node may act.
func (l *Lease) Held() bool {
	if l.cluster == nil {
		return true
	}
	until := l.until.Load()
	return until != nil && !until.passed(l.host.MachineTime())
}

// Members returns the nodes of the realm as last read, the oldest first. The caller must not change the list.
func (l *Lease) Members() []store.Member {
	if members := l.members.Load(); members != nil {
		return *members
	}
	return nil
}

// SetDraining has the other nodes take this one's shards, or calls that off.
func (l *Lease) SetDraining(draining bool) { l.draining.Store(draining) }

// Renewal is the database's answer to [Lease.Request].
type Renewal struct {
	store.Renewal
	// Err is why there is no answer, or nil.
	Err   error
	asked time.Time
}

// Request asks the database to renew the lease.
func (l *Lease) Request(ctx context.Context) Renewal {
	self, r := l.cluster.Self, Renewal{asked: l.host.MachineTime()}
	self.Draining = l.draining.Load()
	if digest := l.maps.Load(); digest != nil {
		self.Maps = *digest
	}
	r.Renewal, r.Err = l.cluster.Leases.Renew(ctx, self)
	return r
}

// NeedsFunc calls [roster.Roster.Needs] on the roster's goroutine.
type NeedsFunc func(context.Context) ([]shard.Need, error)

// Accept acts on a renewal, or on its failure. It extends the lease, tells the roster of the members and the
// plan, and evicts the nodes that are dead.
func (l *Lease) Accept(ctx context.Context, r Renewal, needs NeedsFunc) {
	err := r.Err
	if err == nil {
		err = l.extend(ctx, r, needs)
	}
	switch paused := !l.Held(); {
	case errors.Is(err, store.ErrEvicted):
		halt(l.host, err)
	case paused && !l.paused && !errors.Is(ctx.Err(), context.Canceled):
		l.paused = true
		l.log.Error("the lease has lapsed, so play is paused until the database answers", zap.Error(err))
	case !paused && l.paused:
		l.paused = false
		l.log.Info("the lease is renewed, and play goes on")
	}
}

func (l *Lease) extend(ctx context.Context, r Renewal, needs NeedsFunc) (err error) {
	late, dead := l.watch.Read(l.host.MachineTime(), r.Members)
	renewed := roster.LeaseRenewed{Late: late, Plan: r.Plan, Arrivals: r.Arrivals}
	for _, m := range r.Members {
		renewed.Members = append(renewed.Members, m.ID)
	}
	if renewed.Members[0] == l.cluster.Self.ID {
		renewed.Plan = l.replan(ctx, r, needs)
	}
	l.noteMembers(r.Members) // so that the gateway knows any node that the roster redirects to
	l.host.Send(renewed)
	until := lease.Until(r.asked, l.cluster.Self.Lease)
	l.until.Store(&deadline{monotonic: until, wall: until.Round(0)})
	for _, m := range dead {
		l.log.Warn("a node has let its lease lapse, and is evicted", zap.String("node", m.Name))
		err = errors.Join(err, l.cluster.Leases.Evict(ctx, m))
	}
	return err
}

// replan runs on the oldest node. It returns the plan that the database has afterwards, as far as it knows.
func (l *Lease) replan(ctx context.Context, r Renewal, needs NeedsFunc) shard.Plan {
	c := l.cluster
	ctx, cancel := context.WithTimeout(ctx, c.Self.Lease/4)
	defer cancel()
	needed, err := needs(ctx)
	if err != nil {
		return r.Plan
	}
	plan := lease.Share(r.Plan, r.Members, needed)
	if maps.EqualFunc(plan, r.Plan, slices.Equal) {
		return r.Plan
	}
	if err := c.Leases.SetPlan(ctx, c.Self.ID, plan); err != nil {
		return r.Plan
	}
	return plan
}

func (l *Lease) noteMembers(members []store.Member) {
	was := l.Members()
	l.members.Store(&members)
	same := func(a, b store.Member) bool { return a.ID == b.ID && a.Draining == b.Draining }
	if slices.EqualFunc(was, members, same) {
		return
	}
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = m.Name
		if m.Draining {
			names[i] += " (draining)"
		}
	}
	l.log.Info("the realm's nodes", zap.Strings("nodes", names))
	if l.cluster.Changed != nil {
		l.cluster.Changed(members)
	}
}

// End lets the other nodes take over at once. No other part of the engine may still be running.
func (l *Lease) End(ctx context.Context) {
	if l.cluster == nil {
		return
	}
	l.until.Store(nil)
	self := l.cluster.Self
	self.Renewals = math.MaxInt64
	if err := l.cluster.Leases.Evict(ctx, self); err != nil {
		l.log.Warn("cannot end the lease, so the other nodes will wait for it to lapse", zap.Error(err))
	}
}

func halt(host Host, cause error) {
	host.Halt(fmt.Errorf("this server no longer owns its characters: %w", cause))
}

// Joiner gets a lease for a node. If that conflicts with other nodes, it watches them: one that renews
// its lease makes the join fail, and one that is dead is evicted.
type Joiner struct {
	Leases Leases
	Self   store.Member
	Log    *zap.Logger

	watch    lease.Watch
	renewals map[shard.NodeID]int64 // of each conflicting node, when it was first seen
}

// Try asks for the lease once. If it returns neither an ID nor an error, try again a moment later.
func (j *Joiner) Try(ctx context.Context, now func() time.Time) (store.JoinResult, error) {
	joined, err := j.Leases.Join(ctx, j.Self)
	if err != nil || joined.ID != 0 {
		return joined, err
	}
	if j.renewals == nil {
		j.renewals = map[shard.NodeID]int64{}
	}
	for _, other := range joined.Conflicts {
		if first, seen := j.renewals[other.ID]; !seen {
			j.renewals[other.ID] = other.Renewals
			j.Log.Info("waiting to see whether a node is still running",
				zap.String("node", other.Name), zap.Duration("for", other.Lease))
		} else if other.Renewals > first+1 { // one may have been on its way as the node died
			return joined, j.Self.Conflict(other)
		}
	}
	_, dead := j.watch.Read(now(), joined.Conflicts)
	for _, m := range dead {
		err = errors.Join(err, j.Leases.Evict(ctx, m))
	}
	return joined, err
}
