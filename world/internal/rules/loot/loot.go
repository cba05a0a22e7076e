// Package loot is the heaps of goods on a zone's ground.
package loot

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/credit"
	"github.com/tickhold/tickhold/world/internal/rules/items"
	"github.com/tickhold/tickhold/world/internal/undo"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
)

const (
	// maxHeaps is how many one zone's ground holds.
	maxHeaps = 5000
	// reach is how near, in cells, one must be to pick a heap up.
	reach = 2.5
)

// Rules is the ground of one zone.
type Rules struct {
	z      *rules.Zone
	items  *items.Rules
	heaps  *entity.Component[heap]
	expiry *entity.Timer
	totals totals
}

type heap struct {
	saved.Goods
	// Until freeAt only those with these names may take it. The first dealt the most damage.
	owners          []string
	freeAt, expires clock.Time
}

type totals struct {
	heaps   int
	clearAt clock.Time // when the last of them expires
}

// New adds loot to a zone.
func New(z *rules.Zone, items *items.Rules, credit *credit.Rules) *Rules {
	r := &Rules{z: z, items: items, heaps: entity.NewComponent[heap](z.Entities)}
	r.expiry = entity.NewTimer(z.Entities, func(e *entity.Entity) {
		z.Book(r.heaps.Of(e).Goods, z.Ground(), zone.Nowhere, "expire")
		r.remove(e)
	})
	command.Handle(z.Commands, r.drop, command.WhileAlive|command.MovesValue)
	command.Handle(z.Commands, r.pickUp, command.WhileAlive|command.MovesValue)
	credit.Earned.Subscribe(r.roll)
	z.On.Reloaded.Subscribe(r.reload)
	return r
}

// ClearAt returns when the last heap expires, or never if there is none.
func (r *Rules) ClearAt() clock.Time {
	if r.totals.heaps == 0 {
		return clock.Never
	}
	return r.totals.clearAt
}

func (r *Rules) newHeap(goods saved.Goods) heap {
	return heap{Goods: goods, expires: r.z.Now.Add(r.z.World.Economy.LootExpires)}
}

func (r *Rules) put(h heap, at geom.Point) {
	m, name := &proto.Loot{Goods: items.GoodsMessage(h.Goods), ReservedUntil: uint64(h.freeAt)}, h.Item
	if len(h.owners) > 0 {
		m.ReservedFor, m.SharedWith = h.owners[0], h.owners[1:]
	}
	if item := r.z.World.Item(h.Item); item != nil {
		name = item.Name
	}
	e := r.z.Add(&entity.Entity{Name: name, Kind: proto.Kind_LOOT, Loot: m}, at)
	*r.heaps.Of(e) = h
	r.expiry.Set(e, h.expires)
	undo.Save(r.z.Undo, &r.totals)
	r.totals = totals{r.totals.heaps + 1, max(r.totals.clearAt, h.expires)}
}

func (r *Rules) remove(e *entity.Entity) {
	r.z.Remove(e)
	undo.Save(r.z.Undo, &r.totals)
	r.totals.heaps--
}

// roll rolls the loot table of a mob that characters have killed.
func (r *Rules) roll(earned credit.Earnings) {
	z := r.z
	for _, d := range earned.Mob.Mob.Loot {
		if z.Settings.Frozen || r.totals.heaps == maxHeaps || z.Random.Float64() >= d.Chance {
			continue
		}
		h := r.newHeap(saved.Goods{Item: d.Item, Count: int64(d.Count + z.Random.IntN(max(d.Max-d.Count, 0)+1))})
		h.owners, h.freeAt = earned.Owners, z.Now.Add(z.World.Economy.LootReserved)
		r.put(h, earned.Mob.Position)
		z.Book(h.Goods, zone.Nowhere, z.Ground(), "loot")
	}
}

func (r *Rules) drop(by command.Request, c *proto.Command_Drop) zone.Refusal {
	if r.totals.heaps == maxHeaps {
		return zone.Refuse(proto.Reason_FULL)
	}
	goods := items.GoodsOf(c.Drop)
	refused := r.items.Take(by.Actor, goods, r.z.Ground(), "drop")
	if refused == zone.Accepted {
		r.put(r.newHeap(goods), by.Actor.Position)
	}
	return refused
}

func (r *Rules) pickUp(by command.Request, c *proto.Command_PickUp) zone.Refusal {
	z, e := r.z, r.z.Seen(by.Actor, entity.ID(c.PickUp))
	if e == nil || e.Loot == nil {
		return zone.Refuse(proto.Reason_TARGET_GONE)
	}
	h := r.heaps.Of(e)
	switch {
	case z.Now < h.freeAt && !slices.Contains(h.owners, by.Actor.Name):
		return z.RefuseUntil(proto.Reason_RESERVED, h.freeAt)
	case !z.Within(reach, by.Actor, e):
		return zone.Refuse(proto.Reason_OUT_OF_RANGE)
	}
	refused := r.items.Give(by.Actor, h.Goods, z.Ground(), "pick_up")
	if refused == zone.Accepted {
		r.remove(e)
	}
	return refused
}

func (r *Rules) all() (found []*entity.Entity) {
	for e := range r.z.Entities.All {
		if e.Loot != nil && !e.Gone {
			found = append(found, e)
		}
	}
	return found
}

// rename gives a heap the name that its item has now, and reports whether that is another.
func (r *Rules) rename(h *heap, edition int) bool {
	to := r.z.World.CurrentName(content.ItemThing, h.Item, edition)
	if to == h.Item {
		return false
	}
	r.items.BookRename(saved.RenamedGoods{Goods: h.Goods, To: to}, r.z.Ground())
	h.Item = to
	return true
}

// reload puts renamed loot down anew, because clients are told only once what a heap is.
func (r *Rules) reload(from *content.World) {
	for _, e := range r.all() {
		if h := r.heaps.Of(e); r.rename(h, from.Edition()) {
			r.remove(e)
			r.put(*h, e.Position)
		}
	}
}
