package shard

import (
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/realmio"
)

// Sync asks the database to apply the operations that wait and to do what is due, and for what has changed since a
// node last asked. A node has at most one under way. It is safe to repeat.
type Sync struct {
	// Node is 0 without a lease.
	Node NodeID
	// Cursor is the last entry of the feed that the node has read. It counts only if Loaded is set.
	Cursor int64
	Loaded bool
	// Fetch is those whose deliveries the node wants, with 0 for the realm.
	Fetch []world.CharacterID
	// Claim has the node take the realm's deliveries that no node with a lease has.
	Claim bool
	// With Declare, Schedules and Leaderboards replace those that the realm has.
	Declare      bool
	Schedules    []content.Schedule
	Leaderboards []content.Leaderboard
	// Isolate is set after rounds have failed. An operation that fails is then refused, and the others go on.
	Isolate bool
}

// Synced answers a [Sync].
type Synced struct {
	// RoundFailed means that operations, schedules and claims may or may not have been written. The rest holds.
	RoundFailed bool
	Cursor      int64
	// Reloaded means that Changes is all shared values, and that entries of the feed may have been missed.
	Reloaded bool
	Changes  []realmio.Entry
	Signals  []SentSignal
	// Notified is those who have new deliveries, with 0 for the realm.
	Notified []world.CharacterID
	// Fetched has all deliveries of those that were asked for, the oldest first.
	Fetched map[world.CharacterID][]realmio.Delivery
	// Backlog is how many operations still wait, and Due is when there is next work without one.
	Backlog int
	Due     world.Time
	// Faults is what went wrong with single operations, for the log.
	Faults []error
}

// SentSignal is a signal, and when it entered the feed.
type SentSignal struct {
	realmio.Signal
	At world.Time
}

// MaxBacklog is how many operations may wait in the database. From there on, new ones are refused.
const MaxBacklog = 50_000
