package cluster

import (
	"maps"
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// A trip to another node's shard is offered to that node, which reserves a seat for a while and answers.
// Nothing moves until then, so either message may be lost.

const (
	// resendPause is the time between two copies of a message that has had no answer.
	resendPause = 250 * time.Millisecond
	// OfferTimeout is how long a trip waits for its answer.
	OfferTimeout    = 2 * time.Second
	reservationLife = 5 * time.Second
)

// Offer asks another node for a seat.
type Offer struct {
	Character world.CharacterID
	// Since tells the character's trips apart.
	Since world.Time
	Trip  zoneio.Trip
	To    ShardName
	// Priority is the strength of the claim to a seat, as the roster counts it.
	Priority uint8 `json:"Need"`
}

// Answer has the shard in which a seat is reserved, or a refusal.
type Answer struct {
	Character world.CharacterID
	Since     world.Time
	To        ShardName
	Refusal   proto.Reason
}

// Offers is this node's trips that wait for an answer, and the seats that it has reserved for other nodes' trips.
type Offers struct {
	shared

	waiting      []world.CharacterID
	retryAt      map[world.CharacterID]world.Time
	reservations map[world.CharacterID]reservation
}

type reservation struct {
	release func()
	until   world.Time
}

// Send sends an offer. Follow it with [Offers.Wait].
func (o *Offers) Send(to shard.NodeID, offer Offer) { o.nodes.send(to, Message{Offer: &offer}) }

// Wait has a character's trip tried again after a pause.
func (o *Offers) Wait(id world.CharacterID) {
	o.retryAt[id], o.waiting = o.local.Now().Add(resendPause), append(o.waiting, id)
	o.local.Wake(o.retryAt[id])
}

// Waiting reports whether a character's trip is in such a pause.
func (o *Offers) Waiting(id world.CharacterID) bool { return o.local.Now() < o.retryAt[id] }

// StopWaiting ends the pause, because the trip is over or has been replaced.
func (o *Offers) StopWaiting(id world.CharacterID) { delete(o.retryAt, id) }

// Answer answers an offer.
func (o *Offers) Answer(to shard.NodeID, a Answer) { o.nodes.send(to, Message{Answer: &a}) }

// Reserve notes a seat that is kept for a character, and the function that frees it.
func (o *Offers) Reserve(id world.CharacterID, release func()) {
	until := o.local.Now().Add(reservationLife)
	o.reservations[id] = reservation{release, until}
	o.local.Wake(until)
}

// Release frees the seat that is kept for a character, if there is one.
func (o *Offers) Release(id world.CharacterID) {
	if r, ok := o.reservations[id]; ok {
		r.release()
		delete(o.reservations, id)
	}
}

// Tick retries the trips that have had no answer, and frees the seats that nobody came to.
func (o *Offers) Tick() {
	waiting := o.waiting
	o.waiting = nil
	for _, id := range waiting {
		switch {
		case slices.Contains(o.waiting, id):
		case o.Waiting(id):
			o.waiting = append(o.waiting, id)
			o.local.Wake(o.retryAt[id])
		default:
			o.StopWaiting(id)
			o.local.RetryTrip(id)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(o.reservations)) {
		if until := o.reservations[id].until; until <= o.local.Now() {
			o.Release(id)
		} else {
			o.local.Wake(until)
		}
	}
}
