// Package trade lets two characters exchange goods. Offering locks nothing: it is all checked when both have
// confirmed, and done in that one step.
package trade

import (
	"cmp"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/chat"
	"github.com/tickhold/tickhold/world/internal/rules/items"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// reach is how near, in cells, traders must be when they begin and when they finish.
const reach = 8

type trades struct {
	z     *rules.Zone
	items *items.Rules
	chat  *chat.Rules
	sides *entity.Component[side]
}

// side is one character's side of a trade.
type side struct {
	partner   entity.ID // whom it has asked, or trades with
	open      bool
	version   uint32
	offer     []saved.Goods
	confirmed bool
}

// Register adds trading to a zone.
func Register(z *rules.Zone, items *items.Rules, chat *chat.Rules) {
	t := &trades{z, items, chat, entity.NewComponent[side](z.Entities)}
	command.Handle(z.Commands, t.propose, command.WhileAlive)
	command.Handle(z.Commands, t.offer, command.WhileAlive)
	command.Handle(z.Commands, t.confirm, command.WhileAlive|command.MovesValue)
	z.On.Interrupted.Subscribe(t.cancel)
	z.On.LifeChanged.Subscribe(t.cancel)
	items.BagEdited.Subscribe(t.cancel)
}

// propose asks another character to trade, or agrees to its asking. With no other it cancels a trade.
func (t *trades) propose(by command.Request, c *proto.Command_Trade) zone.Refusal {
	e, other := by.Actor, t.z.Seen(by.Actor, entity.ID(c.Trade))
	switch {
	case c.Trade == 0:
		t.cancel(e)
		return zone.Accepted
	case other == nil || other == e || other.Player == nil || !other.Alive():
		return zone.Refuse(proto.Reason_TARGET_GONE)
	case t.chat.Ignores(other.Body, e):
		return zone.Refuse(proto.Reason_IGNORING)
	case t.sides.Of(e).open || t.sides.Of(other).open:
		return zone.Refuse(proto.Reason_TRADING)
	case !t.z.Within(reach, e, other):
		return zone.Refuse(proto.Reason_OUT_OF_RANGE)
	}
	mine, theirs := t.sides.Of(e), t.sides.Of(other)
	askedBefore := mine.partner == other.ID
	mine.partner = other.ID
	if theirs.partner == e.ID {
		// A confirmation that was meant for an earlier trade must not fit this one.
		version := max(mine.version, theirs.version) + 1
		mine.open, mine.version, theirs.open, theirs.version = true, version, true, version
		t.show(e, other, proto.Trade_OPEN)
	} else if !askedBefore {
		t.tell(other, &proto.Trade{Stage: proto.Trade_INVITED, Partner: uint64(e.ID)})
	}
	return zone.Accepted
}

// partner returns whom e has an open trade with, or nil.
func (t *trades) partner(e *entity.Entity) *entity.Entity {
	if s := t.sides.Of(e); s.open {
		return t.z.Entities.Get(s.partner)
	}
	return nil
}

func (t *trades) offer(by command.Request, c *proto.Command_Offer) zone.Refusal {
	e, other := by.Actor, t.partner(by.Actor)
	switch {
	case other == nil:
		return zone.Refuse(proto.Reason_NOT_TRADING)
	case len(c.Offer.Goods) > zoneio.MaxOffer:
		return zone.Refuse(proto.Reason_INVALID)
	}
	var offer []saved.Goods
	for _, goods := range c.Offer.Goods {
		offer = append(offer, items.GoodsOf(goods))
	}
	if _, reason := e.Player.Bag.Without(offer...); reason != proto.Reason_NONE {
		return zone.Refuse(reason)
	}
	t.sides.Of(e).offer = offer
	t.unconfirm(e, other)
	return zone.Accepted
}

func (t *trades) unconfirm(a, b *entity.Entity) {
	for _, s := range []*side{t.sides.Of(a), t.sides.Of(b)} {
		s.version, s.confirmed = s.version+1, false
	}
	t.show(a, b, proto.Trade_OPEN)
}

// confirm agrees to the offers of one version. The second to do so completes the trade.
func (t *trades) confirm(by command.Request, c *proto.Command_Confirm) zone.Refusal {
	e, other := by.Actor, t.partner(by.Actor)
	switch {
	case other == nil:
		return zone.Refuse(proto.Reason_NOT_TRADING)
	case c.Confirm != t.sides.Of(e).version:
		return zone.Refuse(proto.Reason_OFFER_CHANGED)
	case !t.sides.Of(other).confirmed:
		t.sides.Of(e).confirmed = true
		t.show(e, other, proto.Trade_OPEN)
		return zone.Accepted
	}
	reason := t.exchange(e, other)
	if reason == proto.Reason_NONE {
		t.end(e, proto.Trade_DONE)
	} else {
		t.z.Views.Fail(other, 0, reason)
		t.unconfirm(e, other)
	}
	return zone.Refuse(reason)
}

// exchange changes both bags, or neither.
func (t *trades) exchange(a, b *entity.Entity) proto.Reason {
	if !t.z.Within(reach, a, b) {
		return proto.Reason_OUT_OF_RANGE
	}
	aOffer, bOffer := t.sides.Of(a).offer, t.sides.Of(b).offer
	aBag, aReason := a.Player.Bag.Exchanged(t.z.World, aOffer, bOffer)
	bBag, bReason := b.Player.Bag.Exchanged(t.z.World, bOffer, aOffer)
	if reason := cmp.Or(aReason, bReason); reason != proto.Reason_NONE {
		return reason
	}
	t.items.SetBag(a, aBag)
	t.items.SetBag(b, bBag)
	for _, pair := range [][2]*entity.Entity{{a, b}, {b, a}} {
		for _, goods := range t.sides.Of(pair[0]).offer {
			t.z.Book(goods, zone.BagOf(pair[0]), zone.BagOf(pair[1]), "trade")
		}
	}
	return proto.Reason_NONE
}

// cancel ends e's trade or its asking, if it has either.
func (t *trades) cancel(e *entity.Entity) {
	if t.sides.Find(e.Body) != nil {
		t.end(e, proto.Trade_CALLED_OFF)
	}
}

func (t *trades) end(e *entity.Entity, how proto.Trade_Stage) {
	reset := func(s *side) { *s = side{version: s.version} }
	if other := t.partner(e); other != nil {
		t.show(e, other, how)
		reset(t.sides.Of(other))
	}
	reset(t.sides.Of(e))
}

func (t *trades) show(a, b *entity.Entity, stage proto.Trade_Stage) {
	list := func(s *side) (all []*proto.Goods) {
		for _, goods := range s.offer {
			all = append(all, items.GoodsMessage(goods))
		}
		return all
	}
	for _, pair := range [][2]*entity.Entity{{a, b}, {b, a}} {
		mine, theirs := t.sides.Of(pair[0]), t.sides.Of(pair[1])
		t.tell(pair[0], &proto.Trade{
			Stage: stage, Partner: uint64(pair[1].ID), Version: mine.version,
			Mine: list(mine), Theirs: list(theirs), IConfirmed: mine.confirmed, TheyConfirmed: theirs.confirmed,
		})
	}
}

func (t *trades) tell(e *entity.Entity, m *proto.Trade) {
	t.z.Views.Tell(e, &proto.Event{What: &proto.Event_Trade{Trade: m}})
}
