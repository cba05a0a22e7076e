package script

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickhold/tickhold/world/internal/fold"
	"github.com/tickhold/tickhold/world/tomlfile"
)

// Host is what a zone gives its scripts.
type Host struct {
	// Call does the function of the table game that has a name, and returns its results.
	Call   func(name string, args Args) []any
	Print  func(file string, line int, text string)
	Random *rand.Rand
}

// maxDepth is how deep pcall, and events that handlers raise, may nest.
const maxDepth = 8

// VM is one running copy of a program. Only one goroutine may use it.
type VM struct {
	host Host
	root *lua.LState
	// Each protected call has a thread of its own, because gopher-lua answers an error by
	// closing every upvalue of its thread, those of the callers too.
	threads []*lua.LState
	depth   int
	budget  budget
	loading bool
	wrecked any // a panic of the host's, on its way through the interpreter

	handlers  []Handler
	functions []*lua.LFunction // by the index of a handler
	spent     int
}

// New returns a VM in which the program's files have been run.
func (p *Program) New(host Host) *VM {
	vm := newVM(host)
	vm.load(p.chunks) // it goes as it did in Compile, since it can see nothing of the host
	return vm
}

func newVM(host Host) *VM {
	vm := &VM{host: host, budget: budget{Context: context.Background()}}
	vm.root = lua.NewState(lua.Options{SkipOpenLibs: true, CallStackSize: 100, RegistrySize: 256, RegistryMaxSize: 1 << 14, RegistryGrowStep: 1024})
	vm.openLibraries()
	game := vm.root.NewTable()
	for _, name := range functions {
		game.RawSetString(name, vm.root.NewFunction(func(l *lua.LState) int { return vm.callHost(l, name) }))
	}
	game.RawSetString("on", vm.root.NewFunction(vm.register))
	vm.root.SetGlobal("game", game)
	return vm
}

func (vm *VM) load(chunks []*lua.FunctionProto) (faults []Fault) {
	host := vm.host
	vm.loading, vm.host = true, Host{Random: rand.New(rand.NewPCG(0, 0))}
	for _, chunk := range chunks {
		vm.budget.left = Budget
		if _, err := vm.protect(vm.root.NewFunctionFromProto(chunk)); err != nil {
			faults = append(faults, faultOf(err, chunk.SourceName, 0))
		}
	}
	vm.loading, vm.host = false, host
	return faults
}

// register is game.on.
func (vm *VM) register(l *lua.LState) int {
	var names []string
	for _, e := range events {
		names = append(names, e.name)
	}
	name, f, h := l.CheckString(1), l.CheckFunction(min(max(l.GetTop(), 2), 3)), Handler{index: len(vm.handlers)}
	at := slices.Index(names, name)
	switch h.Event = Event(at); {
	case !vm.loading:
		l.RaiseError("game.on belongs at the top of a file, not in a handler")
	case at < 0:
		l.RaiseError("there is no event %q%s", name, tomlfile.Suggest(name, names))
	case l.GetTop() > 2 && h.Event.Subject() == "":
		l.RaiseError("the event %q has no subject; write game.on(%[1]q, function(event) ... end)", name)
	case l.GetTop() > 2:
		h.Subject = fold.Key(l.CheckString(2))
	}
	h.File, h.Line, _ = split(l.Where(1) + " ")
	vm.handlers, vm.functions = append(vm.handlers, h), append(vm.functions, f)
	return 0
}

func (vm *VM) callHost(l *lua.LState, name string) int {
	if vm.loading {
		l.RaiseError(`game.%s needs a shard; call it in a handler, such as game.on("start", function() ... end)`, name)
	}
	defer func() {
		cause := recover()
		if _, raised := cause.(*lua.ApiError); cause != nil && !raised && vm.wrecked == nil {
			vm.wrecked, vm.budget.left = fmt.Sprintf("%v\n%s", cause, debug.Stack()), -1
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
	results, err := vm.protect(vm.functions[h.index], vm.toLua(event))
	if vm.wrecked != nil {
		panic(vm.wrecked)
	}
	if err == nil && len(results) > 0 {
		answer, err = fromLua(results[0])
	}
	if err != nil {
		return nil, new(faultOf(err, h.File, h.Line))
	}
	return answer, nil
}

// Spent returns how many instructions all calls have taken.
func (vm *VM) Spent() int { return vm.spent }

func (vm *VM) protect(f lua.LValue, args ...lua.LValue) (results []lua.LValue, err error) {
	if vm.depth == maxDepth {
		return nil, fmt.Errorf("pcall and events are nested more than %d deep", maxDepth)
	}
	if vm.depth == len(vm.threads) {
		thread, _ := vm.root.NewThread()
		thread.SetContext(&vm.budget)
		vm.threads = append(vm.threads, thread)
	}
	thread := vm.threads[vm.depth]
	vm.depth++
	err = thread.CallByParam(lua.P{Fn: f, NRet: lua.MultRet, Protect: true}, args...)
	vm.depth--
	for i := range thread.GetTop() {
		results = append(results, thread.Get(i+1))
	}
	thread.SetTop(0)
	return results, err
}

// thrown returns the value that an error was raised with.
func thrown(err error) lua.LValue {
	if raised, ok := errors.AsType[*lua.ApiError](err); ok {
		return raised.Object
	}
	return lua.LString(err.Error())
}

// faultOf places an error where it says that it is, or else at a file and a line.
func faultOf(err error, file string, line int) Fault {
	text := plain(thrown(err))
	if ownFile, ownLine, message := split(text); ownLine > 0 {
		file, line, text = ownFile, ownLine, message
	}
	return Fault{File: file, Line: line, Message: text}
}

var position = regexp.MustCompile(`(?s)^([^:\n]+):(\d+): (.*)`)

// split takes apart a text that begins as the interpreter begins its errors.
func split(text string) (file string, line int, rest string) {
	match := position.FindStringSubmatch(text)
	if match == nil {
		return "", 0, text
	}
	line, _ = strconv.Atoi(match[2])
	return match[1], line, match[3]
}
