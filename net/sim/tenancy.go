package sim

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/lease"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
)

// leaseLength is short, so that a storm holds a whole death and eviction.
const leaseLength = 2 * time.Second

// tenancy is what a node has because it is one of several.
type tenancy struct {
	self    store.Member
	watch   lease.Watch
	until   time.Time
	renewAt world.Time
	renewal *renewal // whose answer is on its way
	members []shard.NodeID

	// It takes no turn at all before thawAt, does not reach the database before joinAt, and
	// hears and says nothing through NATS before deafUntil and muteUntil.
	thawAt, joinAt, deafUntil, muteUntil world.Time
	// drift is how much faster its clock runs, as a share.
	drift    float64
	stopping bool
	// drainedWhole is set if it has stopped with nothing left to hand over or save.
	drainedWhole bool
}

type renewal struct {
	asked time.Time
	roll  store.Renewal
}

func (n *node) frozen() bool { return n.gone || n.sim.now < n.thawAt }

func (n *node) leased() bool { return !n.frozen() && (!n.clustered || n.time().Before(n.until)) }

func (n *node) cutOff() bool { return n.disk.down() || n.sim.now < n.joinAt }

// time reads the node's own clock.
func (n *node) time() time.Time { return time.UnixMilli(int64(n.now)) }

// leaseTurn renews in two turns, so that anything may happen between the request and its answer.
func (n *node) leaseTurn() {
	switch {
	case n.frozen() || n.cutOff() || n.chance(n.weather.dawdle):
	case n.renewal != nil && n.drained():
		n.tally["nodes drained"]++
		n.drainedWhole = n.queue.Lag(n.now) == 0
		n.disk.evict(store.Member{ID: n.self.ID, Renewals: math.MaxInt64})
		n.exit()
	case n.renewal != nil:
		n.renewed(*n.renewal)
		n.renewal, n.renewAt = nil, n.now.Add(lease.Pause(leaseLength))
	case n.now >= n.renewAt:
		if roll, err := n.disk.renew(n.self); n.stillIn(err) {
			n.renewal = &renewal{n.time(), roll}
		}
	}
}

// stillIn stops the node if the database says that it has been evicted.
func (n *node) stillIn(err error) bool {
	if errors.Is(err, store.ErrEvicted) {
		n.tally["nodes that found themselves evicted"]++
		n.exit()
	}
	return !n.gone
}

func (n *node) renewed(r renewal) {
	late, dead := n.watch.Read(n.time(), r.roll.Members)
	chart, addresses := roster.Charted{Late: late, Plan: r.roll.Plan, Arrivals: r.roll.Arrivals}, map[shard.NodeID]*proto.Node{}
	for _, m := range r.roll.Members {
		chart.Members, addresses[m.ID] = append(chart.Members, m.ID), &proto.Node{Name: m.Name}
	}
	if chart.Members[0] == n.self.ID && n.disk.member(n.self.ID) != nil {
		n.disk.plan = lease.Share(r.roll.Plan, r.roll.Members, n.roster.Needs())
		chart.Plan = n.disk.plan
	}
	if !slices.Equal(n.members, chart.Members) {
		n.members = chart.Members
		n.board.SetRealm(addresses, 2*leaseLength)
	}
	n.Send(chart)
	n.until = lease.Until(r.asked, leaseLength)
	for _, m := range dead {
		if n.disk.evict(m) {
			n.tally["evictions"]++
		}
	}
}

// drained stops a node that a drain has emptied, as an operator would, and reports whether it has saved all.
func (n *node) drained() bool {
	if status := n.roster.Status(); n.self.Draining && !n.stopping && len(status.Shards)+status.Online == 0 {
		n.stopping = true
		n.Send(roster.Stop{})
	}
	return n.stopping && len(n.mail)+n.roster.Unsettled() == 0 && !n.queue.HasGroups()
}
