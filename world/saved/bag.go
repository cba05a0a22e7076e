package saved

import (
	"cmp"
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
)

// MaxGold is the most that a bag holds. Nine million full bags still add up in
// 64 bits, and any client's numbers can hold one.
const MaxGold = 1_000_000_000_000

// Goods is an amount of one kind of item, or of [content.Gold].
type Goods struct {
	Item  string
	Count int64
}

// Stack is one slot of a bag.
type Stack struct {
	Item  string `json:"item"`
	Count int64  `json:"count"`
	Worn  bool   `json:"worn,omitempty"`
}

// Bag is all that a character owns. It is a value: Stacks is never changed in
// place, so copies may share it, and a change that fails half-way is no change.
type Bag struct {
	Gold   int64
	Stacks []Stack
}

// Goods lists what is in the bag, worn or not.
func (b Bag) Goods() (all []Goods) {
	if b.Gold > 0 {
		all = append(all, Goods{content.Gold, b.Gold})
	}
	for _, s := range b.Stacks {
		all = append(all, Goods{s.Item, s.Count})
	}
	return all
}

// Count returns how many of an item could be taken from the bag.
func (b Bag) Count(item string) (n int64) {
	if item == content.Gold {
		return b.Gold
	}
	for _, s := range b.Stacks {
		if s.Item == item && !s.Worn {
			n += s.Count
		}
	}
	return n
}

// With returns the bag with more in it.
func (b Bag) With(w *content.World, more ...Goods) (Bag, proto.Reason) {
	b.Stacks = slices.Clone(b.Stacks)
	for _, g := range more {
		if g.Item == content.Gold {
			if g.Count > MaxGold-b.Gold {
				return b, proto.Reason_BAG_FULL
			}
			b.Gold += g.Count
			continue
		}
		size := g.Count // an item that the world no longer has keeps its stacks as they are
		if item := w.Item(g.Item); item != nil {
			size = int64(item.Stack)
		}
		for i := 0; g.Count > 0; i++ {
			if i == len(b.Stacks) {
				if i >= w.Economy.BagSlots {
					return b, proto.Reason_BAG_FULL
				}
				b.Stacks = append(b.Stacks, Stack{Item: g.Item})
			}
			if s := &b.Stacks[i]; s.Item == g.Item && !s.Worn && s.Count < size {
				fits := min(g.Count, size-s.Count)
				s.Count, g.Count = s.Count+fits, g.Count-fits
			}
		}
	}
	return b, proto.Reason_NONE
}

// Without returns the bag with less in it. What is worn cannot be taken.
func (b Bag) Without(less ...Goods) (Bag, proto.Reason) {
	b.Stacks = slices.Clone(b.Stacks)
	for _, g := range less {
		if g.Count <= 0 {
			return b, proto.Reason_INVALID
		}
		if g.Item == content.Gold && g.Count <= b.Gold {
			b.Gold -= g.Count
			continue
		}
		for i := range slices.Backward(b.Stacks) {
			if s := &b.Stacks[i]; s.Item == g.Item && !s.Worn {
				taken := min(g.Count, s.Count)
				s.Count, g.Count = s.Count-taken, g.Count-taken
			}
		}
		if g.Count > 0 {
			return b, proto.Reason_NOT_ENOUGH
		}
	}
	b.Stacks = slices.DeleteFunc(b.Stacks, func(s Stack) bool { return s.Count == 0 })
	return b, proto.Reason_NONE
}

// Exchanged returns the bag with less of some goods in it, and then more of others.
func (b Bag) Exchanged(w *content.World, less, more []Goods) (Bag, proto.Reason) {
	b, short := b.Without(less...)
	b, full := b.With(w, more...)
	return b, cmp.Or(short, full)
}
