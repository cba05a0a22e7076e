package roster

import (
	"cmp"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/roster/internal/cluster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// custody is the part of a presence that says whether this node owns the character.
type custody struct {
	owned bool
	// resumes is the serial of the route that the wanted one resumes, until the database has confirmed it.
	resumes uint64
	inbound shard.Custody // as it was loaded, until the character enters
	release *release      // while it is releasing
}

// staysHere reports whether this node owns the character, and is not releasing it.
func (c *custody) staysHere() bool { return c.owned && c.release == nil }

// release is a change of owner that waits for its commit.
type release struct {
	shard.Custody
	follower *shard.Route // whose client is to be redirected
	from     string       // the map, if it is a handoff
}

// crossings takes characters to and from other nodes. The database says which node owns a character. A load
// claims it, and the roster releases it, to another node or to none, through the save queue and so after its
// last save. From that commit on it is the other node's alone.
type crossings struct {
	*step
	shards    *shardTable
	placement *placement
	chat      *chat
	lifecycle *lifecycle
	queue     *loginQueue
	handoffs  *handoffs
	logouts   *logouts
}

// saveRoute lets the client of p's route resume even if this node dies.
func (cr *crossings) saveRoute(p *presence) {
	if p.custody.owned {
		cr.emit(SaveCustody{shard.Custody{Character: p.id, Node: cr.config.Node, Stay: p.route.Serial}})
	}
}

func (cr *crossings) release(p *presence, c release) {
	p.become(releasing)
	c.Character, p.custody.release = p.id, &c
	cr.emit(SaveCustody{c.Custody})
}

// passLogin has another node bring an offline character into the world.
func (cr *crossings) passLogin(p *presence, to *shardInfo) {
	if !cr.nodes.Alive(to.node) {
		cr.awaitNode(p, to.node, to.area.Name)
		return
	}
	cr.expect(to)
	way := &shard.Passage{To: to.node, Login: true, Shard: to.number}
	next := shard.Custody{Node: to.node, Stay: p.wanted.Serial, Passage: way}
	cr.release(p, release{Custody: next, follower: p.wanted})
}

// export commits a handoff to the node of its remote shard. It cannot be returned, so its
// seat is freed.
func (cr *crossings) export(p *presence, h zoneio.Handoff) {
	to := p.handoff.to
	c := release{follower: cmp.Or(p.wanted, p.route), from: h.Character.Map}
	c.Node, c.Passage = to.node, &shard.Passage{
		To: to.node, Shard: to.number, Epoch: h.Character.Epoch, Trip: h.Trip, Failure: h.Failure,
		GraceUntil: p.graceUntil, Timers: h.Timers, Left: cr.placement.left.of(p.id, cr.now),
	}
	if gone := p.wanted == nil && (p.leaveBy == 0 || p.fightUntil != 0); !gone {
		c.Stay = c.follower.Serial
	}
	if c.follower != p.route {
		cr.emit(End{p.route.Sink, proto.Reason_TAKEN_OVER})
	}
	cr.expect(to)
	cr.lifecycle.unseat(p)
	cr.release(p, c)
}

// released ends a release, now that it is durable.
func (cr *crossings) released(p *presence) {
	c := p.custody.release
	if p.wanted == c.follower {
		p.wanted = nil
	}
	if c.follower != nil {
		cr.redirect(c.follower, c.Node, c.Stay)
	}
	if way := p.handoff; way != nil {
		if way.departed {
			cr.emit(HandoffDone{Took: cr.now.Sub(p.tripSince), From: c.from, To: way.to.area.Name, Crossing: true})
		}
		cr.sent(p, c.Passage.Epoch)
	}
	p.become(offline)
	p.route, p.handoff, p.last, p.graceUntil, p.custody = nil, nil, nil, 0, custody{resumes: p.custody.resumes}
	cr.lifecycle.reconcile(p)
}

func (cr *crossings) redirect(route *shard.Route, to shard.NodeID, stay uint64) {
	if sink, ok := route.Sink.(shard.Redirector); ok {
		cr.emit(Redirect{sink, shard.Redirect{To: to, Stay: stay, Applied: route.Answered()}})
	} else {
		cr.emit(End{route.Sink, proto.Reason_SESSION_OVER})
	}
}

// claimed takes the custody of a character that this node has loaded, and so owns.
func (cr *crossings) claimed(p *presence, c shard.Custody) {
	if p.custody.resumes != 0 && p.custody.resumes != c.Stay {
		cr.lifecycle.dismiss(p, proto.Reason_SESSION_OVER)
	}
	if c.Passage != nil && c.Passage.To != c.Node {
		c.Passage = nil // the node that it was going to has died
	}
	p.custody.owned, p.custody.resumes, p.custody.inbound = c.Node != 0, 0, c
}

// followOwner sends the client of a character that another node owns to that node.
func (cr *crossings) followOwner(p *presence, m Loaded) {
	switch owner := m.Custody.Node; {
	case p.wanted == nil:
	case cr.nodes.Alive(owner):
		cr.redirect(p.wanted, owner, p.custody.resumes)
		p.wanted, p.custody.resumes = nil, 0
	default:
		cr.awaitNode(p, owner, m.Character.Map)
	}
}

// expect counts a newcomer to a remote shard of a public map, until its node does.
func (cr *crossings) expect(s *shardInfo) {
	if !s.area.Private {
		cr.nodes.Expect(s.node, s.name())
	}
}

// awaitNode has a login wait until a node renews its lease or is evicted.
func (cr *crossings) awaitNode(p *presence, node shard.NodeID, area string) {
	p.become(awaitingNode)
	cr.claims.Await(p.id, node)
	cr.queue.tellQueued(p, area, 1)
}

// midHandoff reports whether p has been loaded in the middle of a handoff.
func (p *presence) midHandoff() bool { return p.custody.inbound.MidHandoff() }

// continueHandoff goes on with a handoff that another node began.
func (cr *crossings) continueHandoff(p *presence) {
	from, unclaimed := p.custody.inbound, p.wanted == nil
	if unclaimed {
		p.wanted = shard.NewRoute(p.id, noClient{}, 1)
		p.wanted.Serial = from.Stay
	}
	route := p.wanted
	h := zoneio.Handoff{Character: *p.last, Trip: from.Passage.Trip, Failure: from.Passage.Failure}
	h.Character.Epoch = max(h.Character.Epoch, from.Passage.Epoch)
	if h.Trip.Seq > route.Answered() {
		h.Trip.Seq = 0 // the command came from another connection
	}
	h.Timers = from.Passage.Timers
	for _, left := range from.Passage.Left {
		cr.placement.left.add(p.id, left, cr.now)
	}
	p.nextChange = h.Character.NextShardChange
	cr.offers.Release(p.id)
	cr.handoffs.attachRoute(p)
	cr.handoffs.sendWithoutSeat(p, h, from.Passage.Shard)
	switch {
	case !unclaimed:
	case from.Stay == 0:
		cr.logouts.logout(route)
	default:
		cr.logouts.dropped(Dropped{Route: route})
		p.graceUntil = min(p.graceUntil, cmp.Or(from.Passage.GraceUntil, world.Never))
	}
}

// noClient is the sink of a character whose client has not followed it.
type noClient struct{}

func (noClient) Send([]byte)      {}
func (noClient) End(proto.Reason) {}

// sent lists a character that has just been committed to another node, and sends its chat after it.
func (cr *crossings) sent(p *presence, epoch uint64) {
	if to := p.handoff.to; p.arrived {
		cr.directory.Sent(p.id, to.node, to.location(), epoch)
	}
	held := p.held
	p.route, p.held = nil, nil
	cr.chat.depart(p)
	for _, m := range held {
		m.To, m.Forward = []world.CharacterID{p.id}, true
		cr.chat.distribute(m, 0)
	}
}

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
	way, refusal := cr.placement.arrivalSeat(visitor, o.Trip, area, o.To.Number, priority(o.Priority), false)
	if refusal == proto.Reason_NONE && way.to.remote() && way.to.area.Private {
		return // the two nodes have yet to agree on where the dungeon is
	}
	answer := cluster.Answer{Character: o.Character, Since: o.Since, To: o.To, Refusal: refusal}
	if refusal == proto.Reason_NONE && !way.to.remote() {
		way.to.taken++
		answer.To = way.to.name()
		cr.offers.Reserve(o.Character, func() { cr.shards.release(way.to) })
	}
	cr.offers.Answer(from, answer)
}
