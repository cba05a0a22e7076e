package sim

import (
	"context"
	"fmt"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard/engine"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/lease"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
)

// leaseLength is short, so that a storm holds a whole death and eviction.
const leaseLength = 2 * time.Second

// membership is what a node has because it is one of several.
type membership struct {
	self    store.Member
	renewAt world.Time
	renewal *engine.Renewal // whose answer is on its way

	// It takes no turn at all before frozenUntil, does not reach the database before reconnectAt, and
	// hears and says nothing through NATS before deafUntil and muteUntil.
	frozenUntil, reconnectAt, deafUntil, muteUntil world.Time
	// drift is how much faster its clock runs, as a share.
	drift    float64
	stopping bool
	// drainedWhole is set if it has stopped with nothing left to hand over or save.
	drainedWhole bool
}

func (n *node) frozen() bool { return n.gone || n.sim.now < n.frozenUntil }

func (n *node) leased() bool { return !n.frozen() && n.engine.Lease.Held() }

func (n *node) cutOff() bool { return n.disk.down() || n.sim.now < n.reconnectAt }

func (n *node) join() *engine.Cluster {
	n.self = store.Member{Name: fmt.Sprint("node", n.place), Lease: leaseLength}
	n.ahead = float64(n.random.IntN(50))
	n.advance()
	joiner := engine.Joiner{Leases: connection{n}, Self: n.self, Log: zap.NewNop()}
	joined, err := joiner.Try(context.Background(), n.MachineTime)
	if err != nil {
		fail("one node", "%s cannot join: %v", n.self.Name, err)
	}
	n.self.ID = joined.ID
	return &engine.Cluster{Leases: connection{n}, Self: n.self, Bus: n, Changed: n.setMembers}
}

func (n *node) setMembers(members []store.Member) {
	addresses := map[shard.NodeID]*proto.Node{}
	for _, m := range members {
		addresses[m.ID] = &proto.Node{Name: m.Name}
	}
	n.gateway.SetRealm(addresses, 2*leaseLength)
}

func (n *node) setDraining(draining bool) {
	n.self.Draining = draining
	n.engine.Lease.SetDraining(draining)
}

// leaseTurn renews in two turns, so that anything may happen between the request and its answer.
func (n *node) leaseTurn() {
	ctx := context.Background()
	switch {
	case n.frozen() || n.delays():
	case n.renewal != nil && n.drained():
		n.tally["nodes drained"]++
		n.drainedWhole = n.engine.Writer.Status().Lag == 0 && !n.cutOff()
		n.engine.Lease.End(ctx)
		n.exit()
	case n.renewal != nil:
		needs := func(context.Context) ([]shard.Need, error) { return n.roster.Needs(), nil }
		n.engine.Lease.Accept(ctx, *n.renewal, needs)
		n.renewal, n.renewAt = nil, n.now.Add(lease.Pause(leaseLength))
	case n.now >= n.renewAt:
		n.renewal = new(n.engine.Lease.Request(ctx))
	}
}

// drained stops a node that a drain has emptied, as an operator would, and reports whether it has saved all.
func (n *node) drained() bool {
	if n.self.Draining && !n.stopping && n.leased() {
		if status := n.roster.Status(); len(status.Shards)+status.Online == 0 && !status.AwaitsLeftovers {
			n.stopping = true
			n.Send(roster.Stop{})
		}
	}
	return len(n.mail) == 0 && n.engine.Settled()
}
