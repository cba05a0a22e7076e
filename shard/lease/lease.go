// Package lease decides, from what a node reads as it renews its lease, how long it may go
// on, which other nodes are dead, and who is to hold each shard.
//
// It compares no two clocks. A node counts its lease from before it asked for the renewal, and
// the others count it from after they first saw that renewal, each on its own monotonic clock.
// So the holder stops first, as long as the clocks' rates differ by less than the margin.
package lease

import (
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store"
)

// Pause returns the time between two renewals of a lease.
func Pause(lease time.Duration) time.Duration { return min(lease/8, time.Second/2) }

// Until returns when a node must stop, if it gets the renewal that it asked for at a time. It
// gives up a tenth, for clocks that drift and for the step that is under way.
func Until(asked time.Time, lease time.Duration) time.Time { return asked.Add(lease - lease/10) }

// Watch follows the renewals of other nodes. The zero value has seen none.
type Watch struct {
	last time.Time
	seen map[shard.NodeID]sighting
}

type sighting struct {
	renewals int64
	since    time.Time
}

// Read takes the members as the database has just given them. It returns those that have
// missed a few renewals, and those of them that may be evicted.
func (w *Watch) Read(now time.Time, members []store.Member) (late []shard.NodeID, dead []store.Member) {
	seen := map[shard.NodeID]sighting{}
	for _, m := range members {
		s, known := w.seen[m.ID]
		// After an outage of the database, every node gets a whole lease to come back.
		if !known || s.renewals != m.Renewals || now.Sub(w.last) > m.Lease/2 {
			s = sighting{m.Renewals, now}
		}
		seen[m.ID] = s
		if now.Sub(s.since) > 3*Pause(m.Lease) {
			late = append(late, m.ID)
		}
		if now.Sub(s.since) >= m.Lease {
			dead = append(dead, m)
		}
	}
	w.last, w.seen = now, seen
	return late, dead
}
