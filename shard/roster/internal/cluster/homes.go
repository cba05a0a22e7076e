package cluster

import (
	"hash/fnv"
	"slices"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
)

const (
	// homeOverlap is how long a name keeps its former home too, so that nodes need not change at the same moment.
	homeOverlap = 3 * time.Second
	// relistTime is how long a new home may lack the names that are its.
	relistTime = time.Second
)

// homes shares out the names of characters among nodes. A name's home is the node that knows where it is online.
type homes struct {
	current   []shard.NodeID
	former    []formerHomes
	changedAt world.Time
}

type formerHomes struct {
	nodes []shard.NodeID
	until world.Time
}

// set takes the nodes that can be homes now, and reports whether any name's homes may have changed.
func (h *homes) set(nodes []shard.NodeID, now world.Time) (changed bool) {
	before := len(h.former)
	h.former = slices.DeleteFunc(h.former, func(f formerHomes) bool { return now >= f.until })
	if slices.Equal(nodes, h.current) {
		return len(h.former) < before
	}
	if len(h.current) > 0 {
		h.former = append(h.former, formerHomes{h.current, now.Add(homeOverlap)})
	}
	h.current, h.changedAt = nodes, now
	return true
}

// of returns the homes of a name. There is one, except for a moment after a change.
func (h *homes) of(key string) []shard.NodeID {
	if len(h.current) == 0 {
		return nil
	}
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(key)) // it never fails
	ids := []shard.NodeID{choose(h.current, hash.Sum64())}
	for _, f := range h.former {
		if id := choose(f.nodes, hash.Sum64()); !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// choose returns one of some nodes for a key, by rendezvous hashing: each node is as likely as any other, and
// when one comes or goes, only its own keys move.
func choose(nodes []shard.NodeID, key uint64) (chosen shard.NodeID) {
	var best uint64
	for _, id := range nodes {
		if score := scramble(scramble(key) + uint64(id)); chosen == 0 || score > best {
			chosen, best = id, score
		}
	}
	return chosen
}

// scramble has every bit of its result depend on every bit of x.
func scramble(x uint64) uint64 {
	const odd = 0x9e3779b97f4a7c15
	for range 3 {
		x *= odd
		x ^= x >> 32
	}
	return x
}
