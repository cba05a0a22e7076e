package saved

import (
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
	// Instance, if set, is the one item that is meant. Count is then 1.
	Instance *Instance
}

// BoundIn reports whether the goods can never pass to another character.
func (g Goods) BoundIn(w *content.World) bool {
	item := w.Item(g.Item)
	return g.Instance != nil && g.Instance.Bound || item != nil && item.Binds == content.OnPickup
}

// Stack is one slot of a bag.
type Stack struct {
	Item  string `json:"item"`
	Count int64  `json:"count"`
	Worn  bool   `json:"worn,omitempty"`
	// Instance is set if the item has data of its own. It then has the slot to itself.
	Instance *Instance `json:"instance,omitempty"`
}

// Goods returns what is in the slot.
func (s Stack) Goods() Goods { return Goods{s.Item, s.Count, s.Instance} }

// plain reports whether the slot has some of an item that are like any other, and are not worn.
func (s Stack) plain(item string) bool { return s.Item == item && !s.Worn && s.Instance == nil }

// Bag is all that a character carries. It is a value: Stacks is never changed in
// place, so copies may share it, and a change that fails half-way is no change.
type Bag struct {
	Gold   int64
	Stacks []Stack
}

// Goods lists what is in the bag, worn or not.
func (b Bag) Goods() (all []Goods) {
	if b.Gold > 0 {
		all = append(all, Goods{Item: content.Gold, Count: b.Gold})
	}
	for _, s := range b.Stacks {
		all = append(all, s.Goods())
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

// Find returns the slot of an instance, or -1.
func (b Bag) Find(id InstanceID) int {
	return slices.IndexFunc(b.Stacks, func(s Stack) bool { return s.Instance != nil && s.Instance.ID == id })
}

// Replaced returns the bag with another stack in a slot.
func (b Bag) Replaced(at int, s Stack) Bag {
	b.Stacks = slices.Clone(b.Stacks)
	b.Stacks[at] = s
	return b
}

// With returns the bag with more in it.
func (b Bag) With(w *content.World, more ...Goods) (Bag, proto.Reason) {
	return b.WithinSlots(w, w.Economy.BagSlots, more...)
}

// WithinSlots is [Bag.With] for a container of another size.
func (b Bag) WithinSlots(w *content.World, slots int, more ...Goods) (Bag, proto.Reason) {
	b.Stacks = slices.Clone(b.Stacks)
	for _, g := range more {
		if !b.add(w, slots, g) {
			return b, proto.Reason_BAG_FULL
		}
	}
	return b, proto.Reason_NONE
}

// add changes the stacks in place, and reports whether all of the goods fit.
func (b *Bag) add(w *content.World, slots int, g Goods) bool {
	switch {
	case g.Item == content.Gold:
		if g.Count > MaxGold-b.Gold {
			return false
		}
		b.Gold += g.Count
		return true
	case g.Instance != nil:
		b.Stacks = append(b.Stacks, Stack{Item: g.Item, Count: 1, Instance: g.Instance})
		return len(b.Stacks) <= slots
	}
	size := g.Count // an item that the world no longer has keeps its stacks as they are
	if item := w.Item(g.Item); item != nil {
		size = int64(item.Stack)
	}
	for i := 0; g.Count > 0; i++ {
		if i == len(b.Stacks) {
			if i >= slots {
				return false
			}
			b.Stacks = append(b.Stacks, Stack{Item: g.Item})
		}
		if s := &b.Stacks[i]; s.plain(g.Item) && s.Count < size {
			fits := min(g.Count, size-s.Count)
			s.Count, g.Count = s.Count+fits, g.Count-fits
		}
	}
	return true
}

// Without returns the bag with less in it. What is worn cannot be taken.
func (b Bag) Without(less ...Goods) (Bag, proto.Reason) {
	b, _, reason := b.Take(less...)
	return b, reason
}

// Take is [Bag.Without], and also returns exactly what was taken, with each instance by itself. Goods that name
// only a kind are taken from the last slots, and from instances only when there are no others.
func (b Bag) Take(less ...Goods) (_ Bag, taken []Goods, _ proto.Reason) {
	return b.take(less, func(Stack) bool { return true })
}

// TakeUnbound is [Bag.Take] for what may pass to another character.
func (b Bag) TakeUnbound(w *content.World, less ...Goods) (_ Bag, taken []Goods, _ proto.Reason) {
	after, taken, reason := b.take(less, func(s Stack) bool { return !s.Goods().BoundIn(w) })
	if reason == proto.Reason_NOT_ENOUGH {
		if _, otherwise := b.Without(less...); otherwise == proto.Reason_NONE {
			reason = proto.Reason_BOUND
		}
	}
	return after, taken, reason
}

func (b Bag) take(less []Goods, may func(Stack) bool) (_ Bag, taken []Goods, _ proto.Reason) {
	b.Stacks = slices.Clone(b.Stacks)
	// An instance that is named must not go to goods that would take any of its kind.
	mayChoose := func(s Stack) bool {
		names := func(g Goods) bool { return g.Instance.Identity() == s.Instance.ID }
		return may(s) && !slices.ContainsFunc(less, names)
	}
	for _, g := range less {
		left := g.Count
		switch {
		case g.Count <= 0, g.Instance != nil && g.Count != 1:
			return b, nil, proto.Reason_INVALID
		case g.Instance != nil:
			named := func(s Stack) bool { return s.Instance.ID == g.Instance.ID && may(s) }
			taken, left = b.takeInstances(taken, g.Item, left, named)
		case g.Item == content.Gold && g.Count <= b.Gold:
			b.Gold, taken, left = b.Gold-g.Count, append(taken, g), 0
		default:
			taken, left = b.takePlain(taken, g.Item, left, may)
			taken, left = b.takeInstances(taken, g.Item, left, mayChoose)
		}
		if left > 0 {
			return b, nil, proto.Reason_NOT_ENOUGH
		}
	}
	b.Stacks = slices.DeleteFunc(b.Stacks, func(s Stack) bool { return s.Count == 0 })
	return b, taken, proto.Reason_NONE
}

// These two lower counts in place, append what they take, and return how many are still wanted.

func (b Bag) takePlain(taken []Goods, item string, wanted int64, may func(Stack) bool) (_ []Goods, left int64) {
	left = wanted
	for i, s := range slices.Backward(b.Stacks) {
		if s.plain(item) && may(s) {
			n := min(left, s.Count)
			b.Stacks[i].Count, left = s.Count-n, left-n
		}
	}
	if left < wanted {
		taken = append(taken, Goods{Item: item, Count: wanted - left})
	}
	return taken, left
}

func (b Bag) takeInstances(taken []Goods, item string, wanted int64, may func(Stack) bool) (_ []Goods, left int64) {
	for i, s := range slices.Backward(b.Stacks) {
		if wanted > 0 && s.Instance != nil && s.Item == item && s.Count > 0 && !s.Worn && may(s) {
			b.Stacks[i].Count, taken, wanted = 0, append(taken, s.Goods()), wanted-1
		}
	}
	return taken, wanted
}

// Exchanged returns the bag with less of some goods in it, and then more of others.
func (b Bag) Exchanged(w *content.World, less, more []Goods) (Bag, proto.Reason) {
	b, reason := b.Without(less...)
	if reason != proto.Reason_NONE {
		return b, reason
	}
	return b.With(w, more...)
}
