package script

import (
	"cmp"
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

const (
	// maxCalls is how deep functions may call each other, and maxRegisters how many values all those calls may hold.
	maxCalls, maxRegisters = 10_000, 1 << 18
	// maxProtected is how deep pcall may nest. The first keptThreads of its threads are kept from call to call.
	maxProtected, keptThreads = 200, 8
	// threadCost is the cost, in instructions, of each thread that is not kept.
	threadCost = 500
	// noTraceback stands in for an empty one, for which gopher-lua would make its own in quadratic time.
	noTraceback = "-"
)

var threadOptions = lua.Options{
	SkipOpenLibs: true, MinimizeStackMemory: true, CallStackSize: maxCalls + 16,
	RegistrySize: 256, RegistryMaxSize: maxRegisters, RegistryGrowStep: 4096,
}

// protect calls a function, and returns its error in place of raising it. That has a traceback if one is wanted.
//
// Each protected call has a thread of its own, because gopher-lua answers an error by closing every upvalue of its
// thread, those of the callers too.
func (vm *VM) protect(f lua.LValue, args []lua.LValue, traced bool) (results []lua.LValue, failure *lua.ApiError) {
	if vm.depth == maxProtected {
		return nil, failureOf(fmt.Errorf("pcall is nested more than %d deep", maxProtected))
	}
	if vm.depth == len(vm.threads) {
		thread, _ := vm.root.NewThread()
		thread.SetContext(&vm.budget)
		vm.threads = append(vm.threads, thread)
		if vm.depth >= keptThreads {
			vm.budget.left -= threadCost
		}
	}
	thread, entry := vm.threads[vm.depth], untracedEntry
	if traced {
		entry = tracedEntry
	}
	thread.Push(entry)
	thread.Push(f)
	for _, arg := range args {
		thread.Push(arg)
	}
	vm.depth++
	if err := thread.PCall(1+len(args), lua.MultRet, nil); err != nil {
		failure = failureOf(err)
	}
	vm.depth--
	for i := range thread.GetTop() {
		results = append(results, thread.Get(i+1))
	}
	thread.SetTop(0)
	if vm.depth == 0 && len(vm.threads) > keptThreads {
		clear(vm.threads[keptThreads:])
		vm.threads = vm.threads[:keptThreads]
	}
	return results, failure
}

func failureOf(err error) *lua.ApiError {
	if raised, ok := err.(*lua.ApiError); ok { //nolint:errorlint // gopher-lua does not wrap it
		return raised
	}
	return &lua.ApiError{Object: lua.LString(err.Error())}
}

var tracedEntry, untracedEntry = entry(true), entry(false)

// entry returns the outermost function of a thread. It calls its first argument with the others, and sees an error
// while the calls that led to it are still there.
func entry(traced bool) *lua.LFunction {
	return &lua.LFunction{IsG: true, GFunction: func(l *lua.LState) int {
		defer func() {
			if cause := recover(); cause != nil {
				failure := raised(l, cause)
				failure.StackTrace = noTraceback
				if traced {
					failure.StackTrace = cmp.Or(traceback(l), noTraceback)
				}
				panic(failure)
			}
		}()
		l.Call(l.GetTop()-1, lua.MultRet)
		return l.GetTop()
	}}
}

// raised returns a panic as an error of Lua. gopher-lua answers too many calls with a plain panic, which leaves the
// thread's upvalues open and names no place.
func raised(l *lua.LState, cause any) (failure *lua.ApiError) {
	failure, ok := cause.(*lua.ApiError)
	if ok {
		if text, _ := failure.Object.(lua.LString); !strings.HasSuffix(string(text), ": registry overflow") {
			return failure
		}
	}
	if ok || cause == "lua callstack overflow" {
		cause = "stack overflow; does a function call itself with no end?"
	}
	defer func() {
		failure, ok = recover().(*lua.ApiError)
		if !ok { // the innermost call had not begun, and has no line
			failure = &lua.ApiError{Object: lua.LString(fmt.Sprint(cause))}
		}
	}()
	l.RaiseError("%v", cause)
	return nil
}
