package roster

import (
	"cmp"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
)

// loginSeat returns the shard of a map in which p's last state resumes, or nil if it must wait.
func (r *Roster) loginSeat(p *presence, area *content.Map) *seats {
	last, n := r.numbered(area, p.last.Shard), needOf(p.wanted)
	switch death := &p.last.Death; {
	case r.saving.Stalled:
		return nil
	case area.Private:
		return r.visited(p, area)
	case p.last.Life.Ghostly() && death.Map == area.Name:
		return r.deathShard(p.id, area, death.Shard)
	case r.hasRoom(last, n) && r.anchor(p, area, p) == nil:
		return last
	}
	return r.seatFor(p, area, n)
}

// destination chooses the shard that a trip goes to.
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
	case trip.Purpose == world.ToCharacter:
		way, refusal = r.towards(p, trip)
	case area.Private:
		return r.intoDungeon(p, area, trip)
	case trip.Afterlife && trip.Shard != 0:
		way.to = r.deathShard(p.id, area, trip.Shard)
	case trip.Purpose == world.ToShard || trip.Purpose == world.Evened:
		way.to, refusal = r.otherShard(p, area, trip)
	case area == p.seat.area && !p.seat.draining:
		way.to = p.seat
	default:
		way.to = r.seatFor(p, area, n)
	}
	if refusal == proto.Reason_NONE && n != forced && !r.welcomes(way.to, p, n) {
		refusal = proto.Reason_FULL
	}
	return way, refusal
}

// welcomes reports whether s, which may be nil, has a seat for p. Its party's always has.
func (r *Roster) welcomes(s *seats, p *presence, n need) bool {
	if s == nil {
		return false
	}
	mate := r.anchor(p, s.area, p)
	return s == p.seat || r.hasRoom(s, n) || mate != nil && mate.bound() == s
}

// towards plans a trip to a character.
func (r *Roster) towards(p *presence, trip world.Trip) (passage, proto.Reason) {
	switch host := r.byName[world.NameKey(trip.Name)]; {
	case host == nil || host == p || host.seat == nil:
		return passage{}, proto.Reason_NO_SUCH_CHARACTER
	case host.location.area.Private && host.location.owner != r.ownerFor(p.id) && !trip.Summoned:
		return passage{}, proto.Reason_FORBIDDEN
	default:
		return passage{to: host.location, host: host.id}, proto.Reason_NONE
	}
}

// otherShard plans a change of shard on a public map. In a party the first member chooses,
// and the rest follow.
func (r *Roster) otherShard(p *presence, area *content.Map, trip world.Trip) (to *seats, refusal proto.Reason) {
	switch mate, asked := r.anchor(p, area, nil), trip.Purpose == world.ToShard; {
	case !asked && mate != nil && mate.bound() != p.seat:
		return mate.bound(), proto.Reason_NONE
	case mate != nil && (mate != p || !asked):
		return nil, proto.Reason_IN_PARTY
	case !asked:
		if to = r.vacancy(area, p.seat, needOf(p.route)); to == nil || to.taken+1 >= p.seat.taken {
			return nil, proto.Reason_FULL
		}
	case trip.Shard != 0:
		if to = r.numbered(area, trip.Shard); to == nil || to == p.seat || to.draining {
			return nil, proto.Reason_NO_SUCH_SHARD
		}
	case len(r.maps[area.Index].shards) == 1:
		return nil, proto.Reason_NO_SUCH_SHARD
	default:
		to = r.vacancy(area, p.seat, needOf(p.route))
	}
	return to, proto.Reason_NONE
}
