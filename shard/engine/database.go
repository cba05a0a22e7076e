package engine

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
)

// Store is the database, as package store provides it.
type Store interface {
	Load(ctx context.Context, id world.CharacterID) (world.Character, error)
	Delete(ctx context.Context, id world.CharacterID) error
	Save(ctx context.Context, now world.Time, batch store.Batch) error
}

// Files is what a database in files adds to a [Store].
type Files interface {
	// CheckFiles looks whether the files were deleted, replaced or emptied.
	CheckFiles(ctx context.Context)
	// Lost says what it has found, and where the realm is kept instead. It never waits.
	Lost() error
}

// Cluster is what a node needs to share a realm with others.
type Cluster struct {
	Leases Leases
	// Self has the id from [Joiner].
	Self store.Member
	// Bus is nil for a node that is alone.
	Bus Bus
	// Changed, if set, is told of the members when they change. It must not wait.
	Changed func([]store.Member)
}

// Bus carries messages to other nodes' [Engine.Hear]. It may lose them, and never waits.
type Bus interface {
	// Publish is to all others if to is 0.
	Publish(to shard.NodeID, data []byte)
}

// Leases is what a database that nodes share adds to a [Store].
type Leases interface {
	// Join gives m a lease and a new id, unless it conflicts with a member.
	Join(ctx context.Context, m store.Member) (store.JoinResult, error)
	// Renew counts a renewal, and writes m's Draining and Maps. It may fail with [store.ErrEvicted].
	Renew(ctx context.Context, m store.Member) (store.Renewal, error)
	// Evict ends m's lease, unless it has made more renewals than m says. That waits for or undoes
	// its commit under way, frees its characters, and writes off its grounds.
	Evict(ctx context.Context, m store.Member) error
	// SetPlan does nothing unless the node holds a lease.
	SetPlan(ctx context.Context, by shard.NodeID, plan shard.Plan) error
	// Claim makes a node the owner of a character, unless another with a lease is. It returns the
	// custody as it then is, whose Stay and Passage it never changes.
	Claim(ctx context.Context, by shard.NodeID, id world.CharacterID) (world.Character, shard.Custody, error)
	// Erase is Delete, but fails with [store.ErrOwnedElsewhere] if another node with a lease is the owner.
	Erase(ctx context.Context, by shard.NodeID, id world.CharacterID) error
	// LoadAll returns those of some characters that exist, in order of id.
	LoadAll(ctx context.Context, ids []world.CharacterID) ([]world.Character, error)
	Ghosts(ctx context.Context, now world.Time) ([]world.Character, error)
	Groups(ctx context.Context) ([]store.Group, error)
}

// MapsDigest returns what two worlds share only if they have the same maps, walls and warps,
// and have been through the same renames.
func MapsDigest(w *content.World) string {
	digest := sha256.New()
	fmt.Fprintln(digest, w.Edition())
	for _, m := range w.Maps {
		fmt.Fprintf(digest, "%q %t %x\n", m.Name, m.Private, m.Hash)
	}
	return fmt.Sprintf("%x", digest.Sum(nil)[:8])
}
