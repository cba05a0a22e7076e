package roster

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/roster/internal/cluster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// handoff is the roster's record of a character's move, from the grant of its seat to its admission.
type handoff struct {
	to       *shardInfo
	host     world.CharacterID // the character that the trip goes to, if it goes to one
	departed bool
	// outOf, if set, is a private map of a world. Its entrance takes the place of the trip's end.
	outOf *content.Map
	world *content.World
	// sent is a copy of what the new shard has been given, in case that crashes before it admits the character.
	sent *zoneio.Handoff
}

// handoffs takes characters into shards, at a login or from another shard.
type handoffs struct {
	*step
	shards    *shardTable
	corpses   *corpses
	placement *placement
	parties   *parties
	chat      *chat
	lifecycle *lifecycle
	queue     *loginQueue
	crossings *crossings
}

// enter brings an offline character into the world.
func (ho *handoffs) enter(p *presence) {
	p.last.FollowMaps(ho.config.World)
	h := zoneio.Handoff{Character: *p.last}
	h.Character.Epoch++
	h.Character.Death.RescueAt = 0 // the time offline does not count against a bot
	p.nextChange = max(h.Character.NextShardChange, h.Character.CalmAt)
	area := ho.placement.placeAtLogin(&h.Character)
	if area.Private && ho.placement.loginDungeon(p, area) == nil {
		aimAtEntrance(&h, ho.config.World, area)
		area = ho.config.World.Maps[area.Entrance.Map]
	}
	to := ho.placement.loginSeat(p, area)
	switch {
	case to == nil:
		ho.queue.wait(p, area)
	case to.remote() && h.Trip.Purpose == zoneio.Resume:
		ho.crossings.passLogin(p, to)
	default:
		ho.attachRoute(p)
		ho.reserve(p, to)
		ho.admit(p, h)
	}
}

// attachRoute gives an offline character the route that is wanted, and a handoff with no seat yet.
func (ho *handoffs) attachRoute(p *presence) {
	p.become(inTransit)
	p.name, p.bot, p.route, p.last, p.handoff = p.last.Name, p.last.Bot, p.wanted, nil, &handoff{}
	ho.presences.byName[saved.NameKey(p.name)] = p
	ho.corpses.post(p.id, zoneio.ClaimCorpse{Claimed: true})
	p.custody.inbound, p.held = shard.Custody{}, ho.forwarder.TakeHeld(p.id)
	ho.crossings.saveRoute(p)
}

// findHost goes on with p's trip to a character, once it is known where that is.
func (ho *handoffs) findHost(p *presence) {
	trip := p.trip
	p.lookingUp = trip
	ho.directory.Look(cluster.Lookup{Names: []string{trip.Name}, Patience: cluster.TripPatience, Then: func() {
		if p.trip == trip {
			p.lookingUp = nil
			ho.lifecycle.reconcile(p)
		}
	}})
}

// answerTrip grants or refuses the seat that p has asked for.
func (ho *handoffs) answerTrip(p *presence) {
	if ho.offers.Waiting(p.id) || p.lookingUp == p.trip {
		return
	}
	way, refusal := ho.placement.destination(p, *p.trip)
	switch {
	case refusal != proto.Reason_NONE:
		ho.refuse(p, refusal)
	case way.to.remote():
		ho.crossings.requestSeat(p, way)
	default:
		ho.grant(p, way)
	}
}

// dropTrip forgets the trip that p has asked for.
func (ho *handoffs) dropTrip(p *presence) {
	p.trip = nil
	ho.offers.StopWaiting(p.id)
}

func (ho *handoffs) refuse(p *presence, reason proto.Reason) {
	ho.dropTrip(p)
	ho.order(p, zoneio.Stay{Reason: reason}, nil)
	ho.lifecycle.reconcile(p)
}

func (ho *handoffs) grant(p *presence, way handoff) {
	if p.trip.Summoned {
		p.guestOf = way.to
	}
	ho.dropTrip(p)
	p.handoff = &handoff{host: way.host, outOf: way.outOf, world: way.world}
	ho.reserve(p, way.to)
	ho.begin(p, departing, zoneio.Depart{}, nil)
}

// forward passes on a handoff whose seat was granted a moment ago.
func (ho *handoffs) forward(p *presence, h zoneio.Handoff) {
	way := p.handoff
	h.Trip.Host, way.departed = way.host, true
	ho.placement.noteLeft(p)
	if way.outOf != nil {
		aimAtEntrance(&h, way.world, way.outOf)
	}
	if h.Trip.Purpose == zoneio.Evicted && p.seat.successor == 0 && way.to.area == p.seat.area {
		p.seat.successor = way.to.number
	}
	if way.to.draining && !h.Trip.Forced() && way.outOf == nil {
		ho.bounce(p, h, proto.Reason_NO_SUCH_SHARD)
	} else {
		ho.sendTo(p, h, way.to)
	}
}

// bounce returns a handoff to the seat that it came from.
func (ho *handoffs) bounce(p *presence, h zoneio.Handoff, reason proto.Reason) {
	h.Trip, h.Failure = zoneio.Trip{Purpose: zoneio.Resume, Seq: h.Trip.Seq}, reason
	if p.seat == nil {
		ho.sendWithoutSeat(p, h, h.Character.Shard)
	} else {
		ho.sendTo(p, h, p.seat)
	}
}

// sendTo passes a handoff to a shard, or if that is draining, to where its characters go.
func (ho *handoffs) sendTo(p *presence, h zoneio.Handoff, to *shardInfo) {
	h.FollowMaps(ho.config.World)
	if to.draining && to.area.Private {
		aimAtEntrance(&h, ho.config.World, to.area)
		to = ho.placement.outOf(p, to.area).to
	} else if to.draining {
		to = ho.placement.substitute(p, &h.Character, to.area)
	}
	ho.reserve(p, to)
	ho.admit(p, h)
}

// reserve holds a seat for p's handoff, in place of any that it held. A
// character never holds two seats in one shard.
func (ho *handoffs) reserve(p *presence, to *shardInfo) {
	old := p.handoff.to
	p.handoff.to = to
	if to != p.seat {
		to.taken++
	}
	if old != p.seat {
		ho.shards.release(old)
	}
}

func (ho *handoffs) admit(p *presence, h zoneio.Handoff) {
	h.FollowMaps(ho.config.World)
	obstacle := ho.placement.obstacle(&h, p.handoff.to.area)
	if ho.shards.mapClosed(p.handoff.to.area) && !p.handoff.to.remote() {
		obstacle = proto.Reason_MAP_CLOSED
	}
	if obstacle != proto.Reason_NONE {
		if ho.shards.mapClosed(ho.config.World.Maps[ho.config.World.Start.Map]) {
			ho.abandon(p, h)
			return
		}
		ho.divert(p, &h, obstacle)
	}
	if p.handoff.to.remote() {
		ho.crossings.export(p, h)
		return
	}
	p.handoff.to.used = true
	ho.placement.startCooldown(p, &h)
	h.Durable, p.location, p.handoff.sent, p.epoch = p.durable, p.handoff.to, &h, h.Character.Epoch
	party, _ := ho.social.Party(p.id)
	ho.begin(p, admitting, zoneio.Admit{
		Handoff: h, ViewRate: p.route.ViewRate, Party: party, Groups: ho.social.GroupsOf(p.id), MutedUntil: p.mutedUntil,
	}, p.route)
}

// settle ends p's operation. Of the two seats of a handoff it keeps the one that
// p is in, which is the old one if the grant went unused.
func (ho *handoffs) settle(p *presence) {
	defer ho.chat.greet(p)
	p.become(playing)
	if p.handoff == nil {
		return
	}
	if s := p.location; p.handoff.sent != nil {
		if s.area.Private && !slices.Contains(s.visitors, p.id) {
			s.visitors = append(s.visitors, p.id)
		}
		ho.chat.arrive(p)
	}
	if p.handoff.departed {
		ho.emit(HandoffDone{Took: ho.now.Sub(p.tripSince), From: p.seat.area.Name, To: p.location.area.Name})
	}
	unused := p.seat
	if p.location == p.seat {
		unused = p.handoff.to
	}
	p.seat, p.handoff = p.location, nil
	if unused != p.seat {
		ho.shards.release(unused)
	}
	ho.parties.check(p)
}

// abandon logs out a character whose handoff can go nowhere, because the starting map is closed too.
func (ho *handoffs) abandon(p *presence, h zoneio.Handoff) {
	ho.emit(End{p.route.Sink, proto.Reason_MAP_CLOSED})
	ho.lifecycle.dismiss(p, proto.Reason_MAP_CLOSED)
	ho.reserve(p, p.seat)
	p.handoff = nil
	ho.lifecycle.loggedOut(p, h.Character)
	ho.lifecycle.reconcile(p)
}

// divert sends to the starting map a handoff that cannot go where it is bound.
func (ho *handoffs) divert(p *presence, h *zoneio.Handoff, why proto.Reason) {
	start := ho.config.World.Start
	home := ho.config.World.Maps[start.Map]
	if h.Trip.KeepsPlace() && why != proto.Reason_MAP_CLOSED {
		h.Character.Displace(ho.config.World)
	}
	purpose := h.Trip.Purpose
	if purpose != zoneio.ToGraveyard && purpose != zoneio.ToLife {
		purpose = zoneio.Moved
	}
	h.Trip = zoneio.Trip{
		Purpose: purpose, Seq: h.Trip.Seq, Map: home.Name, Cell: start.Cell, Way: proto.Revival_IN_TOWN,
	}
	h.Trip, h.Failure = h.Trip.In(ho.config.World), why
	ho.reserve(p, ho.placement.seatFor(p, home, forced))
}

// sendWithoutSeat passes on a handoff that has no seat on this node to return to. If it cannot go
// where it is bound, it goes back to where it stood, which may be on another node.
func (ho *handoffs) sendWithoutSeat(p *presence, h zoneio.Handoff, number int) {
	h.FollowMaps(ho.config.World)
	name, _, _ := h.Destination()
	area := ho.config.World.Map(name)
	way, refusal := handoff{}, proto.Reason_NONE
	if area != nil && area.Private && h.Trip.Purpose == zoneio.Resume {
		way.to = ho.placement.formerDungeon(p, area, true)
		if way.to == nil {
			way = ho.placement.outOf(p, area)
		}
	} else {
		way, refusal = ho.placement.arrivalSeat(p, h.Trip, area, number, forced, true)
	}
	switch {
	case refusal != proto.Reason_NONE && h.Trip.Purpose == zoneio.ToCharacter:
		ho.bounce(p, h, refusal)
		return
	case refusal != proto.Reason_NONE: // it fits nowhere, so it goes to the starting map
		way.to = ho.placement.seatFor(p, ho.config.World.Maps[ho.config.World.Start.Map], forced)
	case way.outOf != nil:
		aimAtEntrance(&h, way.world, way.outOf)
	case way.to == nil: // this node no longer holds any of the map
		way.to = ho.placement.seatFor(p, area, forced)
	case h.Trip.Summoned:
		p.guestOf = way.to
	}
	h.Trip.Host = way.host
	ho.sendTo(p, h, way.to)
}
