package sim

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// census has the place of each instance that has been counted.
type census map[saved.InstanceID]string

func (c census) count(id saved.InstanceID, where string) {
	if other, twice := c[id]; twice {
		fail("one instance", "instance %s is %s and %s", id, other, where)
	}
	c[id] = where
}

func (c census) countGoods(all []world.Goods, where string) {
	for _, g := range all {
		if g.Instance != nil {
			c.count(g.Instance.ID, where)
		}
	}
}

func (c census) countCharacter(character *world.Character) {
	c.countGoods(character.Bag.Goods(), "in the bag of "+character.Name)
	c.countGoods(character.StoredGoods(), "in a container of "+character.Name)
}

// checkInstances looks through all zones of the node after a step that has moved an instance.
func (r *runner) checkInstances(out *shard.Output) {
	moved := false
	for _, e := range out.Ledger {
		if e.Instance != nil {
			moved = true
			r.node.tally["instances moved"]++
		}
		if e.To.Kind == zoneio.InContainer {
			r.node.tally["deposits"]++
		} else if e.Cause == "craft" && e.To.Kind == zoneio.InBag {
			r.node.tally["crafts"]++
		}
	}
	if !moved {
		return
	}
	all := census{}
	for _, other := range r.node.runners() {
		if other.node != r.node {
			continue // one that has lost its lease may still run on what another has taken over
		}
		for _, c := range other.shard.Zone().Characters() {
			all.countCharacter(&c)
		}
		all.countGoods(other.shard.Zone().Ground(), fmt.Sprint("on the ground of shard ", other.shard.ID))
	}
}

// checkInstances looks through the whole realm, after each commit.
func (d *disk) checkInstances() {
	all := census{}
	all.countGoods(d.heldGoods(), "in a holding")
	for id := range d.lastID {
		c := d.characters[id+1]
		all.countCharacter(&c)
	}
	for _, shard := range slices.Sorted(maps.Keys(d.books.Instances)) {
		for _, id := range slices.Sorted(maps.Keys(d.books.Instances[shard])) {
			all.count(id, fmt.Sprint("on the ground of shard ", shard))
		}
	}
}
