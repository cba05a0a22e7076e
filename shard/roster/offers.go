package roster

import (
	"maps"
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// A trip to a far shard is offered to its node, which answers with a berth: a seat that it
// keeps for a while. Nothing moves until then, so any of these messages may be lost.

const (
	offerPause    = 250 * time.Millisecond
	offerPatience = 2 * time.Second
	berthLife     = 5 * time.Second
)

type offer struct {
	Character world.CharacterID
	// Since tells the character's trips apart.
	Since world.Time
	Trip  zoneio.Trip
	To    slot
	Need  need
}

// verdict answers an offer with the shard of its berth, or a refusal.
type verdict struct {
	Character world.CharacterID
	Since     world.Time
	To        slot
	Refusal   proto.Reason
}

type berth struct {
	in    *seats
	until world.Time
}

// seek takes the next step of a trip to a far shard. The dead, and those whose shards are
// closing, need no seat and cannot stay, so they go without an offer.
func (r *Roster) seek(p *presence, way passage) {
	node, trip := way.to.node, *p.trip
	ready := r.alive(node) && !r.saving.Stalled
	switch {
	case ready && (trip.Afterlife || trip.Purpose == zoneio.Evicted || way.outOf != nil):
		r.grant(p, way)
		return
	case r.now >= p.tripSince.Add(offerPatience) || ready && !r.reachable(node):
		r.refuse(p, proto.Reason_NODE_UNREACHABLE)
		return
	case ready:
		r.send(node, envelope{Offer: &offer{p.id, p.tripSince, trip, way.to.slot(), needFor(p, trip)}})
	}
	p.offerAt, r.offered = r.now.Add(offerPause), append(r.offered, p)
	r.wake(p.offerAt)
}

func (r *Roster) heedVerdict(from *peer, v verdict) {
	p, area := r.characters[v.Character], r.config.World.Map(v.To.Map)
	switch {
	case p == nil || p.busy || p.trip == nil || p.tripSince != v.Since:
	case v.Refusal != proto.Reason_NONE:
		r.refuse(p, v.Refusal)
	case area != nil:
		r.grant(p, passage{to: &seats{area: area, number: v.To.Number, node: from.id}})
	}
}

// consider answers an offer, unless the two nodes have yet to agree on the plan.
func (r *Roster) consider(from *peer, o offer) {
	area := r.config.World.Map(o.To.Map)
	if r.stopping || area != nil && o.Trip.Purpose != zoneio.ToCharacter && !r.holds(area, o.To.Number) {
		return
	}
	r.freeBerth(o.Character)
	way, refusal := r.reception(&presence{id: o.Character}, o.Trip, area, o.To.Number, o.Need)
	answer := verdict{o.Character, o.Since, o.To, refusal}
	if refusal == proto.Reason_NONE && !way.to.far() {
		way.to.taken++
		r.berths[o.Character], answer.To = berth{way.to, r.now.Add(berthLife)}, way.to.slot()
		r.wake(r.now.Add(berthLife))
	}
	r.send(from.id, envelope{Verdict: &answer})
}

func (r *Roster) freeBerth(id world.CharacterID) {
	r.release(r.berths[id].in)
	delete(r.berths, id)
}

// tendOffers repeats those that have had no answer, and frees the berths that nobody came to.
func (r *Roster) tendOffers() {
	offered := r.offered
	r.offered = nil
	for _, p := range offered {
		switch {
		case p.trip == nil || slices.Contains(r.offered, p):
		case r.now >= p.offerAt:
			r.reconcile(p)
		default:
			r.offered = append(r.offered, p)
			r.wake(p.offerAt)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(r.berths)) {
		if until := r.berths[id].until; until <= r.now {
			r.freeBerth(id)
		} else {
			r.wake(until)
		}
	}
}
