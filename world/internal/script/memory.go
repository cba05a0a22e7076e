package script

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickhold/tickhold/world/internal/script/table"
)

const (
	// MaxMemory is how many bytes the scripts of one VM may keep from call to call.
	MaxMemory = 32 << 20
	// An instruction can make only some hundred bytes, so it is enough to count them after every measureEvery.
	measureEvery = Budget
	// A string of sharedString bytes or more is counted once, however many places hold it.
	sharedString = 64
	// The sizes of a string without its bytes, of a function, and of one of its upvalues.
	stringSize, functionSize, upvalueSize = 24, 64, 56
	// The sizes of a thread without its registers, and of one of those with its share of the stacks of calls.
	threadSize, registerSize = 4096, 48
)

// RestartIfFull starts the VM again if its scripts keep more than [MaxMemory], and then returns a fault that names
// the variable that kept most. It is for the time between calls, and is cheap as it seldom counts.
func (vm *VM) RestartIfFull() *Fault {
	if vm.depth > 0 || vm.spent-vm.measuredAt < measureEvery {
		return nil
	}
	vm.measuredAt = vm.spent
	fault := vm.checkMemory()
	if fault != nil {
		fault.Message += "; this shard's scripts start again, with new variables"
		vm.open()
		vm.load()
	}
	return fault
}

func (vm *VM) checkMemory() *Fault {
	c := vm.measure()
	if c.total <= MaxMemory {
		return nil
	}
	return c.blame(fmt.Sprintf("scripts keep more than %d MiB", MaxMemory>>20))
}

// blame returns a fault at the variable that keeps most.
func (c *memoryCounter) blame(problem string) *Fault {
	largest := slices.MaxFunc(c.owners, func(a, b owner) int { return cmp.Compare(c.sizes[a], c.sizes[b]) })
	return &Fault{File: largest.file, Line: largest.line, Message: problem + ", and " + largest.what + " keeps most"}
}

// owner is a variable that keeps memory reachable.
type owner struct {
	file string
	line int
	what string
}

// memoryCounter adds up all that scripts can still reach. It follows tables in their own order and estimates sizes by
// counting, so the same calls give the same sum on any machine.
type memoryCounter struct {
	total   int
	owners  []owner // in the order that they were met
	sizes   map[owner]int
	seen    map[unsafe.Pointer]struct{}
	waiting []root
	// named has the functions whose upvalues have become owners.
	named map[*lua.FunctionProto]bool
}

// root is a value and its owner.
type root struct {
	value lua.LValue
	owner owner
}

func (vm *VM) measure() *memoryCounter {
	c := &memoryCounter{sizes: map[owner]int{}, seen: map[unsafe.Pointer]struct{}{}}
	c.named = map[*lua.FunctionProto]bool{}
	for _, file := range vm.loaded {
		c.waiting = append(c.waiting, root{file.value, owner{file.chunk.SourceName, 1, "what this file returns"}})
	}
	for name, value := range table.Keyed(vm.root.G.Global) {
		at := vm.program.placeOf(name.String())
		c.waiting = append(c.waiting, root{value, owner{at.File, at.Line, "the global " + quoted(name.String())}})
	}
	for i, h := range vm.handlers {
		c.waiting = append(c.waiting, root{vm.functions[i], owner{h.File, h.Line, "this handler"}})
	}
	at := vm.program.placeOf("string")
	c.waiting = append(c.waiting, root{vm.stringMethods, owner{at.File, at.Line, "the metatable of strings"}})
	for _, thread := range vm.threads[:vm.depth] { // only a task is measured while calls are under way
		c.addStack(thread)
	}
	for i := 0; i < len(c.waiting); i++ {
		r := c.waiting[i]
		if _, known := c.sizes[r.owner]; !known {
			c.owners = append(c.owners, r.owner)
		}
		size := c.reach(r.value)
		c.sizes[r.owner] += size
		c.total += size
	}
	return c
}

// addStack counts each local of the calls on a thread as an owner, and the rest of its stack as one more.
func (c *memoryCounter) addStack(thread *lua.LState) {
	at, _ := innermostFrame(thread)
	for level := range maxFrames {
		f, found := frameAt(thread, level)
		info, _ := thread.GetStack(level)
		for i := 1; found; i++ {
			name, value := thread.GetLocal(info, i)
			if identifier.MatchString(name) {
				c.waiting = append(c.waiting, root{value, owner{f.File, f.Line, "the local " + quoted(name)}})
			}
			found = name != ""
		}
	}
	registers := registersOf(thread)
	c.total += threadSize + registerSize*len(registers)
	for _, value := range registers {
		if value != nil && value != lua.LNil {
			c.waiting = append(c.waiting, root{value, owner{at.File, at.Line, "a call that is under way"}})
		}
	}
}

// registersOf returns the whole stack of a thread. gopher-lua shows only its locals, and not the values of "...".
func registersOf(thread *lua.LState) []lua.LValue {
	array := reflect.ValueOf(thread).Elem().FieldByName("reg").Elem().FieldByName("array")
	return unsafe.Slice((*lua.LValue)(array.UnsafePointer()), array.Len())
}

// isNew reports whether something is met for the first time.
func (c *memoryCounter) isNew(address unsafe.Pointer) bool {
	before := len(c.seen)
	c.seen[address] = struct{}{}
	return len(c.seen) > before
}

// reach returns the size of all that is reached through a value, and has not been counted.
func (c *memoryCounter) reach(from lua.LValue) (size int) {
	var stack []lua.LValue
	meet := func(value lua.LValue) {
		switch v := value.(type) {
		case lua.LString:
			size += stringSize
			if len(v) < sharedString || c.isNew(unsafe.Pointer(unsafe.StringData(string(v)))) {
				size += len(v)
			}
		case *lua.LTable:
			if c.isNew(unsafe.Pointer(v)) {
				stack = append(stack, v)
			}
		case *lua.LFunction:
			if c.isNew(unsafe.Pointer(v)) {
				stack = append(stack, v)
			}
		}
	}
	for meet(from); len(stack) > 0; {
		value := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		switch v := value.(type) {
		case *lua.LTable:
			size += table.Size(v)
			table.Held(v, meet)
		case *lua.LFunction:
			size += functionSize + upvalueSize*len(v.Upvalues)
			c.addUpvalues(v, meet)
		}
	}
	return size
}

// addUpvalues counts each upvalue of a function's first closure as an owner. The upvalues of its other
// closures are charged to the variable that holds those closures.
func (c *memoryCounter) addUpvalues(f *lua.LFunction, meet func(lua.LValue)) {
	first := !f.IsG && !c.named[f.Proto]
	for i, upvalue := range f.Upvalues {
		if first {
			c.named[f.Proto] = true
			what := "the local " + quoted(f.Proto.DbgUpvalues[i]) + " that this function uses"
			c.waiting = append(c.waiting, root{upvalue.Value(), owner{f.Proto.SourceName, f.Proto.LineDefined, what}})
		} else {
			meet(upvalue.Value())
		}
	}
}
