package roster

import (
	"cmp"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// loginSeat returns the shard of a map in which p's last state resumes, or nil if it must wait.
func (r *Roster) loginSeat(p *presence, area *content.Map) *seats {
	last, n := r.anywhere(area, p.last.Shard), needOf(p.wanted)
	if passage := p.inbound.Passage; passage != nil {
		last = r.anywhere(area, passage.Shard)
	}
	_, party := r.anchor(p, area, p.id)
	switch death := &p.last.Death; {
	case r.saving.Stalled:
		return nil
	case area.Private && !r.holds(area, 1):
		return r.lastResort(area)
	case area.Private:
		return r.visited(p, area)
	case p.last.Life.Ghostly() && death.Map == area.Name:
		return r.deathShard(p.id, area, death.Shard)
	case r.hasRoom(last, n) && party == nil:
		return last
	}
	return r.seatFor(p, area, n)
}

// destination chooses the shard that a trip goes to.
func (r *Roster) destination(p *presence, trip zoneio.Trip) (way passage, refusal proto.Reason) {
	area, n := r.config.World.Map(trip.Map), needFor(p, trip)
	if n == forced {
		area = cmp.Or(area, r.config.World.Maps[r.config.World.Start.Map])
	}
	switch {
	case area == nil && trip.Purpose != zoneio.ToCharacter: // a reload has taken it
		return way, proto.Reason_NO_SUCH_MAP
	case area != nil && n != forced && r.closed(area):
		return way, proto.Reason_MAP_CLOSED
	case trip.Purpose == zoneio.ToCharacter:
		way, refusal = r.towards(p, trip)
	case area.Private:
		return r.intoDungeon(p, area, trip, n)
	case trip.Afterlife && trip.Shard != 0:
		way.to = r.deathShard(p.id, area, trip.Shard)
	case trip.Purpose == zoneio.ToShard || trip.Purpose == zoneio.Rebalanced:
		way.to, refusal = r.otherShard(p, area, trip)
	case area == p.seat.area && !p.seat.draining:
		way.to = p.seat
	case trip.Purpose == zoneio.Evicted && r.successorFor(p) != nil:
		way.to = r.successorFor(p)
	default:
		way.to = r.seatFor(p, area, n)
	}
	if refusal == proto.Reason_NONE && n != forced && !r.welcomes(way.to, p, n) {
		refusal = proto.Reason_FULL
	}
	return way, refusal
}

// successorFor returns the shard that has the loot and the timers of p's retired one, if p can
// go there.
func (r *Roster) successorFor(p *presence) *seats {
	s := p.seat
	if _, party := r.anchor(p, s.area, p.id); party != nil || s.number < firstRetired || !s.passesOn() {
		return nil
	}
	if next := r.anywhere(s.area, s.successor); r.hasRoom(next, usual) {
		return next
	}
	return nil
}

// standIn returns the shard for a character whose seat on a public map began to drain while it
// was on its way. The dead follow their corpses, if those go where they can.
func (r *Roster) standIn(p *presence, c *world.Character, area *content.Map) *seats {
	if c.Life != world.Alive && c.Death.Map == area.Name {
		if s := r.deathShard(p.id, area, c.Death.Shard); !s.far() || r.reachable(s.node) {
			return s
		}
	}
	return r.seatFor(p, area, forced)
}

// welcomes reports whether s, which may be nil, has a seat for p. Its party's always has,
// and a far one's node will say.
func (r *Roster) welcomes(s *seats, p *presence, n need) bool {
	if s == nil {
		return false
	}
	_, party := r.anchor(p, s.area, p.id)
	return s == p.seat || s == party || s.far() || r.hasRoom(s, n)
}

// towards plans a trip to a character.
func (r *Roster) towards(p *presence, trip zoneio.Trip) (passage, proto.Reason) {
	switch host, s := r.byName[saved.NameKey(trip.Name)], r.shardAbroad(r.society.Find(trip.Name)); {
	case host == nil && s != nil && s.far():
		return passage{to: s}, proto.Reason_NONE
	case host == nil || host.id == p.id || host.seat == nil:
		return passage{}, proto.Reason_NO_SUCH_CHARACTER
	case host.location.area.Private && host.location.owner != r.ownerFor(p.id) && !trip.Summoned:
		return passage{}, proto.Reason_FORBIDDEN
	default:
		return passage{to: host.location, host: host.id}, proto.Reason_NONE
	}
}

// otherShard plans a change of shard on a public map. In a party the first member chooses,
// and the rest follow.
func (r *Roster) otherShard(p *presence, area *content.Map, trip zoneio.Trip) (to *seats, refusal proto.Reason) {
	first, party := r.anchor(p, area, 0)
	switch asked := trip.Purpose == zoneio.ToShard; {
	case !asked && party != nil && party != p.seat:
		return party, proto.Reason_NONE
	case party != nil && (first != p.id || !asked):
		return nil, proto.Reason_IN_PARTY
	case !asked:
		if to = r.vacancy(area, p.seat, needOf(p.route)); to == nil || to.taken+1 >= p.seat.taken {
			return nil, proto.Reason_FULL
		}
	case trip.Shard != 0:
		if to = r.anywhere(area, trip.Shard); to == nil || to == p.seat || to.draining {
			return nil, proto.Reason_NO_SUCH_SHARD
		}
	case len(r.maps[area.Index].shards) == 1 && r.sizeOf(area).Count == 1:
		return nil, proto.Reason_NO_SUCH_SHARD
	default:
		to = r.vacancy(area, p.seat, needOf(p.route))
	}
	return to, proto.Reason_NONE
}
