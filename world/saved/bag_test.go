package saved_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
)

func tally(lists ...[]saved.Goods) map[string]int64 {
	counts := map[string]int64{}
	for _, g := range slices.Concat(lists...) {
		counts[g.Item+" "+string(g.Instance.Identity())] += g.Count
	}
	return counts
}

func TestGoodsThatPassBetweenBagsAreNeitherLostNorCopied(t *testing.T) {
	w := worldtest.Sketch(t, "-- world.toml --\n[economy]\nbag_slots = 8\n"+
		"-- items.toml --\n[ore]\nstack = 3\n[axe]\n-- town --\n..")
	all := []saved.Goods{{Item: "gold", Count: 9}, {Item: "ore", Count: 7}, {Item: "axe", Count: 1}}
	for i := range 4 {
		instance := &saved.Instance{ID: saved.InstanceID(fmt.Sprint(i)), Bound: i == 0}
		all = append(all, saved.Goods{Item: all[1+i%2].Item, Count: 1, Instance: instance})
	}
	var bags [2]saved.Bag
	bags[0], _ = bags[0].With(w, all...)
	random, outcomes := rand.New(rand.NewPCG(1, 2)), map[proto.Reason]int{}
	for range 5000 {
		var named []saved.Goods
		for range 1 + random.IntN(2) {
			goods := all[random.IntN(len(all))]
			goods.Count = 1 + random.Int64N(goods.Count+1)
			named = append(named, goods)
		}
		from := random.IntN(2)
		less, taken, reason := bags[from].TakeUnbound(w, named...)
		outcomes[reason]++
		if more, full := bags[1-from].With(w, taken...); reason == proto.Reason_NONE && full == proto.Reason_NONE {
			bags[from], bags[1-from] = less, more
		}
		if got := tally(bags[0].Goods(), bags[1].Goods()); !maps.Equal(got, tally(all)) || bags[0].Find("0") < 0 {
			t.Fatalf("after %v, the bags have %v", named, bags)
		}
	}
	if len(outcomes) != 4 { // it is done, invalid, not enough or bound
		t.Errorf("the outcomes were %v", outcomes)
	}
}

func TestAKindDoesNotTakeAnInstanceThatIsNamedToo(t *testing.T) {
	first, last := &saved.Instance{ID: "first"}, &saved.Instance{ID: "last"}
	bag := saved.Bag{Stacks: []saved.Stack{
		{Item: "axe", Count: 1, Instance: first}, {Item: "axe", Count: 1, Instance: last},
	}}
	_, taken, reason := bag.Take(saved.Goods{Item: "axe", Count: 1}, bag.Stacks[1].Goods())
	if reason != proto.Reason_NONE || !slices.Equal(taken, bag.Goods()) {
		t.Errorf("it took %v: %v", taken, reason)
	}
}
