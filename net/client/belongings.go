package client

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/proto"
)

// maxInstances is how many a view remembers before it forgets those that nothing names.
const maxInstances = 2048

// Belongings is what a [View] knows of items, beside the bag and the trade.
type Belongings struct {
	// Kinds is by kind of item. It may lack one of which a stack says it all.
	Kinds map[string]*proto.ItemKind
	// Instances is by id. It has all those in the bag, the open containers, the trade, the letters and the listings.
	Instances map[string]*proto.Instance
	// Containers has those that are open, by kind.
	Containers map[string]*proto.Container
	// Recipes is those that the character knows, and Crafted what it last made, or nil.
	Recipes []*proto.Recipe
	Crafted *proto.Crafted
}

func put[V any](m *map[string]V, key string, value V) {
	if *m == nil {
		*m = map[string]V{}
	}
	(*m)[key] = value
}

// applyItems applies all of an update that is about items, except its events.
func (v *View) applyItems(update *proto.View, c *checks) {
	if len(v.Instances) > maxInstances && len(update.Instances) > 0 {
		v.forgetInstances()
	}
	for _, kind := range update.ItemKinds {
		put(&v.Kinds, kind.Item, kind)
	}
	for _, instance := range update.Instances {
		put(&v.Instances, instance.Id, instance)
	}
	if update.Bag != nil {
		v.Bag = update.Bag
		v.checkInstances("the bag", v.Bag.Stacks, c)
	}
	if part := update.Recipes; part.GetFirst() {
		v.Recipes = part.Recipes
	} else if part != nil {
		v.Recipes = slices.Concat(v.Recipes, part.Recipes)
	}
}

func (v *View) noteContainer(container *proto.Container, c *checks) {
	if container.Closed {
		delete(v.Containers, container.Kind)
		return
	}
	put(&v.Containers, container.Kind, container)
	v.checkInstances(container.Kind, container.Stacks, c)
}

// noteTrade keeps a request that the character has been made when one that it has made to another ends.
func (v *View) noteTrade(trade *proto.Trade) {
	if trade.Stage <= proto.Trade_OPEN {
		v.Trade = trade
	} else if trade.Partner == v.Trade.GetPartner() {
		v.Trade = nil
	}
}

func (v *View) checkInstances(where string, stacks []*proto.Stack, c *checks) {
	for i, s := range stacks {
		same := func(other *proto.Stack) bool { return other.Instance == s.Instance }
		switch {
		case s.Instance == "":
		case s.Count != 1 || slices.ContainsFunc(stacks[:i], same):
			c.violate(CopiedInstance, "%s has the instance %s more than once", where, s.Instance)
		case v.Instances[s.Instance] == nil:
			c.violate(MalformedView, "%s has the instance %s, which was never described", where, s.Instance)
		}
	}
}

func (v *View) forgetInstances() {
	named, stacks := map[string]bool{}, v.Bag.GetStacks()
	for _, container := range v.Containers {
		stacks = slices.Concat(stacks, container.Stacks)
	}
	for _, s := range stacks {
		named[s.Instance] = true
	}
	for _, goods := range v.Trade.GetTheirs() {
		named[goods.Instance] = true
	}
	v.nameInstances(named)
	maps.DeleteFunc(v.Instances, func(id string, _ *proto.Instance) bool { return !named[id] })
}

// Broken reports whether a stack is an instance with no durability left.
func (b *Belongings) Broken(s *proto.Stack) bool {
	instance := b.Instances[s.Instance]
	return instance.GetMaxDurability() > 0 && instance.Durability == 0
}
