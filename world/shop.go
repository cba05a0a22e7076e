package world

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
)

// maxDeal is the most of an item that is bought or sold at once. No price overflows by it.
const maxDeal = 1_000_000

// shop buys goods from the NPC that e talks with, or sells them to it.
func (z *Zone) shop(e *entity, goods Goods, buying bool) refusal {
	npc, refused := z.partnerInTalk(e)
	if refused != accepted {
		return refused
	}
	wares := npc.npc.Buys
	if buying {
		wares = npc.npc.Sells
	}
	at := slices.IndexFunc(wares, func(w content.Ware) bool { return w.Item == goods.Item })
	switch {
	case at < 0:
		return refuse(proto.Reason_NOT_FOR_SALE)
	case goods.Count < 1 || goods.Count > maxDeal:
		return refuse(proto.Reason_INVALID)
	}
	price := Goods{content.Gold, goods.Count * int64(wares[at].Price)}
	if buying {
		return z.barter(e, []Goods{price}, []Goods{goods}, "buy")
	}
	return z.barter(e, []Goods{goods}, []Goods{price}, "sell")
}

func (z *Zone) wares(all []content.Ware) (notices []*proto.Ware) {
	for _, w := range all {
		notices = append(notices, &proto.Ware{Item: noticeStack(Stack{Item: w.Item, Count: 1}, z.world), Price: uint64(w.Price)})
	}
	return notices
}
