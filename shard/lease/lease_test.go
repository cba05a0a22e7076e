package lease_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/lease"
	"github.com/tickhold/tickhold/shard/store"
)

const length = 8 * time.Second

// watchSilence reads a member that never renews, every half second but for an outage, and
// returns when it is first late and first dead.
func watchSilence(outageFrom, outageUntil time.Duration) (lateAt, deadAt time.Duration) {
	var watch lease.Watch
	for at := time.Duration(0); deadAt == 0; at += lease.Pause(length) {
		if at >= outageFrom && at < outageUntil {
			continue
		}
		late, dead := watch.Read(time.Unix(0, 0).Add(at), []store.Member{{ID: 1, Lease: length}})
		if len(late) > 0 && lateAt == 0 {
			lateAt = at
		}
		if len(dead) > 0 {
			deadAt = at
		}
	}
	return lateAt, deadAt
}

func TestASilentNodeStopsBeforeItIsEvicted(t *testing.T) {
	lateAt, deadAt := watchSilence(0, 0)
	stopsAt := lease.Until(time.Unix(0, 0), length).Sub(time.Unix(0, 0))
	want := []time.Duration{2 * time.Second, 7200 * time.Millisecond, length}
	if diff := cmp.Diff(want, []time.Duration{lateAt, stopsAt, deadAt}); diff != "" {
		t.Error(diff)
	}
}

func TestAfterAnOutageEveryNodeGetsAWholeLease(t *testing.T) {
	if _, deadAt := watchSilence(time.Second, time.Minute); deadAt != time.Minute+length {
		t.Errorf("it was evicted at %v", deadAt)
	}
}

func members(ids ...shard.NodeID) (all []store.Member) {
	for _, id := range ids {
		all = append(all, store.Member{ID: id, Name: fmt.Sprint("node", id)})
	}
	return all
}

// spread returns how many more of some shards the fullest member has than the emptiest.
func spread(holders []shard.NodeID, among []store.Member) int {
	var counts []int
	for _, m := range among {
		others := slices.DeleteFunc(slices.Clone(holders), func(id shard.NodeID) bool { return id == m.ID })
		counts = append(counts, len(holders)-len(others))
	}
	return slices.Max(counts) - slices.Min(counts)
}

func TestPlansAreEvenAndSteadyAsNodesComeAndGo(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		var needs []shard.Need
		for i := range 1 + random.IntN(8) {
			needs = append(needs, shard.Need{Map: fmt.Sprint("map", i), Count: 1 + random.IntN(7)})
		}
		for i := range random.IntN(4) {
			den := shard.Need{Map: fmt.Sprint("den", i), Private: true}
			needs = slices.Insert(needs, random.IntN(len(needs)), den)
		}
		nodes := members(1)
		plan := lease.Share(nil, nodes, needs)
		for next := shard.NodeID(2); next < 12; next++ {
			if at := random.IntN(len(nodes)); len(nodes) > 1 && random.IntN(3) == 0 {
				nodes = slices.Delete(nodes, at, at+1)
			} else {
				nodes = append(nodes, members(next)...)
			}
			plan = lease.Share(plan, nodes, needs)
			private := map[bool][]shard.NodeID{}
			for _, need := range needs {
				private[need.Private] = append(private[need.Private], plan[need.Map]...)
			}
			for _, holders := range append(slices.Collect(maps.Values(plan)), private[false], private[true]) {
				if spread(holders, nodes) > 1 {
					t.Fatalf("seed %d: %v is uneven among %v", seed, plan, nodes)
				}
			}
			if diff := cmp.Diff(plan, lease.Share(plan, nodes, needs)); diff != "" {
				t.Fatalf("seed %d: with nothing changed, the plan did:\n%s", seed, diff)
			}
		}
	}
}

func TestWhatAPlanMoves(t *testing.T) {
	draining := members(1, 2)
	draining[0].Draining = true
	old := shard.Plan{"town": {1, 1}, "den": {1}}
	town, den := shard.Need{Map: "town", Count: 2}, shard.Need{Map: "den", Private: true}
	pinned := func(node string) shard.Need { return shard.Need{Map: "town", Count: 2, Pin: node} }
	for name, c := range map[string]struct {
		members []store.Member
		town    shard.Need
		want    shard.Plan
	}{
		"every node gets dungeons":    {members(1, 2, 3), town, shard.Plan{"town": {2, 1}, "den": {1, 2, 3}}},
		"a drain takes all":           {draining, town, shard.Plan{"town": {2, 2}, "den": {2}}},
		"the last node keeps all":     {draining[:1], town, old},
		"a pin takes a whole map":     {members(1, 2), pinned("node2"), shard.Plan{"town": {2, 2}, "den": {1, 2}}},
		"a pin to nobody is ignored":  {members(1, 2), pinned("node9"), shard.Plan{"town": {2, 1}, "den": {1, 2}}},
		"a drain is stronger than it": {draining, pinned("node1"), shard.Plan{"town": {2, 2}, "den": {2}}},
	} {
		if diff := cmp.Diff(c.want, lease.Share(old, c.members, []shard.Need{c.town, den})); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestAPinKeepsDungeonsOnOneNode(t *testing.T) {
	plan := lease.Share(nil, members(1, 2, 3), []shard.Need{{Map: "den", Private: true, Pin: "node2"}})
	if diff := cmp.Diff(shard.Plan{"den": {2}}, plan); diff != "" {
		t.Error(diff)
	}
}
