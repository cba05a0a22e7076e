package node

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/lease"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
)

// Version is that of what nodes say to each other. It rises only when two cannot share a realm.
const Version = 2

// Cluster is what a node needs to share a realm with others.
type Cluster struct {
	Leases Leases
	// Self has the id from [Join].
	Self store.Member
	// Bus is nil for a node that is alone.
	Bus Bus
	// Changed, if set, is told of the members when they change. It must not wait.
	Changed func([]store.Member)
}

// Bus carries messages to other nodes' [Node.Hear]. It may lose them, and never waits.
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

// Join gets a lease for a node. If that conflicts with others, it watches them: one that renews
// its lease refuses it, and one that is dead is evicted.
func Join(ctx context.Context, leases Leases, self store.Member, log *zap.Logger) (store.JoinResult, error) {
	var watch lease.Watch
	renewals := map[shard.NodeID]int64{}
	for {
		joined, err := leases.Join(ctx, self)
		if err != nil || joined.ID != 0 {
			return joined, err
		}
		for _, other := range joined.Conflicts {
			if first, seen := renewals[other.ID]; !seen {
				renewals[other.ID] = other.Renewals
				log.Info("waiting to see whether a node is still running", zap.String("node", other.Name), zap.Duration("for", other.Lease))
			} else if other.Renewals > first+1 { // one may have been on its way as the node died
				return joined, self.Conflict(other)
			}
		}
		_, dead := watch.Read(time.Now(), joined.Conflicts)
		for _, m := range dead {
			err = errors.Join(err, leases.Evict(ctx, m))
		}
		if err != nil {
			return joined, err
		}
		if !sleep(ctx, joinPause) {
			return joined, ctx.Err()
		}
	}
}

const joinPause = 100 * time.Millisecond

// sleep reports whether ctx has outlasted it.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// Hear takes what another node has published. It drops that while the node is paused.
func (n *Node) Hear(data []byte) {
	if m, err := roster.Decode(data); err != nil {
		n.config.Log.Named("server").Warn("cannot read a message from another node", zap.Error(err))
	} else if n.leased() {
		n.Send(m)
	}
}

// Members returns the nodes of the realm as last read, the oldest first. The caller must not change that.
func (n *Node) Members() []store.Member {
	if members := n.tenancy.members.Load(); members != nil {
		return *members
	}
	return nil
}

// SetDraining has the other nodes take this one's shards, or calls that off.
func (n *Node) SetDraining(draining bool) { n.tenancy.draining.Store(draining) }
