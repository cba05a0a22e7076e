package roster

import (
	"cmp"
	"slices"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/roster/internal/cluster"
	"github.com/tickhold/tickhold/world/zoneio"
)

// transferTimeout is how long leftovers wait for a node that cannot be reached. They are then lost.
const transferTimeout = 30 * time.Second

// closing is the part of a shard's record that follows its leftovers.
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
	cluster.Transfer
	// from is nil if they have come from another node.
	from *shardInfo
	// in is the local shard that they have been posted to, under this number.
	in     *shardInfo
	number uint64
}

// passesOn reports whether another shard takes over what s leaves. A dungeon ends with all that is
// in it, and so does a map that the world no longer has.
func (s *shardInfo) passesOn() bool { return !s.area.Private && !s.orphaned }

// transfers moves leftovers. Before a shard of a public map closes, it hands over its loot and its scripts'
// timers. The roster holds those until another shard of the map says that it has them, so a panic of that
// shard loses nothing.
type transfers struct {
	*step
	shards *shardTable
	sender *cluster.Sender

	pending    []*transfer
	lastNumber uint64
}

// retire hands over at once from a shard that a reload has replaced, so that its successor has
// everything by the time that the characters arrive.
func (tr *transfers) retire(s *shardInfo) {
	if s.number >= firstRetired {
		return
	}
	s.successor = s.number
	if s.used && s.passesOn() && !s.handingOver {
		tr.emit(Post{s.id, shard.Order{Order: zoneio.HandOver{}}})
	}
}

// requestLast has an empty shard hand over all that it has. The shard is then sure to close.
func (tr *transfers) requestLast(s *shardInfo) {
	s.draining, s.used, s.handingOver, s.answered = true, false, true, false
	tr.emit(Post{s.id, shard.Order{Order: zoneio.HandOver{Final: true}}})
}

// readyToClose reports whether an empty shard has passed everything on.
func (tr *transfers) readyToClose(s *shardInfo) bool {
	return (s.answered || !s.handingOver) && !slices.ContainsFunc(tr.pending, func(t *transfer) bool {
		return t.from == s && t.in == nil && (t.Sending() || !tr.nodes.Holds(s.area, t.To.Number))
	})
}

// handleReport acts on a shard's report about leftovers.
func (tr *transfers) handleReport(m Report) {
	switch news := m.News.(type) {
	case zoneio.HandedOver:
		s := tr.shards.byID(m.Shard)
		if s == nil { // a second reload has since made it a shard that passes nothing on
			return
		}
		s.answered = s.answered || news.Final
		if s.passesOn() && !news.Leftovers.Empty() {
			to := cluster.ShardName{Map: s.area.Name, Number: cmp.Or(s.successor, s.number)}
			tr.add(news.Leftovers, to, s)
		}
		tr.wake(tr.now)
	case zoneio.TakenOver:
		at := slices.IndexFunc(tr.pending, func(t *transfer) bool { return t.number == news.Number })
		in := tr.pending[at].in
		tr.pending = slices.Delete(tr.pending, at, at+1)
		in.incoming--
		tr.shards.planClosing(in)
	}
}

func (tr *transfers) add(leftovers zoneio.Leftovers, to cluster.ShardName, from *shardInfo) {
	t := cluster.Transfer{Leftovers: leftovers, To: to, GiveUpAt: tr.now.Add(transferTimeout)}
	tr.pending = append(tr.pending, &transfer{Transfer: t, from: from})
	tr.wake(tr.now)
}

// tick moves on the leftovers that no shard has been given yet.
func (tr *transfers) tick() {
	before := len(tr.pending)
	for _, t := range slices.Clone(tr.pending) {
		if t.in != nil {
			continue
		}
		kept := tr.advance(t)
		if !kept {
			tr.drop(&t.Transfer)
		}
	}
	if len(tr.pending) < before {
		tr.wake(tr.now) // for the shards that were waiting to close
	}
}

func (tr *transfers) drop(t *cluster.Transfer) {
	tr.pending = slices.DeleteFunc(tr.pending, func(other *transfer) bool { return &other.Transfer == t })
}

// advance reports false if the leftovers are lost.
func (tr *transfers) advance(t *transfer) bool {
	area := tr.config.World.Map(t.To.Map)
	switch {
	case t.Sending():
		return tr.sender.Continue(&t.Transfer)
	case area == nil || area.Private || tr.shards.mapClosed(area):
		return false
	case !tr.nodes.Holds(area, t.To.Number):
		barrier := tr.sender.Barrier(&t.Transfer)
		if barrier != 0 {
			tr.emit(Barrier{barrier})
		}
		return tr.sender.Begin(&t.Transfer, tr.nodes.Plan.Holder(area.Name, t.To.Number))
	}
	s := tr.shards.numbered(area, t.To.Number)
	if s != nil && s.handingOver && s.number <= tr.shards.sizeOf(area).Count {
		tr.wake(tr.now.Add(movePause))
		return true // that shard is about to close and open again
	}
	tr.lastNumber++
	t.number, t.in = tr.lastNumber, tr.shards.servingFor(area, t.To.Number)
	t.in.incoming, t.in.used = t.in.incoming+1, true
	tr.post(t)
	return true
}

func (tr *transfers) post(t *transfer) {
	tr.emit(Post{t.in.id, shard.Order{Order: zoneio.TakeOver{Leftovers: t.Leftovers, Number: t.number}}})
}

// resume gives again to a shard that has panicked what it had not yet taken over.
func (tr *transfers) resume(s *shardInfo) {
	s.orphaned = false // it has opened again on a map that the world has
	if s.handingOver {
		s.answered = true
		tr.wake(tr.now)
	}
	for _, t := range slices.Clone(tr.pending) {
		if t.in == s && tr.shards.mapClosed(s.area) { // the leftovers may be what made it panic
			s.incoming--
			tr.drop(&t.Transfer)
			tr.shards.planClosing(s)
		} else if t.in == s {
			tr.post(t)
		}
	}
}
