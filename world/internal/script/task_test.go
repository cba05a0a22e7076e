package script

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"go.uber.org/goleak"
)

var testAPI = NewAPI("host", "function host.wait() end", "the test")

// testTask is a task whose host has one function, which waits.
type testTask struct {
	*Task
	printed []string
	starved bool
}

func compileTask(t *testing.T, text string) *TaskProgram {
	t.Helper()
	find := func(path string) (Source, bool) {
		return Source{path, []byte("host.wait() return 7")}, path == "slow.lua"
	}
	p, faults := CompileTask(testAPI, Source{"main.lua", []byte(text)}, find)
	if len(faults) > 0 {
		t.Fatal(faults)
	}
	return p
}

func startTask(t *testing.T, p *TaskProgram) *testTask {
	task := new(testTask)
	task.Task = p.NewTask(TaskHost{
		Host: Host{
			Call:   func(_ string, a Args) []any { a.Wait(); return nil },
			Print:  func(_ string, _ int, text string) { task.printed = append(task.printed, text) },
			Random: rand.New(rand.NewPCG(1, 1)),
		},
		MayGoOn: func() bool { return !task.starved },
	})
	t.Cleanup(task.Close)
	return task
}

// finish resumes a task until it finishes or fails, and returns how often it gave way before.
func (task *testTask) finish() (waits int, fault *Fault) {
	for ; ; waits++ {
		if finished, fault := task.Resume(); finished || fault != nil {
			return waits, fault
		}
	}
}

func TestATaskWaitsAnywhereAndKeepsItsGlobals(t *testing.T) {
	task := startTask(t, compileTask(t, `
		rounds = (rounds or 0) + 1
		local a, b = 1, 2
		pcall(function() host.wait() a, b = b, a end)
		print(rounds, a, b, (require("slow")), (("x"):gsub("x", function() host.wait() return "y" end)))`))
	first, _ := task.finish()
	second, fault := task.finish()
	if got := fmt.Sprint(first, second, fault, task.printed); got != "3 2 <nil> [1 2 1 7 y 2 2 1 7 y]" {
		t.Error(got)
	}
}

func TestATaskIsBounded(t *testing.T) {
	const hoards = "the script keeps more than 1 MiB, and "
	for _, c := range [][2]string{
		{"\nwhile true do end", "2: " + errNeverWaits.Error()},
		{"while true do pcall(function() while true do end end) end", "1: " + errNeverWaits.Error()},
		{"local function f() f() end f()", "1: stack overflow"},
		{"local all = {}\nwhile true do all[#all+1] = {x = 1} host.wait() end", "2: " + hoards + `the local "all"`},
		{"\nall = {} for i = 1, 1e4 do all[i] = {x = 1} end", "2: " + hoards + `the global "all"`},
		{"local function f(...) host.wait() return f(('x'):rep(16000), ...) end f()", "1: " + hoards + "a call"},
		{"local t = {} while true do pcall(function() t = {t, x = 1} host.wait() end) end", hoards},
	} {
		text, want := c[0], c[1]
		_, fault := startTask(t, compileTask(t, text)).finish()
		if fault == nil || !strings.Contains(fmt.Sprintf("%d: %s", fault.Line, fault.Message), want) {
			t.Errorf("%s\ngave %+v, and not %q", text, fault, want)
		}
	}
}

func TestTasksShareALimitOfMemory(t *testing.T) {
	p := compileTask(t, "local all = {} for i = 1, 20 do all[i] = ('x'):rep(16000) end host.wait()")
	p.memory.Store(maxSharedMemory - 500_000) // as other tasks would keep
	first, second := startTask(t, p), startTask(t, p)
	_, fits := first.Resume()
	_, fault := second.Resume()
	if fits != nil || fault == nil || !strings.HasPrefix(fault.Message, "all copies of the script keep more") {
		t.Fatalf("got %v and %v", fits, fault)
	}
	first.Close()
	second.Close()
	if left := p.memory.Load(); left != maxSharedMemory-500_000 {
		t.Errorf("%d bytes are still counted", left)
	}
}

func TestAStarvedTaskRunsOneSliceAtATime(t *testing.T) {
	task := startTask(t, compileTask(t, "while true do end"))
	task.starved = true
	if pauses, fault := task.finish(); pauses != Budget/TaskSlice-1 || fault == nil {
		t.Errorf("it paused %d times, and ended with %v", pauses, fault)
	}
}

func TestAClosedTaskRunsNoMore(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	for _, text := range []string{"while true do print(pcall(host.wait)) end", "for i = 1, 1e4 do end print(1)", ""} {
		task := startTask(t, compileTask(t, text))
		task.starved = true
		task.Resume()
		task.Close()
		if task.printed != nil {
			t.Errorf("%s printed %q", text, task.printed)
		}
	}
}

func TestTasksShareOnlyTheLibrariesThatTheyCannotChange(t *testing.T) {
	for text, shares := range map[string]bool{
		`print(math.floor(1.5), ("x"):rep(2), string["len"]("x"), host.wait)`: true,
		`local t = {} t.math, t[1] = math.pi, {table = 1}`:                    true,
		`math.x = 1`:                       false,
		`local a a, math["x"] = 1, 1`:      false,
		`function math.x() end`:            false,
		`function math:x() end`:            false,
		`local m = math m.x = 1`:           false,
		`rawset(math, "x", 1)`:             false,
		`table:insert(1)`:                  false,
		`local t = {} t[(next(math))] = 1`: false,
		`print(math[rawset(host, 1, 1)])`:  false,
		`getmetatable("").__index.x = 1`:   false,
	} {
		p := compileTask(t, "assert(not (math.x or host[1] or string.x or table[1]))\n"+text)
		_, first := startTask(t, p).finish()
		_, second := startTask(t, p).finish()
		if (p.libraries != nil) != shares || first != nil || second != nil {
			t.Errorf("%s: sharing is %v, and the tasks ended with %v and %v", text, p.libraries != nil, first, second)
		}
	}
}
