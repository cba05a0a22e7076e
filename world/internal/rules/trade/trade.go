// Package trade lets two characters exchange goods. Offering locks nothing: it is all checked when both have
// confirmed, and done in that one step.
package trade

import (
	"cmp"
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/chat"
	"github.com/tickhold/tickhold/world/internal/rules/items"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	// reach is how near, in cells, traders must be when they begin and when they finish.
	reach = 8
	// watchPeriod is how often a trade or a request is checked for whether the two still see each other.
	watchPeriod = 250 * time.Millisecond
)

type trades struct {
	z     *rules.Zone
	items *items.Rules
	chat  *chat.Rules
	sides *entity.Component[side]
	watch *entity.Timer
}

// side is one character's side of a trade.
type side struct {
	// One who has a partner has neither asked nor been asked. Both sides of a request know of it.
	partner, asks, askedBy entity.ID
	// askedAt is when it last asked, and shownAt when the other was last told of that.
	askedAt, shownAt clock.Time

	version   uint32
	offer     []saved.Goods
	confirmed bool
}

// Register adds trading to a zone.
func Register(z *rules.Zone, items *items.Rules, chat *chat.Rules) {
	t := &trades{z: z, items: items, chat: chat, sides: entity.NewComponent[side](z.Entities)}
	t.watch = entity.NewTimer(z.Entities, t.check)
	command.Handle(z.Commands, t.propose, command.WhileAlive)
	command.Handle(z.Commands, t.offer, command.WhileAlive)
	command.Handle(z.Commands, t.confirm, command.WhileAlive|command.MovesValue)
	z.On.Interrupted.Subscribe(t.cancel)
	z.On.LifeChanged.Subscribe(t.cancel)
	items.BagEdited.Subscribe(t.cancel)
}

func (t *trades) open(a, b *entity.Entity) {
	mine, theirs := t.sides.Of(a), t.sides.Of(b)
	mine.askedBy, theirs.asks = 0, 0
	t.endRequests(a)
	t.endRequests(b)
	// A confirmation that was meant for an earlier trade must not fit this one.
	version := max(mine.version, theirs.version) + 1
	mine.partner, mine.version, theirs.partner, theirs.version = b.ID, version, a.ID, version
	t.watch.Set(a, t.z.Now.Add(watchPeriod))
	t.show(a, b, proto.Trade_OPEN)
}

// check ends e's trade or its request if the other is out of sight, and a request that is too old.
func (t *trades) check(e *entity.Entity) {
	switch s := t.sides.Of(e); {
	case s.partner != 0 && t.z.Seen(e, s.partner) == nil:
		t.end(e, proto.Trade_CALLED_OFF)
	case s.asks != 0 && (t.z.Seen(e, s.asks) == nil || t.z.Now.Sub(s.askedAt) >= requestLasts):
		t.withdraw(e)
	case s.partner != 0 || s.asks != 0:
		t.watch.Set(e, t.z.Now.Add(watchPeriod))
	}
}

// partner returns whom e has an open trade with, or nil.
func (t *trades) partner(e *entity.Entity) *entity.Entity {
	return t.z.Entities.Get(t.sides.Of(e).partner)
}

func (t *trades) offer(by command.Request, c *proto.Command_Offer) zone.Refusal {
	e, other := by.Actor, t.partner(by.Actor)
	switch {
	case other == nil:
		return zone.Refuse(proto.Reason_NOT_TRADING)
	case len(c.Offer.Goods) > zoneio.MaxOffer:
		return zone.Refuse(proto.Reason_INVALID)
	}
	var named []saved.Goods
	for _, goods := range c.Offer.Goods {
		named = append(named, items.GoodsIn(e.Player.Bag, goods))
	}
	// The offer has the very instances that would go, so that the partner sees what it gets.
	_, offer, reason := e.Player.Bag.TakeUnbound(t.z.World, named...)
	switch {
	case reason != proto.Reason_NONE:
		return zone.Refuse(reason)
	case len(offer) > zoneio.MaxOffer:
		return zone.Refuse(proto.Reason_INVALID)
	}
	t.setOffer(e, offer)
	t.unconfirm(e, other)
	return zone.Accepted
}

func (t *trades) setOffer(e *entity.Entity, offer []saved.Goods) {
	t.sides.Of(e).offer = offer
	t.items.Describe(t.partner(e), offer...)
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
	aBag, aReason := t.pay(a)
	bBag, bReason := t.pay(b)
	aBag, aFull := aBag.With(t.z.World, t.sides.Of(b).offer...)
	bBag, bFull := bBag.With(t.z.World, t.sides.Of(a).offer...)
	if reason := cmp.Or(aReason, bReason, aFull, bFull); reason != proto.Reason_NONE {
		return reason
	}
	t.items.SetBag(a, aBag)
	t.items.SetBag(b, bBag)
	t.items.Book(t.sides.Of(a).offer, zone.BagOf(a), zone.BagOf(b), "trade")
	t.items.Book(t.sides.Of(b).offer, zone.BagOf(b), zone.BagOf(a), "trade")
	t.items.Identify(a)
	t.items.Identify(b)
	return proto.Reason_NONE
}

// pay returns e's bag without its offer. If that is no longer just what the partner was shown, as when an instance
// has worn, it brings the offer up to date and refuses.
func (t *trades) pay(e *entity.Entity) (saved.Bag, proto.Reason) {
	offer := t.sides.Of(e).offer
	bag, taken, reason := e.Player.Bag.TakeUnbound(t.z.World, offer...)
	if reason == proto.Reason_NONE && !slices.Equal(taken, offer) {
		t.setOffer(e, taken)
		reason = proto.Reason_OFFER_CHANGED
	}
	return bag, reason
}

// cancel ends e's trade, and any request that it has made or has been made.
func (t *trades) cancel(e *entity.Entity) {
	if t.sides.Find(e.Body) != nil {
		t.end(e, proto.Trade_CALLED_OFF)
		t.endRequests(e)
	}
}

func (t *trades) end(e *entity.Entity, how proto.Trade_Stage) {
	if other := t.partner(e); other != nil {
		t.show(e, other, how)
		for _, s := range []*side{t.sides.Of(e), t.sides.Of(other)} {
			*s = side{version: s.version}
		}
	}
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
