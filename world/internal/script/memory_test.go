package script_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/world/internal/script"
)

func heapSize() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// hoard calls a handler of b.lua, and a busy one of a.lua, until the VM starts again or for so many rounds.
func hoard(t *testing.T, text string, rounds int) (w *world, calls int, fault *script.Fault) {
	t.Helper()
	w = newWorld(t, map[string]string{
		"a.lua": `game.on("start", function() count = (count or 0) + 1 for i = 1, 5000 do end return count end)`,
		"b.lua": text,
	})
	for ; calls < rounds && fault == nil; calls++ {
		if got := w.call(1); got != "<nil>" {
			t.Fatalf("%s gave %s", text, got)
		}
		w.call(0)
		fault = w.vm.RestartIfFull()
	}
	return w, calls, fault
}

func repeated(times int, statement string) string {
	return fmt.Sprintf("\ngame.on('start', function() for i = 1, %d do %s end end)", times, statement)
}

func TestAVMThatKeepsTooMuchStartsAgain(t *testing.T) {
	const global, local = `b.lua:1: the global "kept"`, `b.lua:2: the local "kept" that this function uses`
	for name, test := range map[string]struct{ text, want string }{
		"strings": {"kept = {}" + repeated(300, `kept[#kept + 1] = ("x"):rep(16000)`), global},
		"keys":    {"kept, n = {}, 0" + repeated(300, `n = n + 1 kept[("x"):rep(9000) .. n] = true`), global},
		"tables":  {"local kept" + repeated(9000, `local t = {} t.next = kept kept = t`), local},
		"closures": {"kept = {}" + repeated(500,
			`local s = ("x"):rep(4000) kept[#kept + 1] = function() return s end`), global},
		"lists":   {"local kept = {}" + repeated(10, `kept[#kept + 1] = {unpack({}, 1, 9000)}`), local},
		"matches": {"local kept = {}" + repeated(300, `kept[#kept + 1] = ("x"):rep(16000):gmatch("x")`), local},
		"metatables": {
			"local kept" + repeated(300, `kept = setmetatable({("x"):rep(16000)}, kept)`), local,
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, calls, fault := hoard(t, test.text, 200)
			if fault == nil {
				t.Fatal("it never started again")
			}
			what := strings.TrimPrefix(fault.Message, "scripts keep more than 32 MiB, and ")
			if got := fmt.Sprintf("%s:%d: %s", fault.File, fault.Line, what); !strings.HasPrefix(got, test.want) {
				t.Errorf("got %s\nwant %s", got, test.want)
			}
			if got := w.call(0); got != "1" {
				t.Errorf("a variable is %s after the restart", got)
			}
			// The same calls give the same result, and the estimate is near the truth.
			before := heapSize()
			w, _, fault = hoard(t, test.text, calls-1)
			if grown := heapSize() - before; fault != nil || grown < script.MaxMemory/2 || grown > 2*script.MaxMemory {
				t.Errorf("one call earlier, the heap had grown by %d MiB, and the fault was %v", grown>>20, fault)
			}
			w.call(1)
			w.call(0)
			if w.vm.RestartIfFull() == nil {
				t.Errorf("the second run did not start again after %d calls", calls)
			}
		})
	}
}

func TestWhatIsNotKeptDoesNotCount(t *testing.T) {
	for name, text := range map[string]string{
		"garbage":    repeated(300, `local s = ("x"):rep(16000)`),
		"one string": "local kept, s = {}, ('x'):rep(16000)" + repeated(1000, `kept[#kept + 1] = s`),
		"parts":      "local kept = {}" + repeated(150, `kept[#kept + 1] = ("x"):rep(16000):sub(1, 99)`),
		"far keys":   "local kept = {}" + repeated(100, `local t = {[60000] = 1} t[50000] = 1 kept[#kept + 1] = t`),
		"a queue":    "local q, n = {}, 0" + repeated(100, `n = n + 1 q[n], q[n - 1] = ("x"):rep(16000), nil`),
	} {
		before := heapSize()
		w, _, fault := hoard(t, text, 40)
		if grown := heapSize() - before; fault != nil || grown > script.MaxMemory/4 {
			t.Errorf("%s: the heap grew by %d MiB, and the fault was %v", name, grown>>20, fault)
		}
		runtime.KeepAlive(w)
	}
}

// BenchmarkCountingMemory shows the longest pause: that of a VM which is nearly full of small tables.
func BenchmarkCountingMemory(b *testing.B) {
	text := "local kept" + repeated(8000, `kept = {next = kept}`) + repeated(1e6, "")
	w := newWorld(b, map[string]string{"a.lua": text})
	for range 5 {
		w.call(0)
	}
	for b.Loop() {
		b.StopTimer()
		w.call(1)
		b.StartTimer()
		if fault := w.vm.RestartIfFull(); fault != nil {
			b.Fatal(fault)
		}
	}
}
