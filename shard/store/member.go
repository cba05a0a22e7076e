package store

import (
	"errors"
	"fmt"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
)

var (
	// ErrEvicted means that a node's lease is gone, and with it all that it owned.
	ErrEvicted = errors.New("the other nodes have ended this one's lease")
	// ErrOwnedElsewhere means that another node owns a character.
	ErrOwnedElsewhere = errors.New("another node has the character")
)

// Member is a node that holds a lease.
type Member struct {
	ID   shard.NodeID
	Name string
	// Address and WebSocket are where clients reach it.
	Address, WebSocket string
	// Version is that of the protocol between nodes. Maps is a digest of the node's maps.
	Version int
	Maps    string
	// Alone marks a node with no NATS, which shares its realm with no other.
	Alone    bool
	Draining bool
	// Lease is how long the lease lasts after a renewal. Renewals counts the renewals.
	Lease    time.Duration
	Renewals int64
}

// Conflict returns why m cannot join a realm that has another member, or nil.
func (m Member) Conflict(other Member) error {
	switch {
	case m.Alone || other.Alone:
		return fmt.Errorf("the node %q is running on this database; to share a realm, set nats.url on both", other.Name)
	case m.Name == other.Name:
		return fmt.Errorf("a node called %q is running already; give this one another cluster.name", other.Name)
	case m.Version != other.Version:
		return fmt.Errorf("the node %q speaks version %d between nodes, and this one %d; stop all nodes to upgrade",
			other.Name, other.Version, m.Version)
	case m.Maps != other.Maps:
		return fmt.Errorf("the node %q runs other maps than this one; give all nodes the same world", other.Name)
	}
	return nil
}

// JoinResult is the answer to a node that asks to join.
type JoinResult struct {
	// ID is 0 if it was refused, because of those in Conflicts.
	ID        shard.NodeID
	Conflicts []Member
	ClockStart
}

// Renewal is what a node reads as it renews its lease.
type Renewal struct {
	// Members has the oldest first.
	Members []Member
	Plan    shard.Plan
	// Arrivals is the characters that have been committed to the node and still have a passage.
	Arrivals []shard.Custody
	// DatabaseTime is the time on the database's machine, near the end of the renewal.
	DatabaseTime world.Time
}
