package store

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store/sqlite"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	// maxIncidents is how many may wait for a database that is down. The oldest go first.
	maxIncidents = 100_000
	// keptCharacters is the most for which the queue keeps room between commits.
	keptCharacters = 4096
	// maxLag is how far saves may fall behind before the database counts as stalled.
	maxLag = 3 * time.Second
)

// Batch is what one commit writes.
type Batch struct {
	Characters []world.Character
	Ledger     []zoneio.Entry
	Incidents  []zoneio.Incident
	Groups     []Group
	Outbox     realmio.Outbox
	// Custody is written after the characters, which the node must own until then.
	Custody []shard.Custody
	// Barrier writes nothing. It is a number that rises, by which the roster learns that all
	// that was queued before it is committed.
	Barrier uint64
	// Node is 0 without a lease. Seq numbers its batches from 1, so that one whose outcome is
	// unknown can be repeated, and is written once.
	Node shard.NodeID
	Seq  int64
}

// Empty reports whether there is nothing to write.
func (b Batch) Empty() bool {
	rows := len(b.Characters) + len(b.Ledger) + len(b.Incidents) + len(b.Groups) + len(b.Custody) + b.Outbox.Len()
	return rows == 0 && b.Barrier == 0
}

// Queue holds the saves that wait for the writer. It merges all of them into one
// batch, with the latest state of each character and group. That is still a state that the
// realm passed through, and it bounds the queue however slow the database is.
// Entries of the ledger cannot merge, so it says when there are too many.
//
// It is not safe for concurrent use.
type Queue struct {
	// MaxEntries is how many entries of the ledger and of the outbox may wait.
	MaxEntries int
	// Node is what its batches carry.
	Node shard.NodeID
	// Failure is why the latest commit failed, or nil. Its owner may set one that was found without a commit.
	Failure error

	waiting, taken pending
	index          map[world.CharacterID]int // in waiting
	custody        map[world.CharacterID]int // likewise
	seq            int64
}

type pending struct {
	Batch
	since world.Time // of its oldest save; 0 while it is empty
}

// Health is how the database keeps up.
type Health struct {
	// Stalled is whether the latest commit failed, or saves are far behind.
	Stalled bool
	// Full is whether nothing more should be added to the ledger.
	Full bool
}

// Add queues a copy of what one step saves.
func (q *Queue) Add(now world.Time, step Batch) {
	if step.Empty() {
		return
	}
	if q.index == nil {
		q.index, q.custody = map[world.CharacterID]int{}, map[world.CharacterID]int{}
	}
	b := &q.waiting
	for _, c := range step.Characters {
		b.Characters = latest(b.Characters, q.index, c.ID, c)
	}
	for _, c := range step.Custody {
		b.Custody = latest(b.Custody, q.custody, c.Character, c)
	}
	for _, g := range step.Groups {
		b.Groups = append(slices.DeleteFunc(b.Groups, func(old Group) bool { return old.ID == g.ID }), g)
	}
	b.since = cmp.Or(b.since, now)
	b.Ledger, b.Incidents = append(b.Ledger, step.Ledger...), append(b.Incidents, step.Incidents...)
	b.Outbox.Add(step.Outbox)
	b.Barrier = max(b.Barrier, step.Barrier)
	b.Incidents = b.Incidents[max(0, len(b.Incidents)-maxIncidents):]
}

// latest puts what is newest of a character in a list, in place of anything older.
func latest[T any](list []T, index map[world.CharacterID]int, id world.CharacterID, newest T) []T {
	if i, queued := index[id]; queued {
		list[i] = newest
		return list
	}
	index[id] = len(list)
	return append(list, newest)
}

// Take returns the batch to commit. Unless that is empty, call Done before the next.
func (q *Queue) Take() Batch {
	if q.Node != 0 && !q.taken.Empty() {
		return q.taken.Batch // which has failed
	}
	q.taken, q.waiting = q.waiting, pending{}
	// The batch outlives its commit. One copy for it is far less garbage than to grow a new list for each.
	if list := q.taken.Characters; cap(list) <= keptCharacters {
		q.taken.Characters, q.waiting.Characters = append([]world.Character(nil), list...), list[:0]
		clear(list)
	}
	if q.Node != 0 && !q.taken.Empty() {
		q.seq++
		q.taken.Node, q.taken.Seq = q.Node, q.seq
	}
	clear(q.index)
	clear(q.custody)
	return q.taken.Batch
}

// Done takes the outcome of the commit. A batch that failed goes back to the head of the
// queue. With a Node it is next, unchanged, as it may have been written after all.
// One that ended with [ErrRescued] is not repeated.
func (q *Queue) Done(failure error) {
	q.Failure = failure
	switch {
	case failure == nil, errors.Is(failure, sqlite.ErrRescued):
	case q.Node != 0:
		return
	default:
		failed := q.taken
		q.Take()
		q.Add(failed.since, failed.Batch)
		q.Add(q.taken.since, q.taken.Batch)
	}
	q.taken = pending{}
}

// HasGroups reports whether a party or a guild is not yet durable.
func (q *Queue) HasGroups() bool { return len(q.waiting.Groups)+len(q.taken.Groups) > 0 }

// HasOutbox reports whether an operation, or the end of a delivery, is not yet durable.
func (q *Queue) HasOutbox() bool { return q.waiting.Outbox.Len()+q.taken.Outbox.Len() > 0 }

// Lag returns how long the oldest save that is not durable has waited.
func (q *Queue) Lag(now world.Time) time.Duration {
	return now.Sub(cmp.Or(q.taken.since, q.waiting.since, now))
}

// Health returns how the database keeps up at the time now.
func (q *Queue) Health(now world.Time) Health {
	entries := len(q.waiting.Ledger) + len(q.taken.Ledger) + q.waiting.Outbox.Len() + q.taken.Outbox.Len()
	return Health{q.Failure != nil || q.Lag(now) > maxLag, entries >= q.MaxEntries}
}
