package admin

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/shard/node"
)

func TestASampleHasTheSlowestTicksOfAnyShard(t *testing.T) {
	var before, now Status
	before.Overruns, now.Overruns = 10, 16
	for _, load := range []node.Load{
		{TickMS: 1, Recent: &node.RecentTicks{P99MS: 2, WorstMS: 90}},
		{TickMS: 3, Recent: &node.RecentTicks{P99MS: 8, WorstMS: 9}},
		{}, // asleep
	} {
		now.Shards = append(now.Shards, node.ShardStatus{Load: load})
	}
	want := sample{LateTicks: 3, TickMS: 3, TickP99MS: 8, TickWorstMS: 90}
	if diff := cmp.Diff(want, newSample(before, now, 2)); diff != "" {
		t.Error(diff)
	}
}

func TestTheScriptErrorsOfSeveralNodesAreMergedByLine(t *testing.T) {
	got := mergeScriptErrors([]node.ScriptError{
		{File: "a.lua", Line: 1, Count: 2, Time: 1, Message: "old"},
		{File: "a.lua", Line: 2, Count: 1, Time: 2},
		{File: "a.lua", Line: 1, Count: 3, Time: 3, Message: "new"},
	})
	want := []node.ScriptError{
		{File: "a.lua", Line: 1, Count: 5, Time: 3, Message: "new"}, {File: "a.lua", Line: 2, Count: 1, Time: 2},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
