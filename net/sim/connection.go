package sim

import (
	"context"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
)

// connection is one node's way to the disk. It implements [engine.Store] and [engine.Leases].
type connection struct{ node *node }

// reach returns the error that a request meets before the database looks at it, or nil.
func (c connection) reach() error {
	if c.node.cutOff() {
		return errDisk
	}
	return nil
}

// reachAsMember is reach for a request that needs a lease.
func (c connection) reachAsMember() error {
	if err := c.reach(); err != nil {
		return err
	}
	if c.node.disk.member(c.node.self.ID) == nil {
		return store.ErrEvicted
	}
	return nil
}

// answer returns the outcome of a write, unless the answer is lost on its way back.
func (c connection) answer(what string, err error) error {
	if n := c.node; err == nil && n.chance(n.faults.garble) {
		n.tally[what+" whose answer was lost"]++
		return errDisk
	}
	return err
}

func (c connection) read(id world.CharacterID) (world.Character, error) {
	n := c.node
	character, ok := n.disk.characters[id]
	if !ok {
		n.tally["loads of deleted characters"]++
		return character, store.ErrNotFound
	}
	n.books.copyBag(id, &n.disk.books)
	return character, nil
}

func (c connection) Load(_ context.Context, id world.CharacterID) (world.Character, error) {
	if c.node.disk.down() && c.node.chance(0.5) {
		return world.Character{}, errDisk
	}
	return c.read(id)
}

func (c connection) Delete(_ context.Context, id world.CharacterID) error {
	if err := c.reach(); err != nil {
		return err
	}
	return c.node.disk.delete(id)
}

func (c connection) Save(_ context.Context, _ world.Time, batch store.Batch) error {
	if err := c.reach(); err != nil {
		return err
	}
	return c.answer("commits", c.node.disk.save(batch))
}

func (c connection) Join(_ context.Context, m store.Member) (joined store.JoinResult, err error) {
	joined.ID = c.node.disk.join(m).ID
	return joined, nil
}

func (c connection) Renew(_ context.Context, m store.Member) (store.Renewal, error) {
	if err := c.reach(); err != nil {
		return store.Renewal{}, err
	}
	return c.node.disk.renew(m)
}

func (c connection) Evict(_ context.Context, m store.Member) error {
	if err := c.reach(); err != nil {
		return err
	}
	if evicted := c.node.disk.evict(m); evicted && m.ID != c.node.self.ID {
		c.node.tally["evictions"]++
	}
	return nil
}

func (c connection) SetPlan(_ context.Context, by shard.NodeID, plan shard.Plan) error {
	err := c.reach()
	if err == nil && c.node.disk.member(by) != nil {
		c.node.disk.plan = plan
	}
	return err
}

func (c connection) Claim(
	_ context.Context, by shard.NodeID, id world.CharacterID,
) (character world.Character, custody shard.Custody, err error) {
	if err := c.reachAsMember(); err != nil {
		return character, custody, err
	}
	character, err = c.read(id)
	if err == nil {
		custody = c.node.disk.claim(by, id)
	}
	return character, custody, c.answer("claims", err)
}

func (c connection) Erase(_ context.Context, by shard.NodeID, id world.CharacterID) error {
	if err := c.reachAsMember(); err != nil {
		return err
	}
	d := c.node.disk
	if custody := d.custody[id]; d.member(custody.Node) != nil && (custody.Node != by || custody.MidHandoff()) {
		return store.ErrOwnedElsewhere
	}
	return c.answer("deletions", d.delete(id))
}

func (c connection) LoadAll(_ context.Context, ids []world.CharacterID) (all []world.Character, err error) {
	for _, id := range ids {
		if character, ok := c.node.disk.characters[id]; ok {
			all = append(all, character)
		}
	}
	return all, c.reach()
}

func (c connection) Ghosts(context.Context, world.Time) ([]world.Character, error) {
	return c.node.disk.ghosts(), c.reach()
}

func (c connection) Groups(context.Context) ([]store.Group, error) {
	return c.node.disk.readGroups().inOrder(), c.reach()
}
