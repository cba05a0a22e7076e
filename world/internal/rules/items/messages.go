package items

import (
	"cmp"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
)

// GoodsOf returns the kind and the count that a client has named, for goods that are to be made.
func GoodsOf(m *proto.Goods) saved.Goods { return saved.Goods{Item: m.GetItem(), Count: m.GetCount()} }

// GoodsIn returns the goods that a client has named, for taking from a bag. They may be an instance.
func GoodsIn(bag saved.Bag, m *proto.Goods) saved.Goods {
	if m.GetInstance() == "" {
		return GoodsOf(m)
	}
	id := saved.InstanceID(m.Instance)
	goods := saved.Goods{Item: m.Item, Count: cmp.Or(m.Count, 1), Instance: &saved.Instance{ID: id}}
	if at := bag.Find(id); at >= 0 {
		goods.Item = bag.Stacks[at].Item
	}
	return goods
}

// GoodsMessage returns goods as clients are told them.
func GoodsMessage(g saved.Goods) *proto.Goods {
	return &proto.Goods{Item: g.Item, Count: g.Count, Instance: string(g.Instance.Identity())}
}

// InstanceMessage returns the instance of some goods as clients are told it, or nil if they are none.
func (r *Rules) InstanceMessage(g saved.Goods) *proto.Instance {
	i, w := g.Instance, r.z.World
	if i == nil {
		return nil
	}
	item := cmp.Or(w.Item(g.Item), &content.Item{Name: g.Item})
	return &proto.Instance{
		Id: string(i.ID), Item: g.Item, Name: i.Title(item), Description: i.Description, Maker: i.Maker,
		Quality: i.Quality, Factor: i.Worth(), Effects: item.Effects(w, i.Rolls, i.Worth()),
		Durability: uint32(i.Durability(item)), MaxDurability: uint32(item.Durability), Bound: g.BoundIn(w),
	}
}

// StackMessage returns a stack as clients are told it.
func (r *Rules) StackMessage(s saved.Stack) *proto.Stack {
	m := &proto.Stack{
		Item: s.Item, Count: uint32(s.Count), Worn: s.Worn, Name: s.Item, Instance: string(s.Instance.Identity()),
	}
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
	for _, s := range m.Stacks {
		if item := r.z.World.Item(s.Item); item != nil {
			s.Unmet = r.stats.Meets(f.Entity, &item.Requires) != zone.Accepted
			if s.Usable {
				s.ReadyAt = uint64(r.readyAt(f.Entity, item))
			}
		}
	}
	m.Changed = c.happened
	if f.First && c.happened {
		m.Before = r.bagMessage(c.before, p.Revision-1)
	}
	f.Add(&proto.View{Bag: m})
	*c = change{}
}
