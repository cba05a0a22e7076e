package roster

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
)

// reception chooses the seat of a trip that began on another node, and is meant for a shard of
// this one. The map is nil if this node's world lacks it.
func (r *Roster) reception(p *presence, trip zoneio.Trip, area *content.Map, number int, n need) (way passage, refusal proto.Reason) {
	switch {
	case trip.Purpose == zoneio.ToCharacter:
		if way, refusal = r.towards(p, trip); refusal == proto.Reason_NONE && way.to.far() {
			refusal = proto.Reason_TARGET_GONE
		}
	case area == nil:
		return way, proto.Reason_NO_SUCH_MAP
	case n != forced && r.closed(area):
		return way, proto.Reason_MAP_CLOSED
	case area.Private:
		return r.intoDungeon(p, area, trip, n)
	case trip.Afterlife && trip.Shard != 0:
		way.to = r.deathShard(p.id, area, trip.Shard)
	default:
		way.to = r.numbered(area, number)
		serves := way.to != nil && !way.to.draining
		switch exact := n != forced && (trip.Purpose == zoneio.Rebalanced || trip.Purpose == zoneio.ToShard && trip.Shard != 0); {
		case exact && !serves:
			return way, proto.Reason_NO_SUCH_SHARD
		case !exact && (!serves || !r.welcomes(way.to, p, min(n, usual))):
			way.to = r.vacancyHere(area, nil, n)
		}
	}
	if refusal == proto.Reason_NONE && n != forced && !r.welcomes(way.to, p, n) {
		refusal = proto.Reason_FULL
	}
	return way, refusal
}

// sendAfresh passes on a handoff that has no seat on this node to return to. If it cannot go
// where it is bound, it goes back to where it stood, which may be on another node.
func (r *Roster) sendAfresh(p *presence, h zoneio.Handoff, number int) {
	h.FollowMaps(r.config.World)
	name, _, _ := h.Destination()
	area := r.config.World.Map(name)
	way, refusal := passage{}, proto.Reason_NONE
	if area != nil && area.Private && h.Trip.Purpose == zoneio.Resume && r.holds(area, 1) {
		if way.to = r.visited(p, area); way.to == nil {
			way = r.outOf(p, area)
		}
	} else {
		way, refusal = r.reception(p, h.Trip, area, number, forced)
	}
	switch {
	case refusal != proto.Reason_NONE && h.Trip.Purpose == zoneio.ToCharacter:
		r.bounce(p, h, refusal)
		return
	case refusal != proto.Reason_NONE: // so it fits nowhere, and is sent home
		way.to = r.seatFor(p, r.config.World.Maps[r.config.World.Start.Map], forced)
	case way.outOf != nil:
		turnOut(&h, way.world, way.outOf)
	case way.to == nil: // this node no longer holds any of the map
		way.to = r.seatFor(p, area, forced)
	case h.Trip.Summoned:
		p.guestOf = way.to
	}
	h.Trip.Host = way.host
	r.sendTo(p, h, way.to)
}
