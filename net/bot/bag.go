package bot

import (
	"slices"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

const (
	gold = "gold"
	// pickUpRange is a little less than the server allows for picking up.
	pickUpRange = 2 * proto.UnitsPerCell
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

// fetch picks a heap of loot up, or walks to it.
func (b *Bot) fetch(heap *client.Entity) {
	if b.sight().reaches(heap, pickUpRange) {
		b.pickUpSeq = b.do(client.PickUp(heap.ID))
	} else {
		b.do(client.Walk(b.sight().placeOf(heap).Cell()))
	}
}
