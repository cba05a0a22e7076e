// Package holdings moves goods between bags and the parcels that mail and the market pass on. A parcel is saved in the
// same commit as the bag that it has come from, and ends in the same commit as the bag that it has gone to. In between,
// the rounds of shared state decide whose it is.
package holdings

import (
	"fmt"
	"sort"
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/items"
	"github.com/tickhold/tickhold/world/internal/rules/realm"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// A character may make a request every requestGap, and save up requestBurst requests.
const requestGap, requestBurst clock.Time = 200, 20

// Rules is the parcels that pass through one zone. No handler can reach it, so it needs no undo log.
type Rules struct {
	z     *rules.Zone
	items *items.Rules
	realm *realm.Rules
	// restedAt is when a character has its whole allowance of requests again.
	restedAt *entity.Component[clock.Time]
	made     uint64
}

// New adds holdings to a zone.
func New(z *rules.Zone, items *items.Rules, shared *realm.Rules) *Rules {
	r := &Rules{z: z, items: items, realm: shared, restedAt: entity.NewComponent[clock.Time](z.Entities)}
	realm.Handle(shared, r.receive)
	realm.Handle(shared, r.discard)
	return r
}

// Submit makes an operation on e's behalf.
func (r *Rules) Submit(e *entity.Entity, m realmio.Message) zone.Refusal {
	return r.realm.Submit(realmio.Operation{Payload: realmio.Pack(m), For: realmio.Address{Character: e.Player.ID}})
}

// Withdrawal is goods that could leave a bag.
type Withdrawal struct {
	// Goods has each instance by itself.
	Goods []saved.Goods
	after saved.Bag
}

// Prepare checks that goods of e's may pass to another character, and that an operation can be made.
// It changes nothing.
func (r *Rules) Prepare(e *entity.Entity, named ...*proto.Goods) (Withdrawal, zone.Refusal) {
	var wanted []saved.Goods
	for _, m := range named {
		wanted = append(wanted, items.GoodsIn(e.Player.Bag, m))
	}
	after, taken, reason := e.Player.Bag.TakeUnbound(r.z.World, wanted...)
	if reason != proto.Reason_NONE {
		return Withdrawal{}, zone.Refuse(reason)
	}
	return Withdrawal{taken, after}, r.realm.CheckRoom()
}

// Hold carries out a withdrawal that has just been prepared. The caller must submit an operation with the parcel.
func (r *Rules) Hold(e *entity.Entity, w Withdrawal, cause string) realmio.Parcel {
	if len(w.Goods) == 0 {
		return realmio.Parcel{}
	}
	parcel := r.newHolding(e.Player.ID, w.Goods)
	r.items.SetBag(e, w.after)
	r.items.Book(w.Goods, zone.BagOf(e), accountOf(parcel), cause)
	return parcel
}

// Promise returns a parcel of goods that do not exist yet.
func Promise(w *content.World, all ...saved.Goods) realmio.Parcel {
	parcel := realmio.Parcel{Edition: w.Edition()}
	for _, g := range all {
		parcel.Goods = append(parcel.Goods, saved.Stack{Item: g.Item, Count: g.Count, Instance: g.Instance})
	}
	return parcel
}

func (r *Rules) newHolding(source saved.CharacterID, all []saved.Goods) realmio.Parcel {
	r.made++
	parcel := Promise(r.z.World, all...)
	parcel.Holding, parcel.Source = string(saved.NewInstanceID(r.z.ShardID, r.made)), source
	r.z.Out.Outbox.Held = append(r.z.Out.Outbox.Held, parcel)
	return parcel
}

// accountOf returns where the ledger has a parcel's goods.
func accountOf(p realmio.Parcel) zoneio.Holder {
	if p.Holding == "" {
		return zone.Nowhere
	}
	return zoneio.Holder{Kind: zoneio.InHolding, ID: int64(p.Source)}
}

// Contents returns a parcel's goods, by the names that they have now.
func (r *Rules) Contents(p realmio.Parcel) (all []saved.Goods) {
	for _, s := range p.Goods {
		all = append(all, s.Goods().Follow(r.z.World, p.Edition))
	}
	return all
}

// Show returns goods as e's client is told them, and has their kinds and instances described to it.
func (r *Rules) Show(e *entity.Entity, all []saved.Goods) (messages []*proto.Goods) {
	r.items.Describe(e, all...)
	for _, goods := range all {
		messages = append(messages, items.GoodsMessage(goods))
	}
	return messages
}

// open ends a parcel, and returns its goods. They are still in its account of the ledger, by their present names.
func (r *Rules) open(p realmio.Parcel) []saved.Goods {
	all := r.Contents(p)
	if p.Holding == "" {
		return all
	}
	r.z.Out.Outbox.Emptied = append(r.z.Out.Outbox.Emptied, p.Holding)
	for i, s := range p.Goods {
		if all[i].Item != s.Item {
			r.items.BookRename(saved.RenamedGoods{Goods: s.Goods(), To: all[i].Item}, accountOf(p))
		}
	}
	return all
}

func (r *Rules) discard(_ *entity.Entity, d realmio.Discard) (done bool) {
	if r.z.Settings.Frozen {
		return false
	}
	r.items.Book(r.open(d.Parcel), accountOf(d.Parcel), zone.Nowhere, "delete")
	return true
}

// receive puts in e's bag as much as fits, and the rest in its mailbox.
func (r *Rules) receive(e *entity.Entity, h realmio.Handover) (done bool) {
	if !h.Parcel.Empty() && r.realm.CheckRoom() != zone.Accepted {
		return false
	}
	if h.Deed == proto.Receipt_KEEP && !h.Parcel.Empty() { // The mailbox has failed to take it, so it waits for room.
		if _, reason := e.Player.Bag.With(r.z.World, r.Contents(h.Parcel)...); reason != proto.Reason_NONE {
			return false
		}
	}
	all, from := r.open(h.Parcel), accountOf(h.Parcel)
	if h.Fee > 0 {
		r.z.Book(saved.Goods{Item: content.Gold, Count: h.Fee}, from, zone.Nowhere, "fee")
		all[0].Count -= h.Fee
	}
	var got, rest []saved.Goods
	for _, goods := range all {
		part := goods
		part.Count = r.roomFor(e, goods)
		if part.Count > 0 {
			got = append(got, r.give(e, part, from, causeOf(h.Deed))...)
		}
		if goods.Count -= part.Count; goods.Count > 0 {
			rest = append(rest, goods)
		}
	}
	if len(rest) > 0 {
		r.keep(e, h, rest)
	}
	r.announce(e, h, got)
	return true
}

// roomFor returns how many of some goods fit in e's bag.
func (r *Rules) roomFor(e *entity.Entity, goods saved.Goods) int64 {
	return int64(sort.Search(int(goods.Count), func(less int) bool {
		_, reason := e.Player.Bag.With(r.z.World, saved.Goods{
			Item: goods.Item, Count: int64(less) + 1, Instance: goods.Instance,
		})
		return reason != proto.Reason_NONE
	}))
}

// give puts goods that fit in e's bag, and returns what they are there.
func (r *Rules) give(e *entity.Entity, goods saved.Goods, from zoneio.Holder, cause string) []saved.Goods {
	all := []saved.Goods{goods}
	if from == zone.Nowhere {
		all, _ = r.items.Make(goods)
	}
	for _, one := range all {
		r.items.Give(e, one, from, cause)
	}
	return all
}

func (r *Rules) keep(e *entity.Entity, h realmio.Handover, rest []saved.Goods) {
	op := realmio.KeepParcel{Parcel: Promise(r.z.World, rest...)}
	if h.Parcel.Holding != "" {
		op.Parcel = r.newHolding(h.Parcel.Source, rest)
	}
	if h.Deed == proto.Receipt_TAKE {
		op.Letter = h.ID
	}
	r.Submit(e, op)
}

// causeOf returns that of a deed's entries in the ledger.
func causeOf(deed proto.Receipt_Deed) string {
	switch deed {
	case proto.Receipt_LIST, proto.Receipt_BUY, proto.Receipt_CANCEL, proto.Receipt_SALE:
		return "market"
	}
	return "mail"
}

func (r *Rules) announce(e *entity.Entity, h realmio.Handover, got []saved.Goods) {
	r.Tell(e, &proto.Receipt{Deed: h.Deed, Refusal: h.Refusal, Id: uint64(h.ID), Goods: r.Show(e, got)})
	switch {
	case h.Refusal != proto.Reason_NONE:
	case h.Deed == proto.Receipt_KEEP:
		r.z.Views.Notice(e, "What did not fit in your bag is in your mailbox.")
	case h.Deed == proto.Receipt_SALE && h.Fee > 0:
		r.z.Views.Notice(e, fmt.Sprintf("You have sold %s for %s, of which the market keeps %d.",
			r.words(h.Sold), r.words(h.Parcel), h.Fee))
	case h.Deed == proto.Receipt_SALE:
		r.z.Views.Notice(e, fmt.Sprintf("You have sold %s for %s.", r.words(h.Sold), r.words(h.Parcel)))
	}
}

// Tell sends e's client a receipt.
func (r *Rules) Tell(e *entity.Entity, receipt *proto.Receipt) {
	r.z.Views.TellIfRoom(e, &proto.Event{What: &proto.Event_Receipt{Receipt: receipt}})
}

// words returns such as "3 Healing Potion".
func (r *Rules) words(p realmio.Parcel) string {
	var all []string
	for _, goods := range r.Contents(p) {
		name := goods.Item
		if item := r.z.World.Item(name); item != nil {
			name = goods.Instance.Title(item)
		}
		all = append(all, fmt.Sprint(goods.Count, " ", name))
	}
	return strings.Join(all, ", ")
}
