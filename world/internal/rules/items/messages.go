package items

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/saved"
)

// GoodsOf returns the goods that a client has named.
func GoodsOf(m *proto.Goods) saved.Goods { return saved.Goods{Item: m.Item, Count: m.Count} }

// GoodsMessage returns goods as clients are told them.
func GoodsMessage(g saved.Goods) *proto.Goods { return &proto.Goods{Item: g.Item, Count: g.Count} }

// StackMessage returns a stack as clients are told it.
func (r *Rules) StackMessage(s saved.Stack) *proto.Stack {
	m := &proto.Stack{Item: s.Item, Count: uint32(s.Count), Worn: s.Worn, Name: s.Item}
	if i := r.z.World.Item(s.Item); i != nil {
		m.Name, m.Slot, m.Usable, m.Reach = i.Name, i.Slot, r.usable(i), uint32(geom.Units(i.Reach))
		m.Health, m.Damage, m.Regen, m.Heals = uint32(i.Health), uint32(i.Damage), uint32(i.Regen), uint32(i.Heals)
	}
	return m
}

func (r *Rules) bagMessage(b saved.Bag, revision uint64) *proto.Bag {
	m := &proto.Bag{Revision: revision, Gold: uint64(b.Gold), Slots: uint32(r.z.World.Economy.BagSlots)}
	for _, s := range b.Stacks {
		m.Stacks = append(m.Stacks, r.StackMessage(s))
	}
	return m
}

func (r *Rules) writeBag(f view.Frame) {
	p, c := f.Entity.Player, r.changes.Of(f.Entity)
	m := r.bagMessage(p.Bag, p.Revision)
	m.Changed = c.happened
	if f.First && c.happened {
		m.Before = r.bagMessage(c.before, p.Revision-1)
	}
	f.Add(&proto.View{Bag: m})
	*c = change{}
}
