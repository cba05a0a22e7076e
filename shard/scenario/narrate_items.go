package scenario

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/suggest"
	"github.com/tickhold/tickhold/world/zoneio"
)

// forgetItems begins again at each arrival, as a client does.
func forgetItems(_ *stage, a *actor, m *proto.ServerMessage) {
	if state := stateOf[itemsState](a); m.GetArrival() != nil {
		state.kinds, state.instances = map[string]*proto.ItemKind{}, map[string]*proto.Instance{}
		state.containers, state.recipes = map[string]*proto.Container{}, nil
	}
}

func noteDetails(_ *stage, a *actor, v *proto.View) {
	state := stateOf[itemsState](a)
	for _, kind := range v.ItemKinds {
		state.kinds[kind.Item] = kind
	}
	for _, instance := range v.Instances {
		state.instances[instance.Id] = instance
	}
	if v.Recipes.GetFirst() {
		state.recipes = nil
	}
	state.recipes = append(state.recipes, v.Recipes.GetRecipes()...)
}

func narrateItems(s *stage, a *actor, event *proto.Event) {
	state := stateOf[itemsState](a)
	if trade := event.GetTrade(); trade != nil {
		state.trade = trade
		if trade.Stage != proto.Trade_OPEN {
			s.tell("%s's trade with %s: %s", a.name, a.names[trade.Partner], strings.ToLower(trade.Stage.String()))
		}
	}
	if crafted := event.GetCrafted(); crafted != nil {
		s.tell("%s crafts %s", a.name, state.listGoods(crafted.Made))
	}
	switch c := event.GetContainer(); {
	case c == nil:
	case c.Closed:
		delete(state.containers, c.Kind)
		s.tell("%s's %s closes", a.name, c.Kind)
	default:
		if state.containers[c.Kind] == nil && !c.Everywhere {
			s.tell("%s's %s opens", a.name, c.Kind)
		}
		state.containers[c.Kind] = c
	}
}

func effectWords(effects []*proto.StatEffect) (words []string) {
	for _, e := range effects {
		if e.Plus != 0 {
			words = append(words, fmt.Sprintf("%s %+g", e.Stat, e.Plus))
		}
		if e.Times != nil {
			words = append(words, fmt.Sprintf("%s x%g", e.Stat, *e.Times))
		}
	}
	return words
}

// when returns a list of one text if a condition holds, and else an empty one.
func when(holds bool, text string) []string {
	if holds {
		return []string{text}
	}
	return nil
}

// describe returns such as "1 sword [Fine Sword; by ada; damage +6; 9/10]".
func (state *itemsState) describe(count int64, item, instance string) string {
	i := state.instances[instance]
	if i == nil {
		return fmt.Sprint(count, " ", item)
	}
	words := slices.Concat([]string{i.Name}, when(i.Maker != "", "by "+i.Maker), effectWords(i.Effects),
		when(i.MaxDurability > 0, fmt.Sprintf("%d/%d", i.Durability, i.MaxDurability)), when(i.Bound, "bound"))
	return fmt.Sprintf("%d %s [%s]", count, item, strings.Join(words, "; "))
}

func (state *itemsState) listGoods(all []*proto.Goods) string {
	var words []string
	for _, g := range all {
		words = append(words, state.describe(g.Count, g.Item, g.Instance))
	}
	return cmp.Or(strings.Join(words, ", "), "nothing")
}

func (state *itemsState) listStacks(gold uint64, stacks []*proto.Stack) string {
	line := fmt.Sprint(gold, " gold")
	for _, stack := range stacks {
		line += ", " + state.describe(int64(stack.Count), stack.Item, stack.Instance)
		if stack.Worn {
			line += " (worn)"
		}
	}
	return line
}

func tellBag(s *stage, a *actor, _ []string) {
	s.mustHaveArrived(a)
	s.tell("%s has %s", a.name, stateOf[itemsState](a).listStacks(a.Bag.GetGold(), a.Bag.GetStacks()))
}

func tellContainer(s *stage, a *actor, args []string) {
	s.mustHaveArrived(a)
	if s.World.Containers[args[0]] == nil {
		s.fail("the world has no container %q%s", args[0],
			suggest.Hint(args[0], slices.Sorted(maps.Keys(s.World.Containers))))
	}
	state := stateOf[itemsState](a)
	if c := state.containers[args[0]]; c != nil {
		s.tell("%s's %s has %s", a.name, c.Kind, state.listStacks(c.Gold, c.Stacks))
	} else {
		s.tell("%s's %s is closed", a.name, args[0])
	}
}

func tellOffers(s *stage, a *actor, _ []string) {
	state := stateOf[itemsState](a)
	if t := state.trade; t.GetStage() == proto.Trade_OPEN {
		s.tell("%s gives %s, for %s", a.name, state.listGoods(t.Mine), state.listGoods(t.Theirs))
	} else {
		s.tell("%s is not trading", a.name)
	}
}

func tellRecipes(s *stage, a *actor, _ []string) {
	s.mustHaveArrived(a)
	var kinds []string
	for _, recipe := range stateOf[itemsState](a).recipes {
		kinds = append(kinds, recipe.Kind)
	}
	s.tell("%s can craft %s", a.name, cmp.Or(strings.Join(kinds, ", "), "nothing"))
}

func inspect(s *stage, a *actor, args []string) {
	s.mustHaveArrived(a)
	state, stack := stateOf[itemsState](a), s.pick(args[0], a.Bag.GetStacks())
	if stack == nil {
		stack = s.pick(args[0]+"@1", a.Bag.GetStacks())
	}
	kind, instance := state.kinds[stack.Item], state.instances[stack.Instance]
	words := slices.Concat(
		[]string{state.describe(int64(stack.Count), stack.Item, stack.Instance)},
		when(kind.GetDescription() != "", `"`+kind.GetDescription()+`"`),
		when(instance.GetDescription() != "", `"`+instance.GetDescription()+`"`),
		when(len(kind.GetRequirements()) > 0, "needs "+strings.Join(kind.GetRequirements(), " and ")),
		when(stack.Unmet, "unmet"), when(kind.GetBinds() != "", "binds on "+kind.GetBinds()),
		when(stack.ReadyAt > uint64(s.Now), fmt.Sprint("ready in ", world.Time(stack.ReadyAt).Sub(s.Now))),
	)
	if instance == nil {
		words = append(words, effectWords(kind.GetEffects())...)
	}
	s.tell("%s: %s", a.name, strings.Join(words, ", "))
}

// tellEntry narrates an entry of the ledger.
func (s *stage) tellEntry(e zoneio.Entry) {
	item := e.Item
	if e.Instance != nil {
		item += " #" + string(e.Instance.ID)
	}
	s.tell("[%s] %d %s: %s → %s", e.Cause, e.Count, item, s.holder(e.From), s.holder(e.To))
}

func (s *stage) holder(h zoneio.Holder) string {
	switch h.Kind {
	case zoneio.InBag:
		return s.Saved[world.CharacterID(h.ID)].Name
	case zoneio.InHolding:
		return s.Saved[world.CharacterID(h.ID)].Name + "'s holdings"
	case zoneio.InContainer:
		return s.Saved[world.CharacterID(h.ID)].Name + "'s containers"
	}
	return cmp.Or(string(h.Kind), "nowhere")
}
