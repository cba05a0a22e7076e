package bot

import (
	"slices"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

const (
	gold = "gold"
	// armsLength is a little less than the server allows for picking up.
	armsLength = 2 * proto.UnitsPerCell
)

// useBag heals a bot that is badly hurt, or puts on something better, and reports
// whether it did either.
func (b *Bot) useBag() bool {
	view := b.session.View
	if b.session.Unanswered() > 0 {
		return false
	}
	me, stacks := view.Me(), view.Bag.GetStacks()
	worth := func(s *proto.Stack) uint32 { return s.Health + 10*(s.Damage+s.Regen) }
	for _, s := range stacks {
		outdone := func(worn *proto.Stack) bool { return worn.Worn && worn.Slot == s.Slot && worth(worn) >= worth(s) }
		switch {
		case s.Heals > 0 && me.Health < me.MaxHealth/3:
			b.do(client.Use(s.Item))
		case s.Slot != "" && !slices.ContainsFunc(stacks, outdone):
			b.do(client.Equip(s.Item))
		default:
			continue
		}
		return true
	}
	return false
}

func (b *Bot) hasRoomFor(loot *proto.Loot) bool {
	bag := b.session.View.Bag
	return loot.GetGoods().GetItem() == gold || len(bag.GetStacks()) < int(bag.GetSlots())
}

// fetch picks a heap of loot up, or walks to it.
func (b *Bot) fetch(heap *client.Entity) {
	if b.reaches(heap, armsLength) {
		b.reaching = b.do(client.PickUp(heap.ID))
	} else {
		b.do(client.Walk(b.placeOf(heap).Cell()))
	}
}

// something returns some of what is in the bag, which may be no gold.
func (b *Bot) something() *proto.Goods {
	bag := b.session.View.Bag
	if i := b.random.IntN(len(bag.Stacks) + 1); i < len(bag.Stacks) && !bag.Stacks[i].Worn {
		return &proto.Goods{Item: bag.Stacks[i].Item, Count: 1 + b.random.Int64N(int64(bag.Stacks[i].Count))}
	}
	return &proto.Goods{Item: gold, Count: int64(min(bag.Gold, 1+b.random.Uint64N(20)))}
}
