package world

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
)

// notice returns the bag as its owner's client is told it.
func noticeBag(b Bag, w *content.World, revision uint64, changed bool) *proto.Bag {
	notice := &proto.Bag{Revision: revision, Changed: changed, Gold: uint64(b.Gold), Slots: uint32(w.Economy.BagSlots)}
	for _, s := range b.Stacks {
		notice.Stacks = append(notice.Stacks, noticeStack(s, w))
	}
	return notice
}

func noticeStack(s Stack, w *content.World) *proto.Stack {
	stack := &proto.Stack{Item: s.Item, Count: uint32(s.Count), Worn: s.Worn, Name: s.Item}
	if i := w.Item(s.Item); i != nil {
		stack.Name, stack.Slot, stack.Usable = i.Name, i.Slot, usable(w, i)
		stack.Health, stack.Damage, stack.Regen, stack.Heals = uint32(i.Health), uint32(i.Damage), uint32(i.Regen), uint32(i.Heals)
		stack.Reach = uint32(units(i.Reach))
	}
	return stack
}
