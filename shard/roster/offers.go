package roster

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/roster/internal/cluster"
	"github.com/tickhold/tickhold/world/zoneio"
)

// requestSeat takes the next step of a trip to a remote shard. The dead, and those whose shards are
// closing, need no seat and cannot stay, so they go without an offer.
func (cr *crossings) requestSeat(p *presence, way handoff) {
	node, trip := way.to.node, *p.trip
	ready := cr.nodes.Alive(node) && !cr.saving.Stalled
	switch {
	case ready && (trip.Afterlife || trip.Purpose == zoneio.Evicted || way.outOf != nil):
		cr.handoffs.grant(p, way)
		return
	case cr.now >= p.tripSince.Add(cluster.OfferTimeout) || ready && !cr.nodes.Reachable(node):
		cr.handoffs.refuse(p, proto.Reason_NODE_UNREACHABLE)
		return
	case ready:
		cr.offers.Send(node, cluster.Offer{
			Character: p.id, Since: p.tripSince, Trip: trip, To: way.to.name(), Priority: uint8(priorityFor(p, trip)),
		})
	}
	cr.offers.Wait(p.id)
}

func (cr *crossings) handleAnswer(from shard.NodeID, v cluster.Answer) {
	p, area := cr.presences.byID[v.Character], cr.config.World.Map(v.To.Map)
	switch {
	case p == nil || p.state != playing || p.trip == nil || p.tripSince != v.Since:
	case v.Refusal != proto.Reason_NONE:
		cr.handoffs.refuse(p, v.Refusal)
	case area != nil:
		cr.handoffs.grant(p, handoff{to: &shardInfo{area: area, number: v.To.Number, node: from}})
	}
}

// handleOffer answers an offer, unless the two nodes have yet to agree on the plan.
func (cr *crossings) handleOffer(from shard.NodeID, o cluster.Offer) {
	area := cr.config.World.Map(o.To.Map)
	if cr.stopping || area != nil && o.Trip.Purpose != zoneio.ToCharacter && !cr.nodes.Holds(area, o.To.Number) {
		return
	}
	cr.offers.Release(o.Character)
	visitor := &presence{id: o.Character}
	way, refusal := cr.placement.arrivalSeat(visitor, o.Trip, area, o.To.Number, priority(o.Priority))
	answer := cluster.Answer{Character: o.Character, Since: o.Since, To: o.To, Refusal: refusal}
	if refusal == proto.Reason_NONE && !way.to.remote() {
		way.to.taken++
		answer.To = way.to.name()
		cr.offers.Reserve(o.Character, func() { cr.shards.release(way.to) })
	}
	cr.offers.Answer(from, answer)
}
