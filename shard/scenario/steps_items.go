package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/suggest"
	"github.com/tickhold/tickhold/world/zoneio"
)

// itemsArea is bags, loot, shops and trade.
func itemsArea() area {
	return area{
		title: "Items",
		steps: []step{
			{"ledger", "", "From here on, shows every movement of items and gold.",
				func(s *stage, _ []string) { s.tellsLedger, s.Ledger = true, nil }},
		},
		actions: []action{
			{"bag", "", "Shows the bag.", tellBag},
			{"conjure", "COUNT ITEM", "Makes items, or gold, from nothing.", withGoods("conjure")},
			{"drop", "COUNT ITEM", "Drops items, or gold.", withGoods("drop")},
			{"take", "NAME...", "Picks up loot.",
				func(s *stage, a *actor, args []string) { s.do(a, "pick_up: %d", s.find(a, args...)) }},
			{"use", "ITEM", "Uses an item.", withItem("use")},
			{"equip", "ITEM", "Puts an item on.", withItem("equip")},
			{"unequip", "ITEM", "Takes an item off.", withItem("unequip")},
			{"buy", "COUNT ITEM", "Buys from the NPC that the character is talking to.", withGoods("buy")},
			{"sell", "COUNT ITEM", "Sells to that NPC.", withGoods("sell")},
			{"trade", "[NAME]", "Asks another to trade, or agrees to. With no name, calls the trade off.",
				func(s *stage, a *actor, args []string) { s.do(a, "trade: %d", s.find(a, args...)) }},
			{"offer", "[COUNT ITEM]...", "Sets the character's side of the trade.", offer},
			{"confirm", "", "Agrees to both offers.", func(s *stage, a *actor, _ []string) {
				s.do(a, "confirm: %d", stateOf[itemsState](a).trade.GetVersion())
			}},
		},
		traits: []trait{
			{"items", "ITEM[:COUNT],...", "Adds to the kit, as in `items=gold:50,sword`.", addItems},
		},
		event: narrateItems,
		names: func(w *content.World, byKind map[string]string) {
			byKind[content.Gold] = content.Gold
			for _, item := range w.Items {
				byKind[item.Kind] = item.Name
			}
		},
	}
}

// itemsState is what a client has been told of its trade.
type itemsState struct{ trade *proto.Trade }

func withGoods(command string) func(*stage, *actor, []string) {
	return func(s *stage, a *actor, args []string) {
		s.do(a, "%s {count: %d item: %q}", command, s.number(args[0]), args[1])
	}
}

func withItem(command string) func(*stage, *actor, []string) {
	return func(s *stage, a *actor, args []string) { s.do(a, "%s: %q", command, args[0]) }
}

func offer(s *stage, a *actor, args []string) {
	if len(args)%2 != 0 {
		s.fail("an offer has a count before each item")
	}
	goods := ""
	for pair := range slices.Chunk(args, 2) {
		goods += fmt.Sprintf("goods {count: %d item: %q}", s.number(pair[0]), pair[1])
	}
	s.do(a, "offer {%s}", goods)
}

func addItems(s *stage, c *saved.Character, list string) {
	for entry := range strings.SplitSeq(list, ",") {
		kind, count, _ := strings.Cut(entry, ":")
		if kind != content.Gold && s.World.Item(kind) == nil {
			kinds := []string{content.Gold}
			for _, item := range s.World.Items {
				kinds = append(kinds, item.Kind)
			}
			s.fail("the world has no item %q%s", kind, suggest.Hint(kind, kinds))
		}
		goods := saved.Goods{Item: kind, Count: int64(s.numberIn(cmp.Or(count, "1"), 1, saved.MaxGold))}
		bag, refusal := c.Bag.With(s.World, goods)
		if refusal != proto.Reason_NONE {
			s.fail("the bag has no room for %s", entry)
		}
		c.Bag = bag
	}
}

func narrateItems(s *stage, a *actor, event *proto.Event) {
	if trade := event.GetTrade(); trade != nil {
		stateOf[itemsState](a).trade = trade
		if trade.Stage != proto.Trade_OPEN {
			s.tell("%s's trade with %s: %s", a.name, a.names[trade.Partner], strings.ToLower(trade.Stage.String()))
		}
	}
}

func tellBag(s *stage, a *actor, _ []string) {
	s.mustHaveArrived(a)
	line := fmt.Sprint(a.Bag.GetGold(), " gold")
	for _, stack := range a.Bag.GetStacks() {
		line += fmt.Sprintf(", %d %s%s", stack.Count, stack.Item, map[bool]string{true: " (worn)"}[stack.Worn])
	}
	s.tell("%s has %s", a.name, line)
}

// tellEntry narrates an entry of the ledger.
func (s *stage) tellEntry(e zoneio.Entry) {
	s.tell("[%s] %d %s: %s → %s", e.Cause, e.Count, e.Item, s.holder(e.From), s.holder(e.To))
}

func (s *stage) holder(h zoneio.Holder) string {
	if h.Kind == zoneio.InBag {
		return s.Saved[world.CharacterID(h.ID)].Name
	}
	return cmp.Or(string(h.Kind), "nowhere")
}
