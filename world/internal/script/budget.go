package script

import (
	"context"
	"fmt"

	lua "github.com/yuin/gopher-lua"
)

const (
	// Budget is how many instructions one call may take, with all that it calls.
	Budget = 200_000
	// MaxString is the size of the largest string that a script can make, in bytes.
	MaxString = 16 << 10
	// functionCost is the cost, in instructions, of calling a function of an API.
	functionCost = 20
	// One instruction pays for this many bytes copied or scanned, this many values passed on,
	// and this many items shifted in a list.
	bytesPerInstruction, bytesPerScan, valuesPerInstruction, itemsPerMove = 32, 8, 8, 32
)

// budget counts instructions. The interpreter asks its context for Done before each one,
// which makes the count exact, and pcall cannot escape it.
type budget struct {
	context.Context
	left int
	// pauseAt is the value of left below which a task's slice is over. It is 0 for a zone's scripts.
	pauseAt int
	vm      *VM
	task    *Task
}

var (
	spent      = func() chan struct{} { c := make(chan struct{}); close(c); return c }()
	errRunaway = fmt.Errorf("it ran for more than %d instructions; is there a loop with no end?", Budget)
)

func (b *budget) Done() <-chan struct{} {
	b.left--
	if b.left >= b.pauseAt {
		return nil
	}
	if b.task != nil {
		b.task.endSlice()
	}
	if b.left < 0 {
		return spent
	}
	return nil
}

func (b *budget) Err() error {
	if b.task != nil {
		return b.task.reasonToEnd()
	}
	return errRunaway
}

// charge takes the cost of work that is about to be done outside the interpreter.
func (vm *VM) charge(l *lua.LState, instructions int) {
	vm.budget.left -= instructions
	if vm.budget.left < 0 {
		l.RaiseError("%v", vm.budget.Err())
	}
}
