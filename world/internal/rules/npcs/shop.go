package npcs

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules/items"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
)

// maxDeal is the most of an item that is bought or sold at once. No price overflows by it.
const maxDeal = 1_000_000

func (n *Rules) buy(by command.Request, c *proto.Command_Buy) zone.Refusal {
	return n.shop(by.Actor, items.GoodsOf(c.Buy), true)
}

func (n *Rules) sell(by command.Request, c *proto.Command_Sell) zone.Refusal {
	return n.shop(by.Actor, items.GoodsIn(by.Actor.Player.Bag, c.Sell), false)
}

// shop buys goods from the NPC that e talks with, or sells them to it.
func (n *Rules) shop(e *entity.Entity, goods saved.Goods, buying bool) zone.Refusal {
	npc, refused := n.partner(e)
	if refused != zone.Accepted {
		return refused
	}
	n.attend(npc, e)
	wares := npc.NPC.Buys
	if buying {
		wares = npc.NPC.Sells
	}
	at := slices.IndexFunc(wares, func(w content.Ware) bool { return w.Item == goods.Item })
	switch {
	case at < 0:
		return zone.Refuse(proto.Reason_NOT_FOR_SALE)
	case goods.Count < 1 || goods.Count > maxDeal:
		return zone.Refuse(proto.Reason_INVALID)
	}
	if !buying {
		return n.items.Sell(e, goods, wares[at].Price)
	}
	price := []saved.Goods{{Item: content.Gold, Count: goods.Count * int64(wares[at].Price)}}
	return n.items.Exchange(e, price, []saved.Goods{goods}, "buy")
}

func (n *Rules) wares(all []content.Ware) (messages []*proto.Ware) {
	for _, w := range all {
		item := n.items.StackMessage(saved.Stack{Item: w.Item, Count: 1})
		messages = append(messages, &proto.Ware{Item: item, Price: uint64(w.Price)})
	}
	return messages
}
