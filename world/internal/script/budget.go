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
	// maxList is the highest index that a table keeps in its array, where "#" stops.
	maxList = 1<<16 - 1
	// An instruction buys so many bytes of a string, and a function of the game costs so many.
	bytesPerInstruction, functionCost = 32, 20
)

func init() { lua.MaxArrayIndex = maxList + 1 } // or t[1e7] = 1 takes 790 MB

// budget counts instructions. The interpreter asks its context for Done before each one,
// which makes the count exact, and pcall cannot escape it.
type budget struct {
	context.Context
	left int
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

// chargeString takes the cost of a string that is about to be made.
func (vm *VM) chargeString(l *lua.LState, size float64) {
	if size > MaxString {
		l.RaiseError("the string would have %.0f bytes, and may have %d", size, MaxString)
	}
	vm.charge(l, max(int(size), 0)/bytesPerInstruction)
}
