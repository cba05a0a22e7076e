package roster

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/shard/roster/internal/cluster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// clusterLink joins the roster to package cluster. Its exported methods implement [cluster.Local].
type clusterLink struct {
	*step
	shards    *shardTable
	corpses   *corpses
	transfers *transfers
	parties   *parties
	chat      *chat
	lifecycle *lifecycle
	crossings *crossings
	scaler    *scaler
	cluster   *cluster.Cluster
}

// leaseRenewed takes what a renewal of the lease has read.
func (cl *clusterLink) leaseRenewed(m LeaseRenewed) {
	was, first := cl.nodes.Plan, cl.nodes.Coordinator == 0
	cl.cluster.SetMembers(m.Members, m.Late, m.Plan)
	for _, area := range cl.config.World.Maps {
		if first || !slices.Equal(was[area.Name], m.Plan[area.Name]) {
			cl.scaler.applyPlan(area)
		}
	}
	unclaimed := slices.DeleteFunc(slices.Clone(m.Arrivals), func(a shard.Custody) bool {
		return cl.presences.byID[a.Character] != nil || cl.stopping
	})
	for _, id := range cl.claims.Overdue(unclaimed) {
		cl.lifecycle.load(cl.presences.ensure(id))
	}
	cl.claims.RetryLogins()
	if !cl.nodes.Alone() {
		cl.parties.checkAll() // a party's remote shard changes with the plan, its leader and who can be reached
	}
	scan, due := cl.scanner.Next(maps.Keys(cl.corpses.byOwner))
	if due {
		cl.emit(Scan(scan))
	}
}

func (cl *clusterLink) scanned(m Scanned) {
	for _, id := range m.Asked.Owners {
		cl.corpses.post(id, zoneio.RemoveCorpse{Number: cl.scanner.StaleDeath(cl.config.World, m.Owners, id)})
	}
	cl.corpses.restore(m.Ghosts)
	cl.scanner.Done(cluster.Scan(m.Asked), m.Groups)
}

func (cl *clusterLink) Now() world.Time                      { return cl.now }
func (cl *clusterLink) Wake(at world.Time)                   { cl.wake(at) }
func (cl *clusterLink) Publish(to shard.NodeID, data []byte) { cl.emit(Publish{to, data}) }

func (cl *clusterLink) Interests(visit func(name string, vitals bool)) {
	cl.social.Interests(maps.Keys(cl.presences.byID), visit)
	for _, name := range cl.corpses.names {
		visit(name, false)
	}
}

func (cl *clusterLink) HasRoute(id world.CharacterID) bool {
	p := cl.presences.byID[id]
	return p != nil && p.route != nil
}

func (cl *clusterLink) Online(id world.CharacterID) bool {
	p := cl.presences.byID[id]
	return p != nil && p.arrived
}

func (cl *clusterLink) Entry(id world.CharacterID) cluster.Entry {
	p := cl.presences.byID[id]
	return cluster.Entry{Profile: cl.social.Profile(id), Node: cl.config.Node, Epoch: p.epoch, Away: p.wanted == nil}
}

func (cl *clusterLink) Loads() ([]cluster.Load, bool) { return cl.shards.loads(), cl.shards.shedding() }

func (cl *clusterLink) RemoteLoadsChanged() {
	for _, area := range cl.config.World.Maps {
		if cl.shards.maps[area.Index].line.length() > 0 {
			cl.shards.freed = append(cl.shards.freed, area)
		}
	}
}

func (cl *clusterLink) RemoteDungeon(o cluster.Owner, area string) {
	cl.shards.keepOneDungeon(cl.shards.dungeonOf(o, cl.config.World.Map(area)))
}

func (cl *clusterLink) RemoteOnline(id world.CharacterID, online bool) {
	if p := cl.presences.byID[id]; p == nil || p.route == nil {
		cl.corpses.post(id, zoneio.ClaimCorpse{Claimed: online})
	}
}

func (cl *clusterLink) RemoteMoved(id world.CharacterID) {
	cl.parties.check(cmp.Or(cl.presences.byID[id], &presence{id: id}))
	_, members := cl.social.Party(id)
	for _, m := range members { // Their vitals are not sent while the whole party is here.
		cl.directory.Changed(m.ID)
	}
}

func (cl *clusterLink) RemoteRevived(id world.CharacterID, death int) {
	cl.corpses.post(id, zoneio.RemoveCorpse{Number: death})
}

func (cl *clusterLink) Deliver(m social.Message, hops int)         { cl.chat.distribute(m, hops) }
func (cl *clusterLink) Offered(from shard.NodeID, o cluster.Offer) { cl.crossings.handleOffer(from, o) }

func (cl *clusterLink) Answered(from shard.NodeID, a cluster.Answer) {
	cl.crossings.handleAnswer(from, a)
}

func (cl *clusterLink) RetryTrip(id world.CharacterID) {
	if p := cl.presences.byID[id]; p != nil && p.trip != nil {
		cl.lifecycle.reconcile(p)
	}
}

func (cl *clusterLink) RetryLogin(id world.CharacterID) {
	p := cl.presences.byID[id]
	p.become(offline)
	cl.lifecycle.reconcile(p)
}

func (cl *clusterLink) HandsOffTo(node shard.NodeID) bool {
	for _, p := range cl.presences.byName {
		if p.handoff != nil && p.handoff.to != nil && p.handoff.to.node == node {
			return true
		}
	}
	return false
}

func (cl *clusterLink) WantsLeftovers(to cluster.ShardName) bool {
	area := cl.config.World.Map(to.Map)
	return !cl.stopping && area != nil && cl.nodes.Holds(area, to.Number)
}

func (cl *clusterLink) AcceptLeftovers(to cluster.ShardName, leftovers zoneio.Leftovers) {
	cl.transfers.add(leftovers, to, nil)
}

func (cl *clusterLink) TransferDone(t *cluster.Transfer) { cl.transfers.drop(t) }
