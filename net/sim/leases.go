package sim

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// leases is what the disk has besides, where it stands for PostgreSQL.
type leases struct {
	members []store.Member
	batches map[shard.NodeID]int64 // the latest of each member's
	plan    shard.Plan
	custody map[world.CharacterID]shard.Custody
}

func (l *leases) member(id shard.NodeID) *store.Member {
	if at := slices.IndexFunc(l.members, func(m store.Member) bool { return m.ID == id }); at >= 0 {
		return &l.members[at]
	}
	return nil
}

func (d *disk) join(m store.Member) store.Member {
	d.starts++
	m.ID = shard.NodeID(d.starts)
	d.members = append(d.members, m)
	d.shared.Join(m.ID)
	return m
}

func (l *leases) renew(self store.Member) (store.Renewal, error) {
	m := l.member(self.ID)
	if m == nil {
		return store.Renewal{}, store.ErrEvicted
	}
	m.Renewals, m.Draining = m.Renewals+1, self.Draining
	roll := store.Renewal{Members: slices.Clone(l.members), Plan: l.plan}
	for _, id := range slices.Sorted(maps.Keys(l.custody)) {
		if c := l.custody[id]; c.Node == self.ID && c.Passage != nil {
			roll.Arrivals = append(roll.Arrivals, c)
		}
	}
	return roll, nil
}

func (d *disk) evict(seen store.Member) (done bool) {
	if m := d.member(seen.ID); m == nil || m.Renewals > seen.Renewals {
		return false
	}
	d.members = slices.DeleteFunc(d.members, func(m store.Member) bool { return m.ID == seen.ID })
	d.shared.Evict(seen.ID)
	for _, id := range slices.Sorted(maps.Keys(d.books.Grounds)) {
		if shard.NodeID(id>>32) == seen.ID {
			d.books.post(zoneio.WriteOff(d.sim.now, id, "restart"))
		}
	}
	return true
}

func (l *leases) claim(by shard.NodeID, id world.CharacterID) shard.Custody {
	c := l.custody[id]
	c.Character = id
	if l.member(c.Node) == nil {
		c.Node = by
	}
	l.custody[id] = c
	return c
}

// fence reports whether a batch is to be written. The database would refuse one that is not
// its node's to write, but no node with a lease may ever send one.
func (d *disk) fence(b store.Batch) (bool, error) {
	switch {
	case b.Node == 0:
		return true, nil
	case d.member(b.Node) == nil:
		return false, store.ErrEvicted
	case b.Seq <= d.batches[b.Node]:
		return false, nil
	}
	for _, c := range b.Characters {
		d.checkOwner(b.Node, c.ID)
	}
	for _, c := range b.Custody {
		if _, exists := d.characters[c.Character]; !exists && c.Node == 0 {
			continue // a node may release a character that it has deleted
		}
		d.checkOwner(b.Node, c.Character)
		d.custody[c.Character] = c
	}
	d.batches[b.Node] = b.Seq
	return true, nil
}

func (l *leases) checkOwner(node shard.NodeID, id world.CharacterID) {
	if c := l.custody[id]; c.Node != node || l.member(node) == nil {
		fail("one node", "node %d acts on character %d, whose custody is %+v, among %+v", node, id, c, l.members)
	}
}
