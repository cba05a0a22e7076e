package node

import (
	"context"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
)

// Leases is what a database that nodes share adds to a [Store].
type Leases interface {
	// Join gives m a lease and a new id, unless it conflicts with a member.
	Join(ctx context.Context, m store.Member) (store.Joined, error)
	// Renew counts a renewal, and writes m's Draining and Maps. It may fail with [store.ErrEvicted].
	Renew(ctx context.Context, m store.Member) (store.Roll, error)
	// Evict ends m's lease, unless it has made more renewals than m says. That waits for or undoes
	// its commit under way, frees its characters, and writes off its grounds.
	Evict(ctx context.Context, m store.Member) error
	// SetPlan does nothing unless the node holds a lease.
	SetPlan(ctx context.Context, by shard.NodeID, plan shard.Plan) error
	// Claim makes a node the owner of a character, unless another with a lease is. It returns the
	// custody as it then is, whose Stay and Passage it never changes.
	Claim(ctx context.Context, by shard.NodeID, id world.CharacterID) (world.Character, shard.Custody, error)
	// Erase is Delete, but fails with [store.ErrElsewhere] if another node with a lease is the owner.
	Erase(ctx context.Context, by shard.NodeID, id world.CharacterID) error
	// LoadAll returns those of some characters that exist, in order of id.
	LoadAll(ctx context.Context, ids []world.CharacterID) ([]world.Character, error)
	Ghosts(ctx context.Context, now world.Time) ([]world.Character, error)
	Groups(ctx context.Context) ([]store.Group, error)
}
