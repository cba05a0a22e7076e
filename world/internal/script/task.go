package script

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync/atomic"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickhold/tickhold/world/internal/script/table"
)

const (
	// TaskSlice is how many instructions a task runs before it asks whether it may go on.
	TaskSlice = 1000
	// MaxTaskMemory is how many bytes one task may keep.
	MaxTaskMemory = 1 << 20
	// While the tasks of a program keep more than maxSharedMemory in all, each may keep only smallTaskMemory.
	maxSharedMemory, smallTaskMemory = 256 << 20, 64 << 10
	// A task's memory is counted after minTaskMeasure instructions, and one more for each bytesPerMeasure of it.
	minTaskMeasure, bytesPerMeasure = 2000, 128
)

// taskThreadOptions has small stacks, as there are thousands of tasks.
var taskThreadOptions = lua.Options{
	SkipOpenLibs: true, MinimizeStackMemory: true, CallStackSize: 200 + 16,
	RegistrySize: 128, RegistryMaxSize: 1 << 14, RegistryGrowStep: 256,
}

var (
	errNeverWaits = fmt.Errorf("it ran for more than %d instructions without waiting; is there a loop with no end?",
		Budget)
	errTaskEnded = errors.New("the task has ended")
)

// TaskProgram is a script that runs from its top to its end, and may wait on the way. Any goroutine may use it.
type TaskProgram struct {
	program *Program
	// globals has those that its code names. A script cannot reach any other, so a task does not keep them.
	globals map[string]bool
	// libraries has the tables that all its tasks share. It is nil if the script may change one.
	libraries *VM
	memory    atomic.Int64 // of all its tasks
}

// CompileTask compiles a file and those that it requires, and runs none. The program is nil if any fault is more
// than a warning.
func CompileTask(api *API, main Source, find Finder) (*TaskProgram, []Fault) {
	c := newCompiler(api, []Source{main}, find)
	missing := c.addRequired()
	if c.broken {
		return nil, c.faults
	}
	c.compileFile = nil
	c.findGlobals()
	p := &TaskProgram{program: c.Program, globals: map[string]bool{}}
	c.eachGlobal(lua.OP_GETGLOBAL, func(name string, _ frame) { p.globals[name] = true })
	if libraries := c.newVM(Host{}); !mayChangeLibraries(c.sources, libraries.root.G.Global) {
		p.libraries = libraries
	}
	return p, slices.Concat(c.faults, missing, c.unknownGlobals())
}

// TaskHost is what a bot gives its script.
type TaskHost struct {
	Host
	// MayGoOn is asked after each [TaskSlice]. If it reports false, the task pauses until it is resumed.
	MayGoOn func() bool
}

// Task is one running copy of a [TaskProgram]. It is a coroutine of Go, and not of Lua, so it can wait anywhere: in
// pcall, in a file that is being required, or between two instructions. It runs only inside [Task.Resume], which
// one goroutine at a time may call. Close it when done.
type Task struct {
	program *TaskProgram
	vm      *VM
	mayGoOn func() bool

	next  func() (finished, ok bool)
	stop  func()
	yield func(finished bool) bool

	closed bool
	fault  *Fault
	memory int // as it was last counted
}

// NewTask returns a task that has yet to run.
func (p *TaskProgram) NewTask(host TaskHost) *Task {
	t := &Task{program: p, vm: p.program.emptyVM(host.Host), mayGoOn: host.MayGoOn}
	libraries, used := p.libraries, table.New(0)
	if libraries == nil {
		libraries = p.program.newVM(Host{})
	}
	for name, value := range table.Keyed(libraries.root.G.Global) {
		if p.globals[name.String()] {
			used.RawSetString(name.String(), value)
		}
	}
	t.vm.state = newState(taskThreadOptions)
	t.vm.root.G.Global, t.vm.root.Env, t.vm.stringMethods = used, used, libraries.stringMethods
	t.vm.root.SetMetatable(lua.LString(""), t.vm.stringMethods)
	t.vm.budget.task, t.vm.budget.left = t, Budget
	t.startSlice()
	t.next, t.stop = iter.Pull(t.run)
	return t
}

// Resume runs the task until it waits, pauses, finishes or fails. One that has finished starts again at its top,
// with the globals that it had. One that has failed is over. If the host panics, so does Resume.
func (t *Task) Resume() (finished bool, fault *Fault) {
	finished, _ = t.next()
	if t.vm.hostPanic != nil {
		panic(t.vm.hostPanic)
	}
	return finished, t.fault
}

// Close ends the task wherever it is. No more of the script runs.
func (t *Task) Close() {
	t.stop()
	t.program.memory.Add(int64(-t.memory))
	t.memory = 0
}

func (t *Task) run(yield func(finished bool) bool) {
	t.yield = yield
	main := t.program.program.chunks[0]
	for function := t.vm.root.NewFunctionFromProto(main); !t.ended(); {
		_, failure := t.vm.protect(function, nil, true)
		switch {
		case t.ended():
		case failure != nil:
			t.fault = new(faultOf(t.vm.described(failure), main.SourceName, 0))
		default:
			t.wait(true)
		}
	}
}

func (t *Task) ended() bool { return t.closed || t.fault != nil }

// Wait gives way until the task is next resumed. It is for the functions of a task's host. If the task is closed
// meanwhile, Wait does not return.
func (a Args) Wait() {
	a.vm.budget.task.wait(false)
	a.Charge(0)
}

// wait gives way, and then starts a new budget.
func (t *Task) wait(finished bool) {
	t.checkMemory()
	t.pause(finished)
	if b := &t.vm.budget; !t.ended() {
		t.vm.spent += Budget - b.left
		b.left = Budget
		t.startSlice()
	}
}

// pause gives way, unless the task has ended. It leaves one that has ended no budget, which pcall cannot catch.
func (t *Task) pause(finished bool) {
	if !t.ended() {
		t.closed = !t.yield(finished)
	}
	if t.ended() {
		t.vm.budget.left = -1
	}
}

func (t *Task) startSlice() { t.vm.budget.pauseAt = Budget - TaskSlice }

// endSlice asks for as many slices as the task has used, which after a costly call of the library are several.
func (t *Task) endSlice() {
	b := &t.vm.budget
	if b.left >= 0 {
		t.checkMemory()
	}
	for b.left >= 0 && b.left < b.pauseAt {
		b.pauseAt = max(b.pauseAt-TaskSlice, 0)
		if t.ended() || !t.mayGoOn() {
			t.pause(false)
		}
	}
}

func (t *Task) reasonToEnd() error {
	if t.ended() {
		return errTaskEnded
	}
	return errNeverWaits
}

// checkMemory fails a task that keeps too much. It is cheap, as it seldom counts.
func (t *Task) checkMemory() {
	vm := t.vm
	spent := vm.spent + Budget - vm.budget.left
	if t.ended() || spent-vm.measuredAt < minTaskMeasure+t.memory/bytesPerMeasure {
		return
	}
	c := vm.measure()
	shared := t.program.memory.Add(int64(c.total - t.memory))
	vm.measuredAt, t.memory = spent, c.total
	switch {
	case c.total > MaxTaskMemory:
		t.fault = c.blame(fmt.Sprintf("the script keeps more than %d MiB", MaxTaskMemory>>20))
	case c.total > smallTaskMemory && shared > maxSharedMemory:
		t.fault = c.blame(fmt.Sprintf("all copies of the script keep more than %d MiB", maxSharedMemory>>20))
	}
}
