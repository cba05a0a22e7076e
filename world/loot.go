package world

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
)

const (
	// maxLoot is how many heaps one zone's ground holds.
	maxLoot = 5000
	// lootReach is how near, in cells, one must be to pick a heap up.
	lootReach = 2.5
)

// loot is what an entity has because it is a heap of goods on the ground. Its
// think timer is its expiry.
type loot struct {
	Goods
	// Until freeAt only those with these names may take it. The first is the killer's.
	owners []string
	freeAt Time
}

// ground is what a zone knows of all its loot.
type ground struct {
	heaps   int
	clearAt Time // when the last of them expires
}

func (z *Zone) putDown(at Point, l *loot) {
	z.putDownUntil(z.now.Add(z.world.Economy.LootExpires), at, l)
}

func (z *Zone) putDownUntil(expires Time, at Point, l *loot) {
	name := l.Item
	if item := z.world.Item(l.Item); item != nil {
		name = item.Name
	}
	e := z.add(&entity{name: name, kind: proto.Kind_LOOT, loot: l}, at)
	z.floor.heaps, z.floor.clearAt = z.floor.heaps+1, max(z.floor.clearAt, expires)
	z.schedule(e, thinkTimer, expires)
}

func (z *Zone) removeLoot(e *entity) {
	z.leave(e)
	z.floor.heaps--
}

// dropLoot rolls the loot table of a mob that characters have killed.
func (z *Zone) dropLoot(mob *entity, earners []*entity) {
	var owners []string
	for _, e := range earners {
		owners = append(owners, e.name)
	}
	for _, d := range mob.mob.kind.Loot {
		if z.config.Frozen || z.floor.heaps == maxLoot || z.random.Float64() >= d.Chance {
			continue
		}
		goods := Goods{d.Item, int64(d.Count + z.random.IntN(max(d.Max-d.Count, 0)+1))}
		z.putDown(mob.position, &loot{goods, owners, z.now.Add(z.world.Economy.LootReserved)})
		z.book(goods, nowhere, z.ground(), "loot")
	}
}

func (z *Zone) drop(e *entity, goods Goods) refusal {
	if z.floor.heaps == maxLoot {
		return refuse(proto.Reason_FULL)
	}
	refused := z.take(e, goods, z.ground(), "drop")
	if refused == accepted {
		z.putDown(e.position, &loot{Goods: goods})
	}
	return refused
}

func (z *Zone) pickUp(e *entity, id EntityID) refusal {
	heap := z.entities.get(id)
	switch {
	case heap == nil || heap.loot == nil || !z.sees(e, heap):
		return refuse(proto.Reason_TARGET_GONE)
	case z.now < heap.loot.freeAt && !slices.Contains(heap.loot.owners, e.name):
		return refusal{proto.Reason_RESERVED, heap.loot.freeAt - z.now}
	case !z.within(lootReach, e, heap):
		return refuse(proto.Reason_OUT_OF_RANGE)
	}
	refused := z.give(e, heap.loot.Goods, z.ground(), "pick_up")
	if refused == accepted {
		z.removeLoot(heap)
	}
	return refused
}

func (z *Zone) expireLoot(e *entity) {
	z.book(e.loot.Goods, z.ground(), nowhere, "expire")
	z.removeLoot(e)
}

func (l *loot) notice() *proto.Loot {
	if l == nil {
		return nil
	}
	notice := &proto.Loot{Goods: noticeGoods(l.Goods), ReservedUntil: uint64(l.freeAt)}
	if len(l.owners) > 0 {
		notice.ReservedFor, notice.SharedWith = l.owners[0], l.owners[1:]
	}
	return notice
}

func noticeGoods(g Goods) *proto.Goods { return &proto.Goods{Item: g.Item, Count: g.Count} }
