package bot

import (
	"maps"
	"slices"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

const (
	// tradeRange is a little less than the server allows for a trade.
	tradeRange = 7 * proto.UnitsPerCell
	// maxStacks is how many stacks a trader makes with test commands.
	maxStacks = 6
)

// trader is the behaviour of the scenario Market. Now and then it drops what it has
// offered, or changes shard in the middle of a trade, as a cheat would.
type trader struct {
	ignoresEvents
	answered *proto.Trade // the invitation that it has answered
	customer string       // its latest partner
	errands  errands
}

func (t *trader) think(b *Bot) time.Duration {
	switch trade := b.session.View.Trade; {
	case b.session.View.Bag == nil || b.session.Unanswered() > 0:
	case trade.GetStage() == proto.Trade_OPEN && b.random.IntN(8) > 0:
		if partner := b.session.View.Entity(trade.Partner); partner != nil {
			t.customer = partner.Name
		}
		negotiate(b, trade)
	case trade != nil && trade != t.answered && trade.Stage == proto.Trade_INVITED:
		t.answered = trade
		b.do(client.Trade(trade.Partner))
	case t.customer != "" && b.session.Account.GetTestCommands() && b.random.IntN(16) == 0:
		b.startTrip(client.TeleportTo(t.customer))
	default:
		if !t.errands.run(b, t.customer) {
			actAtRandom(b)
		}
	}
	return b.random.between(thinkPause/2, 3*thinkPause/2)
}

func negotiate(b *Bot, trade *proto.Trade) {
	switch goods := b.random.goodsFrom(b.session.View.Bag); {
	case b.random.IntN(20) == 0:
		b.do(client.Trade(0))
	case len(trade.Mine) == 0 && goods.Count > 0:
		b.do(client.Offer(goods))
	case !trade.IConfirmed:
		b.do(client.Confirm(trade.Version))
	}
}

// actAtRandom does one thing at random.
func actAtRandom(b *Bot) {
	view, cheats := b.session.View, b.session.Account.GetTestCommands()
	switch roll := b.random.IntN(12); {
	case roll == 0:
		b.changeShard()
	case roll == 1 && cheats && view.Bag.Gold < 20:
		b.do(client.Conjure(gold, 100))
	case roll <= 2 && cheats && len(view.Bag.Stacks) < maxStacks:
		b.do(client.Conjure("", 1+b.random.Int64N(2)))
	case roll <= 2:
		b.useBag()
	case roll <= 4:
		goods := b.random.goodsFrom(b.session.View.Bag)
		b.do(client.Drop(goods.Item, goods.Count))
	case roll == 5 && len(view.Containers) > 0:
		useContainer(b)
	case roll == 6 && len(view.Recipes) > 0:
		b.do(client.Craft(view.Recipes[b.random.IntN(len(view.Recipes))].Kind, 1))
	case roll <= 8:
		fits := func(e *client.Entity) bool { return e.Loot != nil && b.sight().hasRoomFor(e.Loot) }
		if heap := b.sight().nearest(fits); heap != nil {
			b.fetch(heap)
		}
	default:
		askToTrade(b)
	}
}

// useContainer moves something into a container that is open, or out of it.
func useContainer(b *Bot) {
	view := b.session.View
	kinds := slices.Sorted(maps.Keys(view.Containers))
	c := view.Containers[kinds[b.random.IntN(len(kinds))]]
	if b.random.IntN(2) == 0 {
		b.do(client.Deposit(c.Kind, b.random.goodsFrom(view.Bag)))
	} else {
		b.do(client.Withdraw(c.Kind, b.random.goodsFrom(&proto.Bag{Gold: c.Gold, Stacks: c.Stacks})))
	}
}

// askToTrade asks the nearest bot to trade, or goes to where the others will be.
func askToTrade(b *Bot) {
	view := b.session.View
	other := b.sight().nearest(func(e *client.Entity) bool {
		return e.Kind == proto.Kind_BOT && e.ID != view.Self && e.State <= proto.State_FIGHTING
	})
	if other != nil && b.sight().reaches(other, tradeRange) {
		b.do(client.Trade(other.ID))
	} else if to, ok := b.random.cellNear(view.Area.Grid, cellOf(b.home()), 3); ok {
		b.do(client.Walk(to))
	}
}
