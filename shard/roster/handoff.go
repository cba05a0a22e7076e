package roster

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// passage is a handoff, from the grant of its seat to its admission.
type passage struct {
	to       *seats
	host     world.CharacterID // of a trip to a character
	departed bool
	// outOf, if set, is a private map of a world. Its entrance takes the place of the trip's end.
	outOf *content.Map
	world *content.World
	// handoff is kept from when it is sent, in case that shard crashes first.
	handoff *zoneio.Handoff
}

// hear acts on what a shard reports.
func (r *Roster) hear(p *presence, news zoneio.News) {
	switch news := news.(type) {
	case zoneio.SeatWanted:
		news.Trip.FollowMaps(r.config.World)
		p.trip, p.tripSince, p.offerAt = &news.Trip, r.now, 0
	case zoneio.StaffCommanded:
		r.emit(StaffLine{p.name, news.Line})
	case zoneio.Operated:
		r.operated(p, news)
	case zoneio.Departed:
		r.forward(p, news.Handoff)
	case zoneio.Returned:
		r.bounce(p, news.Handoff, news.Reason)
	case zoneio.Settled:
		r.settle(p)
	case zoneio.StillFighting:
		r.stillFighting(p, news.Until)
	case zoneio.LoggedOut:
		p.busy = false
		r.loggedOut(p, news.Character)
	}
	r.reconcile(p)
}

// enter brings an offline character into the world.
func (r *Roster) enter(p *presence) {
	p.last.FollowMaps(r.config.World)
	h := zoneio.Handoff{Character: *p.last}
	h.Character.Epoch++
	h.Character.Death.RescueAt = 0 // the time offline does not count against a bot
	area := r.placeAtLogin(&h.Character)
	if area.Private && r.holds(area, 1) && r.visited(p, area) == nil {
		turnOut(&h, r.config.World, area)
		area = r.config.World.Maps[area.Entrance.Map]
	}
	switch to := r.loginSeat(p, area); {
	case to == nil:
		r.wait(p, area)
	case to.far() && h.Trip.Purpose == zoneio.Resume:
		r.passLogin(p, to)
	default:
		r.takeUp(p)
		r.reserve(p, to)
		r.admit(p, h)
	}
}

// placeAtLogin moves a character if the world has changed under it, and returns its map.
func (r *Roster) placeAtLogin(c *world.Character) *content.Map {
	w := r.config.World
	if spot, found := c.FormerPlace(w); found && !r.closed(w.Map(spot.Map)) {
		c.Map, c.Position, c.Origin, c.Displaced = spot.Map, spot.Position, spot.Origin, nil
	}
	if area := w.Map(c.Map); area == nil || !area.Grid.Free(c.Position.Cell()) {
		c.Displace(w)
	}
	return w.Map(c.Map)
}

// takeUp gives an offline character the route that is wanted, and a passage with no seat yet.
func (r *Roster) takeUp(p *presence) {
	p.name, p.bot, p.route, p.last, p.passage = p.last.Name, p.last.Bot, p.wanted, nil, &passage{}
	r.byName[saved.NameKey(p.name)] = p
	r.tellGrave(p.id, zoneio.ClaimCorpse{Claimed: true})
	p.inbound, p.held = shard.Custody{}, r.parked[p.id]
	delete(r.parked, p.id)
	r.noteStay(p)
}

// answerTrip grants or refuses the seat that p has asked for.
func (r *Roster) answerTrip(p *presence) {
	if r.now < p.offerAt {
		return
	}
	switch way, refusal := r.destination(p, *p.trip); {
	case refusal != proto.Reason_NONE:
		r.refuse(p, refusal)
	case way.to.far():
		r.seek(p, way)
	default:
		r.grant(p, way)
	}
}

func (r *Roster) refuse(p *presence, reason proto.Reason) {
	p.trip = nil
	r.order(p, zoneio.Stay{Reason: reason}, nil)
	r.reconcile(p)
}

func (r *Roster) grant(p *presence, way passage) {
	if p.trip.Summoned {
		p.guestOf = way.to
	}
	p.trip, p.passage = nil, &passage{host: way.host, outOf: way.outOf, world: way.world}
	r.reserve(p, way.to)
	r.begin(p, zoneio.Depart{}, nil)
}

// forward passes on a handoff whose seat was granted a moment ago.
func (r *Roster) forward(p *presence, h zoneio.Handoff) {
	way := p.passage
	if h.Trip.Host, way.departed = way.host, true; way.outOf != nil {
		turnOut(&h, way.world, way.outOf)
	}
	if h.Trip.Purpose == zoneio.Evicted && p.seat.successor == 0 && way.to.area == p.seat.area {
		p.seat.successor = way.to.number
	}
	if way.to.draining && !h.Trip.Forced() && way.outOf == nil {
		r.bounce(p, h, proto.Reason_NO_SUCH_SHARD)
	} else {
		r.sendTo(p, h, way.to)
	}
}

// bounce returns a handoff to the seat that it came from.
func (r *Roster) bounce(p *presence, h zoneio.Handoff, reason proto.Reason) {
	h.Trip, h.Failure = zoneio.Trip{Purpose: zoneio.Resume, Seq: h.Trip.Seq}, reason
	if p.seat == nil {
		r.sendAfresh(p, h, h.Character.Shard)
	} else {
		r.sendTo(p, h, p.seat)
	}
}

// sendTo passes a handoff to a shard, or if that is draining, to where its characters go.
func (r *Roster) sendTo(p *presence, h zoneio.Handoff, to *seats) {
	h.FollowMaps(r.config.World)
	if to.draining && to.area.Private {
		turnOut(&h, r.config.World, to.area)
		to = r.outOf(p, to.area).to
	} else if to.draining {
		to = r.standIn(p, &h.Character, to.area)
	}
	r.reserve(p, to)
	r.admit(p, h)
}

// reserve holds a seat for p's passage, in place of any that it held. A
// character never holds two seats in one shard.
func (r *Roster) reserve(p *presence, to *seats) {
	old := p.passage.to
	if p.passage.to = to; to != p.seat {
		to.taken++
	}
	if old != p.seat {
		r.release(old)
	}
}

func (r *Roster) admit(p *presence, h zoneio.Handoff) {
	h.FollowMaps(r.config.World)
	obstacle := r.misfit(&h, p.passage.to.area)
	if r.closed(p.passage.to.area) && !p.passage.to.far() {
		obstacle = proto.Reason_MAP_CLOSED
	}
	if obstacle != proto.Reason_NONE && !r.divert(p, &h, obstacle) {
		return
	}
	if p.passage.to.far() {
		r.export(p, h)
		return
	}
	p.passage.to.used = true
	h.Durable, p.location, p.passage.handoff, p.epoch = p.durable, p.passage.to, &h, h.Character.Epoch
	party, _ := r.society.Party(p.id)
	r.begin(p, zoneio.Admit{Handoff: h, ViewRate: p.route.ViewRate, Party: party}, p.route)
}

// settle ends p's operation. Of the two seats of a passage it keeps the one that
// p is in, which is the old one if the grant went unused.
func (r *Roster) settle(p *presence) {
	defer r.greet(p)
	if p.busy = false; p.passage == nil {
		return
	}
	if s := p.location; p.passage.handoff != nil {
		if s.area.Private && !slices.Contains(s.visitors, p.id) {
			s.visitors = append(s.visitors, p.id)
		}
		r.arrive(p)
	}
	if p.passage.departed {
		r.emit(Handed{r.now.Sub(p.tripSince), p.seat.area.Name, p.location.area.Name})
	}
	unused := p.seat
	if p.location == p.seat {
		unused = p.passage.to
	}
	if p.seat, p.passage = p.location, nil; unused != p.seat {
		r.release(unused)
	}
	r.gather(p)
}
