package items

import (
	"cmp"
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules/stats"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
)

func (r *Rules) usable(item *content.Item) bool {
	return item != nil && (item.Heals > 0 || r.z.Handlers.Names(event.Use{Item: item.Kind}.Topic()))
}

// use uses up one of an item, for what it heals and what handlers make of it.
func (r *Rules) use(by command.Request, c *proto.Command_Use) zone.Refusal {
	e, item := by.Actor, r.z.World.Item(c.Use)
	switch {
	case !r.usable(item):
		return zone.Refuse(proto.Reason_INVALID)
	case e.Player.Bag.Count(c.Use) == 0:
		return zone.Refuse(proto.Reason_NOT_ENOUGH)
	}
	use, refused := dispatch.Request(r.z.Handlers, event.Use{ID: e.ID, Item: c.Use})
	if refused != zone.Accepted {
		return refused
	}
	if !use.Keep {
		r.Take(e, saved.Goods{Item: c.Use, Count: 1}, zone.Nowhere, "use") // unless a handler has
	}
	if e.Alive() {
		r.stats.SetHealth(e, e.Health+item.Heals)
	}
	return zone.Accepted
}

func findStack(bag saved.Bag, item string, worn bool) int {
	return slices.IndexFunc(bag.Stacks, func(s saved.Stack) bool { return s.Item == item && s.Worn == worn })
}

// equip puts an item on, in place of whatever is in its slot.
func (r *Rules) equip(by command.Request, c *proto.Command_Equip) zone.Refusal {
	bag, item := by.Actor.Player.Bag, r.z.World.Item(c.Equip)
	at := findStack(bag, c.Equip, false)
	switch {
	case at < 0:
		return zone.Refuse(proto.Reason_NOT_ENOUGH)
	case item == nil || item.Slot == "":
		return zone.Refuse(proto.Reason_INVALID)
	}
	bag.Stacks = slices.Clone(bag.Stacks)
	for i, s := range bag.Stacks {
		if other := r.z.World.Item(s.Item); other != nil && other.Slot == item.Slot {
			bag.Stacks[i].Worn = false
		}
	}
	bag, fits := bag.Wearing(r.z.World, at)
	if !fits {
		return zone.Refuse(proto.Reason_BAG_FULL)
	}
	r.setWorn(by.Actor, bag)
	return zone.Accepted
}

func (r *Rules) unequip(by command.Request, c *proto.Command_Unequip) zone.Refusal {
	bag := by.Actor.Player.Bag
	at := findStack(bag, c.Unequip, true)
	if at < 0 {
		return zone.Refuse(proto.Reason_NOT_ENOUGH)
	}
	bag.Stacks = slices.Clone(bag.Stacks)
	bag.Stacks[at].Worn = false
	r.setWorn(by.Actor, bag)
	return zone.Accepted
}

func (r *Rules) setWorn(e *entity.Entity, bag saved.Bag) {
	r.SetBag(e, bag)
	r.stats.Refresh(e)
}

// addWorn adds to e's stats what it wears.
func (r *Rules) addWorn(t *stats.Totals) {
	e := t.Entity
	if e.Player == nil {
		return
	}
	for _, stack := range e.Player.Bag.Stacks {
		if item := r.z.World.Item(stack.Item); stack.Worn && item != nil {
			t.Add(content.Health, float64(item.Health))
			t.Add(content.Regen, float64(item.Regen))
			t.Add(content.Damage, float64(item.Damage))
			t.Raise(content.Reach, item.Reach)
		}
	}
}

// conjure makes goods from nothing, of any kind if they name none.
func (r *Rules) conjure(by command.Request, c *proto.Command_Conjure) zone.Refusal {
	goods, all := GoodsOf(c.Conjure), r.z.World.Items
	if goods.Item == "" && len(all) > 0 {
		goods.Item = all[r.z.Random.IntN(len(all))].Kind
	}
	goods.Item = cmp.Or(goods.Item, content.Gold)
	if !r.CanMake(goods) {
		return zone.Refuse(proto.Reason_INVALID)
	}
	return r.Give(by.Actor, goods, zone.Nowhere, "conjure")
}
