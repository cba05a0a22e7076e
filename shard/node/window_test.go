package node

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/zoneio"
)

func TestRecentTicksHaveTheExactP99AndWorst(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, rate := range []clock.Rate{10, 100, 128, 1000} {
		window, bySecond := newTickWindow(rate), [25][]time.Duration{}
		for beat := range int64(rate) * int64(len(bySecond)) {
			now, took := rate.Time(beat), time.Duration(random.ExpFloat64()*1e6)
			if now/1000 == 7 { // so that one second has all of the slowest
				took *= 100
			}
			window.add(now, took, &phaseTimes{}, 0)
			bySecond[now/1000] = append(bySecond[now/1000], took)
			if beat%97 != 0 {
				continue
			}
			all := slices.Concat(bySecond[max(0, now/1000-windowSeconds):max(1, now/1000)]...)
			slices.Sort(all)
			p99, worst := milliseconds(all[(len(all)*99+99)/100-1]), milliseconds(all[len(all)-1])
			if got := window.summary(now); got.Ticks != len(all) || got.P99MS != p99 || got.WorstMS != worst {
				t.Fatalf("at %d Hz and %d ms: %+v, want %d ticks, %v and %v", rate, now, got, len(all), p99, worst)
			}
		}
	}
}

func TestRecentTicksHaveLateTicksAndPhasesForTenSeconds(t *testing.T) {
	window := newTickWindow(100)
	window.add(50_000, 3*time.Millisecond, &phaseTimes{world.Viewing: 3 * time.Millisecond}, 0)
	window.add(51_000, 25*time.Millisecond, &phaseTimes{sending: 25 * time.Millisecond}, 2)
	want := &RecentTicks{Ticks: 2, Late: 2, P99MS: 25, WorstMS: 25, PhaseMS: map[string]float64{
		"move": 0, "input": 0, "timers": 0, "search": 0, "views": 1.5, "send": 12.5,
	}}
	if diff := cmp.Diff(want, window.summary(60_999)); diff != "" {
		t.Error(diff)
	}
	if got := window.summary(62_000); got != nil {
		t.Errorf("10 s after the last tick: %+v", got)
	}
}

func TestScriptErrorsAreCountedByLineAndBounded(t *testing.T) {
	var all scriptErrors
	first, second := zoneio.ScriptLine{File: "a.lua", Line: 3}, zoneio.ScriptLine{File: "b.lua", Line: 3}
	all.add(time.UnixMilli(1), "town", []zoneio.ScriptLine{first, first, second}, []zoneio.ScriptLog{
		{File: "a.lua", Line: 3, Text: "no gold", Failed: true}, {File: "a.lua", Line: 3, Text: "printed"},
	})
	all.add(time.UnixMilli(2), "cave", []zoneio.ScriptLine{first}, nil)
	want := []ScriptError{
		{File: "a.lua", Line: 3, Count: 3, Time: 2, Map: "cave", Message: "no gold"},
		{File: "b.lua", Line: 3, Count: 1, Time: 1, Map: "town"},
	}
	if diff := cmp.Diff(want, all.list()); diff != "" {
		t.Error(diff)
	}
	for line := range MaxScriptErrors - 1 {
		all.add(time.UnixMilli(3), "town", []zoneio.ScriptLine{{File: "c.lua", Line: line}}, nil)
	}
	if got := all.list(); len(got) != MaxScriptErrors || got[len(got)-1] != want[0] {
		t.Errorf("it kept %d lines, and the oldest is %+v", len(got), got[len(got)-1])
	}
}
