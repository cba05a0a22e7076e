package items

import (
	"cmp"
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules/stats"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
)

// choose returns the slot that a command means by a kind, among those that suit, or -1. It prefers a plain item to
// an instance, and any to one that is broken.
func choose(bag saved.Bag, item *content.Item, suits func(saved.Stack) bool) int {
	for _, preferred := range []func(saved.Stack) bool{
		func(s saved.Stack) bool { return s.Instance == nil },
		func(s saved.Stack) bool { return !s.Instance.Broken(item) },
		suits,
	} {
		fits := func(s saved.Stack) bool { return s.Item == item.Kind && suits(s) && preferred(s) }
		if at := slices.IndexFunc(bag.Stacks, fits); at >= 0 {
			return at
		}
	}
	return -1
}

func findStack(bag saved.Bag, item string, worn bool) int {
	return slices.IndexFunc(bag.Stacks, func(s saved.Stack) bool { return s.Item == item && s.Worn == worn })
}

func (r *Rules) equip(by command.Request, c *proto.Command_Equip) zone.Refusal {
	bag := by.Actor.Player.Bag
	if item := r.z.World.Item(c.Equip); item != nil {
		return r.equipSlot(by.Actor, choose(bag, item, func(s saved.Stack) bool { return !s.Worn }))
	}
	return r.equipSlot(by.Actor, findStack(bag, c.Equip, false))
}

func (r *Rules) equipInstance(by command.Request, c *proto.Command_EquipInstance) zone.Refusal {
	return r.equipSlot(by.Actor, by.Actor.Player.Bag.Find(saved.InstanceID(c.EquipInstance)))
}

// equipSlot puts an item on, in place of whatever is worn where it goes.
func (r *Rules) equipSlot(e *entity.Entity, at int) zone.Refusal {
	bag := e.Player.Bag
	if at < 0 {
		return zone.Refuse(proto.Reason_NOT_ENOUGH)
	}
	item := r.z.World.Item(bag.Stacks[at].Item)
	switch {
	case item == nil || item.Slot == "":
		return zone.Refuse(proto.Reason_INVALID)
	case bag.Stacks[at].Instance.Broken(item):
		return zone.Refuse(proto.Reason_BROKEN)
	}
	if refused := r.stats.Meets(e, &item.Requires); refused != zone.Accepted {
		return refused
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
	r.SetBag(e, bag)
	r.Identify(e)
	if item.Binds == content.OnEquip {
		bound := *e.Player.Bag.Stacks[at].Instance
		bound.Bound = true
		r.SetInstance(e, at, &bound)
	}
	r.stats.Refresh(e)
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
	r.SetBag(by.Actor, bag)
	r.stats.Refresh(by.Actor)
	return zone.Accepted
}

// destroy is the way to be rid of what cannot be dropped.
func (r *Rules) destroy(by command.Request, c *proto.Command_Destroy) zone.Refusal {
	return r.Exchange(by.Actor, []saved.Goods{GoodsIn(by.Actor.Player.Bag, c.Destroy)}, nil, "destroy")
}

// addWorn adds to e's stats what it wears.
func (r *Rules) addWorn(t *stats.Totals) {
	e := t.Entity
	if e.Player == nil {
		return
	}
	for _, s := range e.Player.Bag.Stacks {
		item := r.z.World.Item(s.Item)
		if item != nil && item.Restricted() {
			r.section.Resend(e) // whether e meets the requirements may change with its stats
		}
		if !s.Worn || item == nil || !Works(e, s, item) {
			continue
		}
		t.Raise(content.Reach, item.Reach)
		if s.Instance != nil {
			t.Apply(content.Modifiers{Plus: item.Adds(s.Instance.Rolls, s.Instance.Worth()), Times: item.Times})
			continue
		}
		t.Add(content.Health, float64(item.Health))
		t.Add(content.Regen, float64(item.Regen))
		t.Add(content.Damage, float64(item.Damage))
		t.Apply(item.Modifiers)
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
	return r.Exchange(by.Actor, nil, []saved.Goods{goods}, "conjure")
}
