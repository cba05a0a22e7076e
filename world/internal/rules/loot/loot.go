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
	m.Instance = r.items.InstanceMessage(h.Goods)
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
		goods := saved.Goods{Item: d.Item, Count: int64(d.Count + z.Random.IntN(max(d.Max-d.Count, 0)+1))}
		made, _ := r.items.Make(goods)
		r.scatter(made[:min(len(made), maxHeaps-r.totals.heaps)], earned.Mob.Position, earned.Owners, "loot")
	}
}

// Make puts new goods on the ground, kept for a while for those with some names: all of them, or none.
func (r *Rules) Make(goods saved.Goods, at geom.Point, owners []string, cause string) zone.Refusal {
	made, ok := r.items.Make(goods)
	switch {
	case r.z.Settings.Frozen:
		return zone.Refuse(proto.Reason_SAVES_BEHIND)
	case !ok || r.totals.heaps+len(made) > maxHeaps:
		return zone.Refuse(proto.Reason_FULL)
	}
	r.scatter(made, at, owners, cause)
	return zone.Accepted
}

func (r *Rules) scatter(made []saved.Goods, at geom.Point, owners []string, cause string) {
	for _, goods := range made {
		h := r.newHeap(goods)
		if len(owners) > 0 {
			h.owners, h.freeAt = owners, r.z.Now.Add(r.z.World.Economy.LootReserved)
		}
		r.put(h, at)
	}
	r.items.Book(made, zone.Nowhere, r.z.Ground(), cause)
}

// drop makes a heap of the plain items, and one of each instance.
func (r *Rules) drop(by command.Request, c *proto.Command_Drop) zone.Refusal {
	e := by.Actor
	bag, taken, reason := e.Player.Bag.TakeUnbound(r.z.World, items.GoodsIn(e.Player.Bag, c.Drop))
	switch {
	case reason != proto.Reason_NONE:
		return zone.Refuse(reason)
	case r.totals.heaps+len(taken) > maxHeaps:
		return zone.Refuse(proto.Reason_FULL)
	}
	r.items.SetBag(e, bag)
	r.items.Book(taken, zone.BagOf(e), r.z.Ground(), "drop")
	for _, goods := range taken {
		r.put(r.newHeap(goods), e.Position)
	}
	return zone.Accepted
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

// Heaps returns what is in each.
func (r *Rules) Heaps() (all []saved.Goods) {
	for _, e := range r.all() {
		all = append(all, r.heaps.Of(e).Goods)
	}
	return all
}

// rename gives a heap the names that its item and its stats have now, and reports whether it has changed.
func (r *Rules) rename(h *heap, edition int) bool {
	was := h.Goods
	h.Goods = was.Follow(r.z.World, edition)
	if h.Item != was.Item {
		r.items.BookRename(saved.RenamedGoods{Goods: was, To: h.Item}, r.z.Ground())
	}
	return h.Goods != was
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
