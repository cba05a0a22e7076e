package cluster

import (
	"cmp"
	"slices"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
)

// A character that has been committed to this node waits so long for its client. Then one that was in a
// handoff enters as if its link had dropped, and one that was logging in is released.
const (
	handoffTimeout = 2 * time.Second
	loginTimeout   = 20 * time.Second
)

// Claims is the characters that cannot be loaded yet: those whose owner may be dead, and those that
// have been committed to this node before their clients have come.
type Claims struct {
	shared

	logins   []world.CharacterID                // in the order that they began to wait
	awaited  map[world.CharacterID]shard.NodeID // by each of those that still waits
	arrivals map[world.CharacterID]world.Time   // since when each has been seen without a client
}

// Await has a login wait until a node renews its lease or is evicted.
func (c *Claims) Await(id world.CharacterID, node shard.NodeID) {
	c.awaited[id], c.logins = node, append(c.logins, id)
}

// Cancel ends the wait of a login.
func (c *Claims) Cancel(id world.CharacterID) { delete(c.awaited, id) }

// RetryLogins runs after each renewal of the lease.
func (c *Claims) RetryLogins() {
	logins := c.logins
	c.logins = nil
	for _, id := range logins {
		awaited, waits := c.awaited[id]
		if node := c.nodes.peer(awaited); node != nil && node.late {
			c.logins = append(c.logins, id)
		} else if waits {
			c.Cancel(id)
			c.nodes.local.RetryLogin(id)
		}
	}
}

// Overdue takes the characters that a renewal has found on their way here, and that the roster has no record
// of. It returns those whose clients have taken too long, in order of id.
func (c *Claims) Overdue(arrivals []shard.Custody) (ids []world.CharacterID) {
	was, now := c.arrivals, c.nodes.local.Now()
	c.arrivals = map[world.CharacterID]world.Time{}
	for _, a := range arrivals {
		since, timeout := cmp.Or(was[a.Character], now), handoffTimeout
		if a.Passage.Login {
			timeout = loginTimeout
		}
		c.arrivals[a.Character] = since
		if now >= since.Add(timeout) {
			ids = append(ids, a.Character)
		}
	}
	slices.Sort(ids)
	return ids
}
