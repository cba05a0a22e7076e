package roster_test

import (
	"slices"
	"testing"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world/zoneio"
)

// pairsInDungeons has 30 parties of two enter at the same moment, each member from another of three nodes.
func pairsInDungeons(t *testing.T) (r *nodeRealm, pairs [][]*realmPlayer) {
	r = newNodeRealm(t, 3, 60)
	pairs = slices.Collect(slices.Chunk(r.players, 2))
	for _, pair := range pairs {
		r.group(proto.Roll_PARTY, pair...)
	}
	r.open(3)
	for _, p := range r.players {
		p.warp("den")
	}
	r.wait(time.Second)
	return r, pairs
}

// requireTogether returns how many of the pairs' dungeons each node has.
func requireTogether(t *testing.T, pairs [][]*realmPlayer) map[shard.NodeID]int {
	t.Helper()
	counts, numbers := map[shard.NodeID]int{}, map[int]bool{}
	for _, pair := range pairs {
		a, b := pair[0], pair[1]
		if a.Map != "den" || a.shard != b.shard || numbers[a.Shard] {
			t.Fatalf("%s is in %s %d, and its mate in %s %d", a.Name, a.Map, a.Shard, b.Map, b.Shard)
		}
		numbers[a.Shard] = true
		counts[a.node.ID]++
	}
	return counts
}

func TestDungeonsSpreadOverTheNodes(t *testing.T) {
	_, pairs := pairsInDungeons(t)
	if counts := requireTogether(t, pairs); min(counts[1], counts[2], counts[3]) < 5 {
		t.Errorf("the nodes have %v dungeons", counts)
	}
}

func TestAPartyFindsItsDungeonAfterNodesHaveJoined(t *testing.T) {
	type way = func(*nodeRealm, *realmPlayer)
	warpOut := func(_ *nodeRealm, p *realmPlayer) { p.warp("map0") }
	logOut := func(_ *nodeRealm, p *realmPlayer) { p.logout() }
	for name, test := range map[string]struct{ out, back way }{
		"by a warp":  {warpOut, func(_ *nodeRealm, p *realmPlayer) { p.warp("den") }},
		"by a login": {logOut, func(_ *nodeRealm, p *realmPlayer) { p.login() }},
		"as a ghost without NATS": {warpOut, func(r *nodeRealm, p *realmPlayer) {
			r.lose = func(_, _ shard.NodeID) bool { return true }
			p.travel(zoneio.Trip{Purpose: zoneio.ToCell, Map: "den", Afterlife: true, Shard: 1})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			r, pairs := pairsInDungeons(t)
			for _, pair := range pairs {
				test.out(r, pair[1])
			}
			r.start(3)
			for _, pair := range pairs {
				test.back(r, pair[1])
			}
			r.wait(time.Second)
			if counts := requireTogether(t, pairs); counts[1]+counts[2]+counts[3] != len(pairs) {
				t.Errorf("the nodes have %v dungeons", counts)
			}
		})
	}
}

func TestADrainOfTheCoordinatorClosesOnlyItsOwnDungeons(t *testing.T) {
	r, pairs := pairsInDungeons(t)
	before := requireTogether(t, pairs)
	r.nodes[0].Draining = true
	r.wait(7 * time.Second)
	r.nodes = r.nodes[1:]
	r.wait(2 * time.Second)
	outside := slices.DeleteFunc(slices.Clone(r.players), func(p *realmPlayer) bool { return p.Map == "den" })
	if len(outside) != 2*before[1] {
		t.Errorf("%d have come out, of the dungeons %v", len(outside), before)
	}
	for _, p := range outside {
		p.warp("den")
	}
	r.wait(time.Second)
	requireTogether(t, pairs)
}

func TestANewPartyKeepsOneOfItsMembersDungeons(t *testing.T) {
	for _, leaderInside := range []bool{true, false} {
		r := newNodeRealm(t, 3, 24)
		r.open(3)
		pairs := slices.Collect(slices.Chunk(r.players, 2))
		for i, p := range r.players {
			if leaderInside || i%2 == 1 {
				p.warp("den")
			}
		}
		r.wait(time.Second)
		var want []shard.ID
		for _, pair := range pairs {
			keeper := pair[slices.IndexFunc(pair, func(p *realmPlayer) bool { return p.Map == "den" })]
			want = append(want, keeper.shard)
			pair[0].petition(proto.Petition_ADD, pair[1].Name)
			r.deliver()
			pair[1].petition(proto.Petition_ACCEPT, "")
		}
		r.wait(2 * time.Second)
		for _, p := range r.players {
			p.warp("den")
		}
		r.wait(time.Second)
		requireTogether(t, pairs)
		for i, pair := range pairs {
			if pair[0].shard != want[i] {
				t.Errorf("leader inside %v: party %d is in %d, not %d", leaderInside, i, pair[0].shard, want[i])
			}
		}
	}
}

func TestAPlanWithOneNodeForAllDungeonsIsSpread(t *testing.T) {
	r := newNodeRealm(t, 1, 0)
	r.plan = shard.Plan{"den": {2}, "map0": {2}}
	r.start(2)
	if !slices.Equal(r.plan["den"], []shard.NodeID{1, 2}) || r.plan.Holder("map0", 1) != 2 {
		t.Errorf("the plan is %v", r.plan)
	}
}
