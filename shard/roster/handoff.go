package roster

import (
	"cmp"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
)

// passage is a handoff, from the grant of its seat to its admission.
type passage struct {
	to       *seats
	host     world.CharacterID // of a trip to a character
	departed bool
	// handoff is kept from when it is sent, in case that shard crashes first.
	handoff *world.Handoff
}

// hear acts on what a shard reports.
func (r *Roster) hear(p *presence, news world.News) {
	switch news := news.(type) {
	case world.SeatWanted:
		p.trip, p.tripSince = &news.Trip, r.now
	case world.Operated:
		r.operated(p, news)
	case world.Departed:
		r.forward(p, news.Handoff)
	case world.Returned:
		r.bounce(p, news.Handoff, news.Reason)
	case world.Settled:
		r.settle(p)
	case world.StillFighting:
		r.stillFighting(p, news.Until)
	case world.LoggedOut:
		p.busy = false
		r.loggedOut(p, news.Character)
	}
	r.reconcile(p)
}

// enter brings an offline character into the world.
func (r *Roster) enter(p *presence) {
	h := world.Handoff{Character: *p.last}
	h.Character.Epoch++
	h.Character.Death.RescueAt = 0 // the time offline does not count against a bot
	area := r.config.World.Map(p.last.Map)
	if area == nil || !area.Grid.Free(p.last.Position.Cell()) { // the world has changed under it
		home := r.config.World.Start
		area = r.config.World.Maps[home.Map]
		h.Character.Map, h.Character.Position = area.Name, world.Centre(home.Cell)
	}
	to, n := r.numbered(area, p.last.Shard), needOf(p.wanted)
	if r.saving.Stalled {
		to = nil
	} else if death := &p.last.Death; p.last.Life.Ghostly() && death.Map == area.Name {
		to = r.deathShard(p.id, area, death.Shard)
	} else if !r.hasRoom(to, n) {
		to = r.vacancy(area, nil, n)
	}
	if to == nil {
		r.wait(p, area)
		return
	}
	p.name, p.bot, p.route, p.last, p.passage = p.last.Name, p.last.Bot, p.wanted, nil, &passage{}
	r.byName[world.NameKey(p.name)] = p
	r.tellGrave(p.id, world.Claim{Claimed: true})
	r.reserve(p, to)
	r.admit(p, h)
}

// answerTrip grants or refuses the seat that p has asked for.
func (r *Roster) answerTrip(p *presence) {
	trip := *p.trip
	p.trip = nil
	way, refusal := r.destination(p, trip)
	if refusal != proto.Reason_NONE {
		r.order(p, world.Stay{Reason: refusal}, nil)
		r.reconcile(p)
		return
	}
	p.passage = &passage{host: way.host}
	r.reserve(p, way.to)
	r.begin(p, world.Depart{}, nil)
}

func (r *Roster) destination(p *presence, trip world.Trip) (way passage, refusal proto.Reason) {
	area, n := r.config.World.Map(trip.Map), needOf(p.route)
	if trip.Forced() {
		n, area = forced, cmp.Or(area, r.config.World.Maps[r.config.World.Start.Map])
	}
	switch {
	case area == nil && trip.Purpose != world.ToCharacter: // a reload has taken it
		return way, proto.Reason_NO_SUCH_MAP
	case area != nil && n != forced && r.closed(area):
		return way, proto.Reason_MAP_CLOSED
	case trip.Afterlife && trip.Shard != 0:
		way.to = r.deathShard(p.id, area, trip.Shard)
	case trip.Purpose == world.ToCharacter:
		host := r.byName[world.NameKey(trip.Name)]
		if host == nil || host == p || host.seat == nil {
			return way, proto.Reason_NO_SUCH_CHARACTER
		}
		way = passage{to: host.location, host: host.id}
	case trip.Purpose == world.ToShard && trip.Shard != 0:
		if way.to = r.numbered(area, trip.Shard); way.to == nil || way.to == p.seat || way.to.draining {
			return way, proto.Reason_NO_SUCH_SHARD
		}
	case trip.Purpose == world.ToShard:
		if len(r.maps[area.Index].shards) == 1 {
			return way, proto.Reason_NO_SUCH_SHARD
		}
		way.to = r.vacancy(area, p.seat, n)
	case trip.Purpose == world.Evened:
		if way.to = r.vacancy(area, p.seat, n); way.to == nil || way.to.taken+1 >= p.seat.taken {
			return way, proto.Reason_FULL
		}
	case area == p.seat.area && !p.seat.draining:
		way.to = p.seat
	default:
		way.to = r.vacancy(area, nil, n)
	}
	if way.to != p.seat && n != forced && !r.hasRoom(way.to, n) {
		return way, proto.Reason_FULL
	}
	return way, proto.Reason_NONE
}

// forward passes on a handoff whose seat was granted a moment ago.
func (r *Roster) forward(p *presence, h world.Handoff) {
	h.Trip.Host, p.passage.departed = p.passage.host, true
	if to := p.passage.to; to.draining {
		if !h.Trip.Forced() {
			r.bounce(p, h, proto.Reason_NO_SUCH_SHARD)
			return
		}
		r.reserve(p, r.vacancy(to.area, nil, forced))
	}
	r.admit(p, h)
}

// bounce returns a handoff to the seat that it came from, or to one like it.
func (r *Roster) bounce(p *presence, h world.Handoff, reason proto.Reason) {
	h.Trip, h.Failure = world.Trip{Purpose: world.Resume, Seq: h.Trip.Seq}, reason
	back := p.seat
	if back.draining {
		back = r.vacancy(back.area, nil, forced)
	}
	r.reserve(p, back)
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

func (r *Roster) admit(p *presence, h world.Handoff) {
	obstacle := r.misfit(&h, p.passage.to.area)
	if r.closed(p.passage.to.area) {
		obstacle = proto.Reason_MAP_CLOSED
	}
	if obstacle != proto.Reason_NONE && !r.divert(p, &h, obstacle) {
		return
	}
	h.Durable, p.location, p.passage.handoff = p.durable, p.passage.to, &h
	r.begin(p, world.Admit{Handoff: h, ViewRate: p.route.ViewRate}, p.route)
}

// settle ends p's operation. Of the two seats of a passage it keeps the one that
// p is in, which is the old one if the grant went unused.
func (r *Roster) settle(p *presence) {
	p.busy = false
	if p.passage == nil {
		return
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
}
