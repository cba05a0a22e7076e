package world

import (
	"cmp"

	"github.com/tickhold/tickhold/proto"
)

const (
	// tradeReach is how near, in cells, traders must be when they begin and when they finish.
	tradeReach = 8
	// MaxOffer is how many kinds of goods one side of a trade may offer.
	MaxOffer = 16
)

// trade is one character's side of a trade. Offering locks nothing: it is all
// checked when both have confirmed, and done in that one step.
type trade struct {
	partner   EntityID // whom it has asked, or trades with
	open      bool
	version   uint32
	offer     []Goods
	confirmed bool
}

// propose asks another character to trade, or agrees to its asking. With no
// other it calls a trade off.
func (z *Zone) propose(e *entity, id EntityID) refusal {
	other := z.entities.get(id)
	switch {
	case id == 0:
		z.endTrade(e, proto.Trade_CALLED_OFF)
		return accepted
	case other == nil || other == e || other.player == nil || !other.alive() || !z.sees(e, other):
		return refuse(proto.Reason_TARGET_GONE)
	case other.ignores(e):
		return refuse(proto.Reason_IGNORING)
	case e.player.trade.open || other.player.trade.open:
		return refuse(proto.Reason_TRADING)
	case !z.within(tradeReach, e, other):
		return refuse(proto.Reason_OUT_OF_RANGE)
	}
	mine, theirs := &e.player.trade, &other.player.trade
	asked := mine.partner == id
	if mine.partner = id; theirs.partner == e.id {
		// A confirmation that was meant for an earlier trade must not fit this one.
		version := max(mine.version, theirs.version) + 1
		mine.open, mine.version, theirs.open, theirs.version = true, version, true, version
		z.showTrade(e, other, proto.Trade_OPEN)
	} else if !asked {
		z.tell(other, &proto.Event{What: &proto.Event_Trade{Trade: &proto.Trade{Stage: proto.Trade_INVITED, Partner: uint64(e.id)}}})
	}
	return accepted
}

// partner returns whom e has an open trade with, or nil.
func (z *Zone) partner(e *entity) *entity {
	if !e.player.trade.open {
		return nil
	}
	return z.entities.get(e.player.trade.partner)
}

func (z *Zone) offer(e *entity, goods []Goods) refusal {
	other := z.partner(e)
	switch _, reason := e.player.Bag.Without(goods...); {
	case other == nil:
		return refuse(proto.Reason_NOT_TRADING)
	case len(goods) > MaxOffer:
		return refuse(proto.Reason_INVALID)
	case reason != proto.Reason_NONE:
		return refuse(reason)
	}
	e.player.trade.offer = goods
	z.unconfirm(e, other)
	return accepted
}

func (z *Zone) unconfirm(a, b *entity) {
	for _, side := range []*trade{&a.player.trade, &b.player.trade} {
		side.version, side.confirmed = side.version+1, false
	}
	z.showTrade(a, b, proto.Trade_OPEN)
}

// confirm agrees to the offers of one version. The second to do so commits the trade.
func (z *Zone) confirm(e *entity, version uint32) refusal {
	other := z.partner(e)
	switch {
	case other == nil:
		return refuse(proto.Reason_NOT_TRADING)
	case version != e.player.trade.version:
		return refuse(proto.Reason_OFFER_CHANGED)
	case !other.player.trade.confirmed:
		e.player.trade.confirmed = true
		z.showTrade(e, other, proto.Trade_OPEN)
		return accepted
	}
	reason := z.exchange(e, other)
	if reason == proto.Reason_NONE {
		z.endTrade(e, proto.Trade_DONE)
	} else {
		z.fail(other, 0, reason)
		z.unconfirm(e, other)
	}
	return refuse(reason)
}

// exchange changes both bags, or neither.
func (z *Zone) exchange(a, b *entity) proto.Reason {
	if !z.within(tradeReach, a, b) {
		return proto.Reason_OUT_OF_RANGE
	}
	after := func(e, other *entity) (Bag, proto.Reason) {
		bag, short := e.player.Bag.Without(e.player.trade.offer...)
		bag, full := bag.With(z.world, other.player.trade.offer...)
		return bag, cmp.Or(short, full)
	}
	aBag, aReason := after(a, b)
	bBag, bReason := after(b, a)
	if reason := cmp.Or(aReason, bReason); reason != proto.Reason_NONE {
		return reason
	}
	z.setBag(a, aBag)
	z.setBag(b, bBag)
	for _, pair := range [][2]*entity{{a, b}, {b, a}} {
		for _, goods := range pair[0].player.trade.offer {
			z.book(goods, pair[0].holder(), pair[1].holder(), "trade")
		}
	}
	return proto.Reason_NONE
}

// endTrade ends e's trade or its asking, if it has either.
func (z *Zone) endTrade(e *entity, how proto.Trade_Stage) {
	if other := z.partner(e); other != nil {
		z.showTrade(e, other, how)
		other.player.trade = trade{version: other.player.trade.version}
	}
	e.player.trade = trade{version: e.player.trade.version}
}

func (z *Zone) showTrade(a, b *entity, stage proto.Trade_Stage) {
	list := func(t *trade) (goods []*proto.Goods) {
		for _, g := range t.offer {
			goods = append(goods, noticeGoods(g))
		}
		return goods
	}
	for _, pair := range [][2]*entity{{a, b}, {b, a}} {
		mine, theirs := &pair[0].player.trade, &pair[1].player.trade
		z.tell(pair[0], &proto.Event{What: &proto.Event_Trade{Trade: &proto.Trade{
			Stage: stage, Partner: uint64(pair[1].id), Version: mine.version,
			Mine: list(mine), Theirs: list(theirs), IConfirmed: mine.confirmed, TheyConfirmed: theirs.confirmed,
		}}})
	}
}
