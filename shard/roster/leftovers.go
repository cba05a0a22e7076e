package roster

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Before a shard of a public map closes, it hands over its loot and its scripts' timers. The roster
// holds those as a transfer until another shard of the map says that it has them, so a panic of
// that one loses nothing. leftovers_remote.go has the way to a shard of another node.

// transferPatience is how long leftovers wait for a node that cannot be reached. They are then lost.
const transferPatience = 30 * time.Second

// closing is what a shard has because it may leave something behind.
type closing struct {
	// successor is the number of the shard that its characters go to, or 0 while none has gone.
	successor int
	// used is set from when it may have loot or timers until it has handed over the last.
	used bool
	// incoming counts the transfers that it has been given, and has not yet taken over.
	incoming int
	// handingOver is set once it has been asked for the last, and is sure to close. answered is set
	// when it has given that.
	handingOver, answered bool
}

// transfer is leftovers on their way.
type transfer struct {
	leftovers zoneio.Leftovers
	to        slot
	giveUpAt  world.Time
	// from is nil if they have come from another node.
	from *seats
	// number is given when they are posted to a shard, which is in, or first sent to a node.
	number uint64
	in     *seats
	remoteTransfer
}

type transfers struct {
	pending []*transfer
	numbers uint64
	// These are the latest [Barrier] that has been queued, and the latest that is committed.
	barrier, committed uint64
}

// passesOn reports whether another shard takes over what s leaves. A dungeon ends with all that is
// in it, and so does a map that the world no longer has.
func (s *seats) passesOn() bool { return !s.area.Private && !s.orphaned }

// retire hands over at once from a shard that a reload has replaced, so that its successor has
// everything by the time that the characters arrive.
func (r *Roster) retire(s *seats) {
	if s.number >= firstRetired {
		return
	}
	if s.successor = s.number; s.used && s.passesOn() && !s.handingOver {
		r.emit(Post{s.id, shard.Order{Order: zoneio.HandOver{}}})
	}
}

// readyToClose reports whether an empty shard has passed everything on, and has it begin to if not.
func (r *Roster) readyToClose(s *seats) bool {
	if s.handingOver && !s.answered {
		return false
	}
	if s.used && s.passesOn() {
		s.draining, s.used, s.handingOver, s.answered = true, false, true, false
		r.emit(Post{s.id, shard.Order{Order: zoneio.HandOver{Final: true}}})
		return false
	}
	// A node with a shard does not count as drained, so it is not stopped too early.
	return !slices.ContainsFunc(r.transfers.pending, func(t *transfer) bool {
		return t.from == s && t.in == nil && (t.node != 0 || !r.holds(s.area, t.to.Number))
	})
}

// hearOfLeftovers acts on news of leftovers, and reports whether it was that.
func (r *Roster) hearOfLeftovers(m Report) bool {
	switch news := m.News.(type) {
	case zoneio.HandedOver:
		s := r.seatsOf(m.Shard)
		if s == nil { // a second reload has since made it a shard that passes nothing on
			return true
		}
		s.answered = s.answered || news.Final
		if s.passesOn() && !news.Leftovers.Empty() {
			to := slot{s.area.Name, s.successor}
			if to.Number == 0 {
				to.Number = s.number
			}
			r.addTransfer(&transfer{leftovers: news.Leftovers, to: to, from: s})
		}
		r.wake(r.now)
	case zoneio.TakenOver:
		at := slices.IndexFunc(r.transfers.pending, func(t *transfer) bool { return t.number == news.Number })
		in := r.transfers.pending[at].in
		r.transfers.pending = slices.Delete(r.transfers.pending, at, at+1)
		in.incoming--
		r.planClosing(in)
	default:
		return false
	}
	return true
}

func (r *Roster) addTransfer(t *transfer) {
	t.giveUpAt, r.transfers.pending = r.now.Add(transferPatience), append(r.transfers.pending, t)
	r.wake(r.now)
}

// tendTransfers moves on the leftovers that no shard has been given yet.
func (r *Roster) tendTransfers() {
	before := len(r.transfers.pending)
	for _, t := range slices.Clone(r.transfers.pending) {
		if t.in == nil && !r.advanceTransfer(t) {
			r.dropTransfer(t)
		}
	}
	if len(r.transfers.pending) < before {
		r.wake(r.now) // for the shards that were waiting to close
	}
}

func (r *Roster) dropTransfer(t *transfer) {
	r.transfers.pending = slices.DeleteFunc(r.transfers.pending, func(other *transfer) bool { return other == t })
}

// advanceTransfer reports false if the leftovers are lost.
func (r *Roster) advanceTransfer(t *transfer) bool {
	area := r.config.World.Map(t.to.Map)
	switch {
	case t.node != 0:
		return r.repeatTransfer(t)
	case area == nil || area.Private || r.closed(area):
		return false
	case !r.holds(area, t.to.Number):
		return r.beginRemoteTransfer(t, r.plan.Holder(area.Name, t.to.Number))
	}
	if s := r.numbered(area, t.to.Number); s != nil && s.handingOver && s.number <= r.sizeOf(area).Count {
		r.wake(r.now.Add(movePause))
		return true // that one is about to open afresh
	}
	r.transfers.numbers++
	t.number, t.in = r.transfers.numbers, r.serving(area, t.to.Number)
	t.in.incoming, t.in.used = t.in.incoming+1, true
	r.postTransfer(t)
	return true
}

func (r *Roster) postTransfer(t *transfer) {
	r.emit(Post{t.in.id, shard.Order{Order: zoneio.TakeOver{Leftovers: t.leftovers, Number: t.number}}})
}

// resumeTransfers gives again to a shard that has panicked what it had not yet taken over.
func (r *Roster) resumeTransfers(s *seats) {
	s.orphaned = false // it has opened again on a map that the world has
	if s.handingOver {
		s.answered = true
		r.wake(r.now)
	}
	for _, t := range slices.Clone(r.transfers.pending) {
		if t.in == s && r.closed(s.area) { // they may be the cause
			s.incoming--
			r.dropTransfer(t)
			r.planClosing(s)
		} else if t.in == s {
			r.postTransfer(t)
		}
	}
}
