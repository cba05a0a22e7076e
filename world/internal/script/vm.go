package script

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime/debug"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickhold/tickhold/world/internal/fold"
	"github.com/tickhold/tickhold/world/suggest"
)

// Host is what a zone or a bot gives its scripts.
type Host struct {
	// Call does the function of the API that has a name, and returns its results.
	Call   func(name string, args Args) []any
	Print  func(file string, line int, text string)
	Random *rand.Rand
}

// maxEvents is how deep the events that handlers raise may nest.
const maxEvents = 8

// VM is one running copy of a program. Only one goroutine may use it.
type VM struct {
	program   *Program
	host      Host
	budget    budget
	hostPanic any // a panic of the host, while it unwinds through the interpreter
	// spent is the instructions of all calls, and measuredAt what that was when memory was last counted.
	spent, measuredAt int
	state
}

// state is the part of a VM that a restart makes anew.
type state struct {
	root          *lua.LState
	stringMethods *lua.LTable
	threads       []*lua.LState
	depth, events int // how many protected calls, and how many handlers, are under way
	loading       bool

	loaded   []loadedFile
	loadedAt map[*lua.FunctionProto]int
	running  []string // the files that are being run, each for the one before

	handlers  []Handler
	functions []*lua.LFunction // by the index of a handler
}

// New returns a VM in which the program's files have been run.
func (p *Program) New(host Host) *VM {
	vm := p.newVM(host)
	vm.load() // it cannot fail, since it ran in Compile and cannot see the host
	return vm
}

func (p *Program) newVM(host Host) *VM {
	vm := p.emptyVM(host)
	vm.open()
	return vm
}

func (p *Program) emptyVM(host Host) *VM {
	vm := &VM{program: p, host: host}
	vm.budget = budget{Context: context.Background(), vm: vm}
	return vm
}

func newState(threads lua.Options) state {
	// The root state runs no code, so it needs no stack. Its threads get the options that it has when they are made.
	root := lua.NewState(lua.Options{SkipOpenLibs: true, CallStackSize: 1, RegistrySize: 128})
	root.Options, root.G.Registry = threads, nil
	return state{root: root, loadedAt: map[*lua.FunctionProto]int{}}
}

// open gives the VM the libraries and the table of its API, and nothing else.
func (vm *VM) open() {
	vm.state = newState(threadOptions)
	vm.openLibraries()
	root, api := vm.root, vm.program.api
	functions := root.CreateTable(0, len(api.Functions))
	for i, name := range api.Functions {
		functions.RawSetString(name, api.values[i])
	}
	if api == gameAPI {
		functions.RawSetString("on", root.NewFunction(vm.register))
	}
	root.SetGlobal(api.table, functions)
}

func (vm *VM) load() (faults []Fault) {
	host := vm.host
	vm.loading, vm.host = true, Host{Random: rand.New(rand.NewPCG(0, 0))}
	for _, chunk := range vm.program.chunks {
		vm.budget.left = Budget
		run := builtin(func(c call) int { return c.result(vm.runFile(c, chunk, moduleName(chunk.SourceName))) })
		if _, err := vm.protect(run.function(), nil, true); err != nil {
			faults = append(faults, faultOf(vm.described(err), chunk.SourceName, 0))
		}
	}
	vm.loading, vm.host = false, host
	return faults
}

// register is game.on.
func (vm *VM) register(l *lua.LState) int {
	name, f, h := l.CheckString(1), l.CheckFunction(min(max(l.GetTop(), 2), 3)), Handler{index: len(vm.handlers)}
	h.Event = Event(name)
	_, known := subjects[h.Event]
	switch {
	case !vm.loading:
		l.RaiseError("game.on belongs at the top of a file, not in a handler")
	case !known:
		l.RaiseError("there is no event %q%s", name, suggest.Hint(name, eventNames()))
	case l.GetTop() > 2 && h.Event.Subject() == "":
		l.RaiseError("the event %q has no subject; write game.on(%[1]q, function(event) ... end)", name)
	case l.GetTop() > 2:
		h.Subject = fold.Key(l.CheckString(2))
	}
	place, _ := innermostFrame(l)
	h.File, h.Line = place.File, place.Line
	vm.handlers, vm.functions = append(vm.handlers, h), append(vm.functions, f)
	return 0
}

func (vm *VM) callHost(l *lua.LState, name string) int {
	if vm.loading {
		l.RaiseError(`game.%s needs a shard; call it in a handler, such as game.on("start", function() ... end)`, name)
	}
	defer func() {
		cause := recover()
		if _, raised := cause.(*lua.ApiError); cause != nil && !raised && vm.hostPanic == nil {
			vm.hostPanic, vm.budget.left = fmt.Sprintf("%v\n%s", cause, debug.Stack()), -1
		}
		if cause != nil {
			panic(cause)
		}
	}()
	vm.charge(l, functionCost)
	results := vm.host.Call(name, Args{vm, l, name})
	for _, result := range results {
		l.Push(vm.toLua(result))
	}
	return len(results)
}

// Call calls a handler with an event. Its answer is nil, a bool, a float64, a string, or
// for a table, [JSON]. A call from within another shares that one's budget. If the host
// panics, so does Call.
func (vm *VM) Call(h Handler, event Table) (answer any, fault *Fault) {
	if vm.depth == 0 {
		vm.budget.left = Budget
		defer func() { vm.spent += Budget - max(vm.budget.left, 0) }()
	}
	if vm.events == maxEvents {
		message := fmt.Sprintf("events are nested more than %d deep", maxEvents)
		return nil, &Fault{File: h.File, Line: h.Line, Message: message}
	}
	vm.events++
	results, failure := vm.protect(vm.functions[h.index], []lua.LValue{vm.toLua(event)}, true)
	vm.events--
	if vm.hostPanic != nil {
		panic(vm.hostPanic)
	}
	if failure != nil {
		return nil, new(faultOf(vm.described(failure), h.File, h.Line))
	}
	if len(results) == 0 {
		return nil, nil
	}
	answer, err := vm.fromLua(results[0])
	if err != nil {
		return nil, &Fault{File: h.File, Line: h.Line, Message: err.Error()}
	}
	return answer, nil
}

// Spent returns how many instructions all calls have taken.
func (vm *VM) Spent() int { return vm.spent }
