package world

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/script"
)

func usable(w *content.World, item *content.Item) bool {
	return item != nil && (item.Heals > 0 || w.Scripts.Names(script.Use, item.Kind))
}

// use uses up one of an item, for what it heals and what scripts make of it.
func (z *Zone) use(e *entity, kind string) refusal {
	item := z.world.Item(kind)
	switch {
	case !usable(z.world, item):
		return refuse(proto.Reason_INVALID)
	case e.player.Bag.Count(kind) == 0:
		return refuse(proto.Reason_NOT_ENOUGH)
	}
	keep, refused := z.scriptedUse(e, kind)
	if refused != accepted {
		return refused
	}
	if !keep {
		z.take(e, Goods{kind, 1}, nowhere, "use") // unless a script has
	}
	if e.alive() {
		z.setHealth(e, e.health+item.Heals)
	}
	return accepted
}

// wear puts an item on in place of whatever is in its slot, or takes it off.
func (z *Zone) wear(e *entity, kind string, on bool) refusal {
	bag, item := e.player.Bag, z.world.Item(kind)
	at := slices.IndexFunc(bag.Stacks, func(s Stack) bool { return s.Item == kind && s.Worn != on })
	switch {
	case at < 0:
		return refuse(proto.Reason_NOT_ENOUGH)
	case on && (item == nil || item.Slot == ""):
		return refuse(proto.Reason_INVALID)
	}
	bag.Stacks = slices.Clone(bag.Stacks)
	for i, s := range bag.Stacks {
		if other := z.world.Item(s.Item); on && other != nil && other.Slot == item.Slot {
			bag.Stacks[i].Worn = false
		}
	}
	if bag.Stacks[at].Worn = false; on {
		var fits bool
		if bag, fits = bag.Wearing(z.world, at); !fits {
			return refuse(proto.Reason_BAG_FULL)
		}
	}
	z.setBag(e, bag)
	z.setLevel(e, e.level)
	z.setHealth(e, e.health)
	return accepted
}

// addWorn adds to e's stats what it wears.
func (z *Zone) addWorn(e *entity) {
	for _, s := range e.player.Bag.Stacks {
		if item := z.world.Item(s.Item); s.Worn && item != nil {
			e.stats.Health, e.stats.Regen = e.stats.Health+item.Health, e.stats.Regen+item.Regen
			e.stats.MinDamage, e.stats.MaxDamage = e.stats.MinDamage+item.Damage, e.stats.MaxDamage+item.Damage
			e.stats.Reach = max(e.stats.Reach, item.Reach)
		}
	}
}

// conjure makes goods from nothing, of any kind if they name none.
func (z *Zone) conjure(e *entity, goods Goods) refusal {
	if items := z.world.Items; goods.Item == "" {
		if goods.Item = content.Gold; len(items) > 0 {
			goods.Item = items[z.random.IntN(len(items))].Kind
		}
	}
	if !z.canMake(goods) {
		return refuse(proto.Reason_INVALID)
	}
	return z.give(e, goods, nowhere, "conjure")
}

// canMake reports whether goods are some of what the world has.
func (z *Zone) canMake(goods Goods) bool {
	return goods.Count > 0 && (goods.Item == content.Gold || z.world.Item(goods.Item) != nil)
}
