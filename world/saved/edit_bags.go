package saved

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
)

// RenamedGoods is goods that have another kind now.
type RenamedGoods struct {
	Goods
	To string
}

// Follow returns goods of an earlier edition with the names that their item and their stats have in w.
func (g Goods) Follow(w *content.World, edition int) Goods {
	return Goods{w.CurrentName(content.ItemThing, g.Item, edition), g.Count, g.Instance.renamed(w, edition)}
}

// renamed returns the bag with the names that its items have in w.
func (b Bag) renamed(w *content.World, edition int) (_ Bag, changes []RenamedGoods) {
	for i, s := range b.Stacks {
		now := s.Goods().Follow(w, edition)
		if now != s.Goods() {
			b = b.Replaced(i, Stack{now.Item, s.Count, s.Worn, now.Instance})
		}
		if now.Item != s.Item {
			changes = append(changes, RenamedGoods{s.Goods(), now.Item})
		}
	}
	return b, changes
}

// refitted returns the bag as near to w's rules as it can be with all that it holds, and the items that were
// taken off for that. A stack or a bag that cannot be made small enough stays too large, and only takes no more.
func (b Bag) refitted(w *content.World) (_ Bag, takenOff []*content.Item) {
	b.Stacks = slices.Clone(b.Stacks)
	var slots []string
	for i, s := range b.Stacks {
		item := w.Item(s.Item)
		switch {
		case !s.Worn || item == nil:
		case item.Slot == "" || slices.Contains(slots, item.Slot):
			b.Stacks[i].Worn, takenOff = false, append(takenOff, item)
		default:
			slots = append(slots, item.Slot)
		}
	}
	if len(b.Stacks) > w.Economy.BagSlots {
		b.mergeStacks(w)
	}
	for i := range len(b.Stacks) {
		if item := w.Item(b.Stacks[i].Item); item != nil {
			b = b.split(w, i, int64(item.Stack))
		}
	}
	return b, takenOff
}

// mergeStacks fills earlier stacks from later ones, in place.
func (b *Bag) mergeStacks(w *content.World) {
	for i := range b.Stacks {
		into, item := &b.Stacks[i], w.Item(b.Stacks[i].Item)
		for j := i + 1; j < len(b.Stacks) && item != nil && into.plain(into.Item); j++ {
			if from := &b.Stacks[j]; from.plain(into.Item) {
				moved := max(min(from.Count, int64(item.Stack)-into.Count), 0)
				into.Count, from.Count = into.Count+moved, from.Count-moved
			}
		}
	}
	b.Stacks = slices.DeleteFunc(b.Stacks, func(s Stack) bool { return s.Count == 0 })
}

// split leaves no more than size in a stack, if the rest fits elsewhere in the bag by w's rules.
func (b Bag) split(w *content.World, at int, size int64) Bag {
	s := b.Stacks[at]
	if s.Count <= size {
		return b
	}
	after := Bag{b.Gold, slices.Clone(b.Stacks)}
	after.Stacks[at].Count = size
	after, reason := after.With(w, Goods{Item: s.Item, Count: s.Count - size})
	if reason != proto.Reason_NONE {
		return b
	}
	return after
}

// Wearing returns the bag with one item of a stack worn. If the stack is from when the item was not for wearing,
// the rest of it needs a slot of its own.
func (b Bag) Wearing(w *content.World, at int) (_ Bag, ok bool) {
	b.Stacks = slices.Clone(b.Stacks)
	if s := b.Stacks[at]; s.Count > 1 {
		if len(b.Stacks) >= w.Economy.BagSlots {
			return b, false
		}
		b.Stacks = append(b.Stacks, Stack{Item: s.Item, Count: s.Count - 1})
	}
	b.Stacks[at].Count, b.Stacks[at].Worn = 1, true
	return b, true
}
