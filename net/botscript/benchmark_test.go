package botscript

import (
	"runtime"
	"testing"
	"time"
)

// BenchmarkMemory reports what a bot keeps while its script waits in the middle of an action.
func BenchmarkMemory(b *testing.B) {
	const bots = 2000
	script := load(b, `local me = bot.me() bot.time("walk", function() return bot.walk(math.random(7), 7) end)`)
	kept := func() (heap, stacks float64) {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / bots, float64(stats.StackInuse) / bots
	}
	heapBefore, stacksBefore := kept()
	var rigs []*rig
	for range bots {
		rigs = append(rigs, newRig(b, script))
	}
	heap, stacks := kept()
	for b.Loop() {
		rigs[0].pass(time.Millisecond)
	}
	b.ReportMetric(heap-heapBefore, "heap-B/bot")
	b.ReportMetric(stacks-stacksBefore, "stack-B/bot")
}
