package shard_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/shard/internal/rig"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
)

// The rig's client fails at a frame that is too large.
func TestAFullBagAContainerAndManyRecipesFitInFrames(t *testing.T) {
	const slots = 64
	kind := func(i int) string { return fmt.Sprintf("%060d", i) }
	var items, recipes strings.Builder
	for i := range slots {
		fmt.Fprintf(&items, "[%s]\nslot = %[1]q\ndescription = %q\ndamage = 1000000\nhealth = 1000000\n",
			kind(i), strings.Repeat("x", 400))
		fmt.Fprintf(&recipes, "[%s]\ndescription = %q\nmakes = [{ item = %[1]q }]\n", kind(i), strings.Repeat("x", 400))
	}
	w := worldtest.Sketch(t, fmt.Sprintf("-- world.toml --\n[economy]\nbag_slots = %d\n-- items.toml --\n%s"+
		"-- recipes.toml --\n%s-- containers.toml --\n[pack]\nslots = %[1]d\neverywhere = true\n-- town --\n..",
		slots, &items, &recipes))
	full := func(shard int64) (bag saved.Bag) {
		for i := range slots {
			id := saved.NewInstanceID(shard<<32+9999, uint64(1_000_000+i))
			instance := &saved.Instance{ID: id, Description: strings.Repeat("x", 400)}
			bag.Stacks = append(bag.Stacks, saved.Stack{Item: kind(i), Count: 1, Instance: instance})
		}
		return bag
	}
	c := saved.NewCharacter(w, "ada", w.Start)
	c.Bag = full(1000)
	c.Store("pack", full(1001))
	realm := rig.New(t, w, roster.Size{Count: 1, Max: 1, Capacity: 9})
	ada := realm.Login(realm.Create(c))
	realm.Tick()
	var kinds, instances, known, stored int
	for _, m := range ada.Heard {
		v := m.GetView()
		kinds, instances = kinds+len(v.GetItemKinds()), instances+len(v.GetInstances())
		known += len(v.GetRecipes().GetRecipes())
		for _, e := range v.GetEvents() {
			stored += len(e.GetContainer().GetStacks())
		}
	}
	if got := fmt.Sprint(len(ada.Bag.GetStacks()), stored, kinds, instances, known); got != "64 64 64 128 64" {
		t.Errorf("the client has %s of slots in the bag and the pack, kinds, instances and recipes", got)
	}
}
