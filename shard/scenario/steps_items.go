package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/suggest"
)

// itemsArea is bags, loot, shops, trade, recipes and containers.
func itemsArea() area {
	return area{
		title: "Items",
		steps: []step{
			{"ledger", "", "From here on, shows every movement of items and gold.",
				func(s *stage, _ []string) { s.tellsLedger, s.Ledger = true, nil }},
		},
		actions: []action{
			{"bag", "", "Shows the bag. In the steps below, `sword@2` is the second sword in it.", tellBag},
			{"conjure", "COUNT ITEM", "Makes items, or gold, from nothing.", withGoods("conjure")},
			{"drop", "COUNT ITEM", "Drops items, or gold.", withGoods("drop")},
			{"take", "NAME...", "Picks up loot.",
				func(s *stage, a *actor, args []string) { s.do(a, "pick_up: %d", s.find(a, args...)) }},
			{"destroy", "COUNT ITEM", "Destroys items, or gold.", withGoods("destroy")},
			{"inspect", "ITEM", "Shows what the client knows of an item in the bag.", inspect},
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
			{"offers", "", "Shows both sides of the trade.", tellOffers},
			{"recipes", "", "Shows the recipes that the character knows.", tellRecipes},
			{"craft", "RECIPE [COUNT]", "Starts to craft.", craft},
			{"container", "CONTAINER", "Shows what is in a container, if that is open.", tellContainer},
			{"deposit", "COUNT ITEM CONTAINER", "Moves items, or gold, from the bag to an open container.",
				transfer(false)},
			{"withdraw", "COUNT ITEM CONTAINER", "Moves them back. `sword@2` counts in the container.", transfer(true)},
		},
		traits: []trait{
			{"items", "ITEM[:COUNT],...", "Adds to the kit, as in `items=gold:50,sword`.", addItems},
		},
		message: forgetItems,
		view:    noteDetails,
		event:   narrateItems,
		names: func(w *content.World, byKind map[string]string) {
			byKind[content.Gold] = content.Gold
			for _, item := range w.Items {
				byKind[item.Kind] = item.Name
			}
		},
	}
}

// itemsState is what a client has been told of items, beside its bag.
type itemsState struct {
	trade      *proto.Trade
	kinds      map[string]*proto.ItemKind
	instances  map[string]*proto.Instance
	containers map[string]*proto.Container
	recipes    []*proto.Recipe
}

// pick returns the slot that a word such as "sword@2" means, or nil if the word is only a kind.
func (s *stage) pick(word string, stacks []*proto.Stack) *proto.Stack {
	kind, place, found := strings.Cut(word, "@")
	if !found || s.World.Item(word) != nil {
		return nil
	}
	stacks = slices.DeleteFunc(slices.Clone(stacks), func(stack *proto.Stack) bool { return stack.Item != kind })
	if len(stacks) == 0 {
		s.fail("there is no %s there", kind)
	}
	return stacks[s.numberIn(place, 1, len(stacks))-1]
}

// goods returns the fields of some goods among stacks, in protobuf's text format.
func (s *stage) goods(count, word string, stacks []*proto.Stack) string {
	stack := cmp.Or(s.pick(word, stacks), &proto.Stack{Item: word})
	return fmt.Sprintf("count: %d item: %q instance: %q", s.number(count), stack.Item, stack.Instance)
}

func withGoods(command string) func(*stage, *actor, []string) {
	return func(s *stage, a *actor, args []string) {
		s.do(a, "%s {%s}", command, s.goods(args[0], args[1], a.Bag.GetStacks()))
	}
}

func withItem(command string) func(*stage, *actor, []string) {
	return func(s *stage, a *actor, args []string) {
		stack := cmp.Or(s.pick(args[0], a.Bag.GetStacks()), &proto.Stack{Item: args[0]})
		if stack.Instance != "" && command != "unequip" {
			s.do(a, "%s_instance: %q", command, stack.Instance)
		} else {
			s.do(a, "%s: %q", command, stack.Item)
		}
	}
}

func craft(s *stage, a *actor, args []string) {
	s.do(a, "craft {recipe: %q count: %d}", args[0], s.number(append(args, "1")[1]))
}

func transfer(withdraw bool) func(*stage, *actor, []string) {
	return func(s *stage, a *actor, args []string) {
		stacks := a.Bag.GetStacks()
		if withdraw {
			stacks = stateOf[itemsState](a).containers[args[2]].GetStacks()
		}
		goods := s.goods(args[0], args[1], stacks)
		s.do(a, "transfer {container: %q goods {%s} withdraw: %t}", args[2], goods, withdraw)
	}
}

func offer(s *stage, a *actor, args []string) {
	if len(args)%2 != 0 {
		s.fail("an offer has a count before each item")
	}
	goods := ""
	for pair := range slices.Chunk(args, 2) {
		goods += "goods {" + s.goods(pair[0], pair[1], a.Bag.GetStacks()) + "}"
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
