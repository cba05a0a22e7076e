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
	// functionCost is that of a function of the game.
	functionCost = 20
	// An instruction buys so many bytes that are copied or that are read one by one, so many values that are passed on,
	// and so many items that move up or down in their list.
	bytesPerInstruction, bytesPerScan, valuesPerInstruction, itemsPerMove = 32, 8, 8, 32
)

// budget counts instructions. The interpreter asks its context for Done before each one,
// which makes the count exact, and pcall cannot escape it.
type budget struct {
	context.Context
	left int
	vm   *VM
}

var (
	spent      = func() chan struct{} { c := make(chan struct{}); close(c); return c }()
	errRunaway = fmt.Errorf("it ran for more than %d instructions; is there a loop with no end?", Budget)
)

func (b *budget) Done() <-chan struct{} {
	if b.left--; b.left < 0 {
		return spent
	}
	return nil
}

func (b *budget) Err() error { return errRunaway }

// charge takes the cost of work that is about to be done outside the interpreter.
func (vm *VM) charge(l *lua.LState, instructions int) {
	if vm.budget.left -= instructions; vm.budget.left < 0 {
		l.RaiseError("%v", errRunaway)
	}
}
