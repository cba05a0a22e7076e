package botscript

import (
	"slices"
	"strings"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/luatask"
)

// tradeRange is a little less than the server allows for a trade.
const tradeRange = 7 * proto.UnitsPerCell

// moveGoods does a command that changes how many the bot has of an item. If the link is lost before the answer, the
// bag shows whether the command was obeyed.
func (c *call) moveGoods(item string, command *proto.Command) reason {
	before := c.owned(item)
	why := c.do(command)
	if why == linkLost && c.owned(item) != before {
		return done
	}
	return repeatable(why)
}

// isInstance reports whether what a script has named is the id of an instance, and not the kind of an item.
func (c *call) isInstance(item string) bool { return c.view().Instances[item] != nil }

// goods returns so many of an item, or one instance.
func (c *call) goods(item string, count int64) *proto.Goods {
	if c.isInstance(item) {
		return client.Instance(item)
	}
	return client.Goods(item, count)
}

// holds reports whether a slot has a kind of item, or an instance.
func holds(s *proto.Stack, item string) bool {
	return strings.EqualFold(s.Item, item) || s.Instance == item
}

func use(c *call) (any, reason) {
	item := c.args.item(1)
	return true, c.persist(func() reason {
		before, command := c.owned(item), client.Use(item)
		if c.isInstance(item) {
			command = client.UseInstance(item)
		}
		why := c.do(command)
		if why == linkLost && c.owned(item) < before { // otherwise it cannot tell, as an item may be kept when used
			return done
		}
		return why
	})
}

func drop(goods *proto.Goods) *proto.Command {
	return &proto.Command{Action: &proto.Command_Drop{Drop: goods}}
}

// discardWith returns the action that drops or destroys.
func discardWith(command func(*proto.Goods) *proto.Command) func(*call) (any, reason) {
	return func(c *call) (any, reason) {
		item, count := c.args.item(1), c.args.wholeOr(2, 1, 1)
		return true, c.persist(func() reason { return c.moveGoods(item, command(c.goods(item, count))) })
	}
}

func equip(c *call) (any, reason) {
	item := c.args.item(1)
	if c.isInstance(item) {
		return true, c.wear(item, client.EquipInstance(item), true)
	}
	return true, c.wear(item, client.Equip(item), true)
}

func unequip(c *call) (any, reason) {
	item := c.args.item(1)
	if c.isInstance(item) {
		item = c.view().Instances[item].Item
	}
	return true, c.wear(item, client.Unequip(item), false)
}

// wear does a command that puts an item on or takes it off.
func (c *call) wear(item string, command *proto.Command, wanted bool) reason {
	isWorn := func(s *proto.Stack) bool { return s.Worn && holds(s, item) }
	return c.persist(func() reason {
		why := c.do(command)
		if why == linkLost && slices.ContainsFunc(c.view().Bag.GetStacks(), isWorn) == wanted {
			return done
		}
		return repeatable(why)
	})
}

// mayTake reports whether an entity is loot that is not kept for another.
func (c *call) mayTake(e *client.Entity) bool {
	if e.Loot == nil {
		return false
	}
	view := c.view()
	name, expired := view.Me().Name, world.Time(e.Loot.ReservedUntil) <= view.Time(c.controls.Now())
	return expired || e.Loot.ReservedFor == name || slices.Contains(e.Loot.SharedWith, name)
}

func pickUp(c *call) (any, reason) {
	t := c.targetOr(1, c.mayTake)
	// The view that shows what a kill has dropped may still be on its way.
	enough := c.clock.played + 2*pollPause
	c.until(func() bool { return t.find() != nil || c.clock.played >= enough })
	var goods *proto.Goods
	why := c.persist(func() reason {
		heap, why := t.reach(nearRange)
		if why != done {
			return why
		}
		goods = heap.Loot.GetGoods()
		why = retryOn(c.moveGoods(goods.GetItem(), client.PickUp(heap.ID)), proto.Reason_OUT_OF_RANGE)
		return retryOn(why, proto.Reason_TARGET_GONE) // another was quicker, or the view still shows an old heap
	})
	return luatask.Table{"item", goods.GetItem(), "count", int(goods.GetCount())}, why
}

func isCharacter(e *client.Entity) bool {
	return e.Kind == proto.Kind_PLAYER || e.Kind == proto.Kind_BOT
}

// deal is a bot's side of one trade.
type deal struct {
	*call
	partner *target // nil for whoever asks
	give    []*proto.Goods
	got     []*proto.Goods // what the partner offered when the bot confirmed
}

func trade(c *call) (any, reason) {
	d := deal{call: c, give: c.args.goods(2)}
	if c.args.Has(1) {
		d.partner = new(c.target(1, isCharacter))
	}
	c.setTimeout(3, actionTimeout)
	why := c.persist(func() reason {
		if why := d.open(); why != done {
			return why
		}
		return d.settle()
	})
	got := luatask.Table{}
	if why != done && why != linkLost {
		c.do(client.Trade(0))
	}
	for _, goods := range d.got {
		got = append(got, goods.Item, float64(goods.Count))
	}
	return got, why
}

func (d *deal) isOpen() bool { return d.view().Trade.GetStage() == proto.Trade_OPEN }

// open asks the partner to trade, or agrees to an invitation, and waits until the trade is open.
func (d *deal) open() reason {
	t := d.partner
	if t == nil {
		if !d.until(func() bool { return d.view().Trade != nil }) {
			return timedOut
		}
		t = &target{call: d.call, id: d.view().Trade.Partner, arrival: d.inbox.arrivals, fixed: true}
	}
	if d.isOpen() {
		return done
	}
	other, why := t.reach(tradeRange)
	if why != done {
		return why
	}
	arrivals := d.inbox.arrivals
	why = repeatable(d.do(client.Trade(other.ID)))
	if why != done {
		return retryOn(why, proto.Reason_OUT_OF_RANGE, proto.Reason_TRADING)
	}
	// The partner's handoff, or any change to the bot's bag, voids an invitation without a word. So it asks again.
	again := d.clock.played + 4*pollPause
	d.until(func() bool { return d.isOpen() || d.inbox.arrivals != arrivals || d.clock.played >= again })
	if !d.isOpen() {
		return cutShort
	}
	return done
}

// settle makes the bot's offer, and confirms until the trade is over.
func (d *deal) settle() reason {
	in, links, arrivals := &d.inbox, d.inbox.links, d.inbox.arrivals
	in.endedTrade, d.got = nil, nil
	// An empty offer is made too, as it voids a confirmation of the partner's that came before the bot's offer.
	why, confirmed := d.do(client.Offer(d.give...)), false
	if why == done {
		d.pause(pollPause) // for the partner's offer
	}
	for why == done && d.isOpen() {
		if t := d.view().Trade; !t.IConfirmed {
			d.got, confirmed = t.Theirs, true
			why = d.do(client.Confirm(t.Version))
		} else if !d.until(func() bool { return !d.isOpen() || !d.view().Trade.IConfirmed }) {
			why = timedOut
		}
		if why == refusal(proto.Reason_OFFER_CHANGED) && !d.expired() {
			why = done
		}
	}
	switch {
	case in.endedTrade.GetStage() == proto.Trade_DONE:
		return done
	case in.links != links && confirmed:
		return linkLost
	case in.arrivals != arrivals:
		return cutShort
	case why == done || why == refusal(proto.Reason_NOT_TRADING):
		return calledOff
	}
	return why
}
