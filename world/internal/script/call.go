package script

import (
	"fmt"
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickhold/tickhold/world/internal/script/number"
	"github.com/tickhold/tickhold/world/internal/script/table"
)

// call is a running function of the library. It reads arguments as Lua 5.1 does, counted from 1.
type call struct {
	*lua.LState
	vm *VM
}

// builtin is a function of the library. It returns how many results it has pushed.
type builtin func(c call) int

// function returns b as a value, which any number of VMs may share.
func (b builtin) function() *lua.LFunction {
	return &lua.LFunction{IsG: true, GFunction: func(l *lua.LState) int { return b(call{l, l.Context().(*budget).vm}) }}
}

func (c call) charge(instructions int) { c.vm.charge(c.LState, instructions) }

// chargeString takes the cost of a string that is about to be made.
func (c call) chargeString(size int) {
	c.checkSize(float64(size))
	c.charge(size / bytesPerInstruction)
}

func (c call) checkSize(size float64) {
	if size > MaxString {
		c.RaiseError("the string would have %.0f bytes, and may have %d", size, MaxString)
	}
}

func (c call) check(err error) {
	if err != nil {
		c.RaiseError("%v", err)
	}
}

func (c call) result(value lua.LValue) int {
	c.Push(value)
	return 1
}

func (c call) results(values ...lua.LValue) int {
	for _, value := range values {
		c.Push(value)
	}
	return len(values)
}

// invoke calls a function of the script, and returns its first result. An error passes through.
func (c call) invoke(f lua.LValue, args ...lua.LValue) lua.LValue {
	c.Push(f)
	c.Call(c.results(args...), 1)
	result := c.Get(-1)
	c.Pop(1)
	return result
}

// asText returns a string, or a number as one.
func asText(v lua.LValue) (text string, ok bool) {
	switch v := v.(type) {
	case lua.LString:
		return string(v), true
	case lua.LNumber:
		return number.Format(float64(v)), true
	}
	return "", false
}

// asNumber returns a number, or the one that a string spells.
func (c call) asNumber(v lua.LValue) (n float64, ok bool) {
	switch v := v.(type) {
	case lua.LNumber:
		return float64(v), true
	case lua.LString:
		c.charge(len(v) / bytesPerScan)
		return number.Parse(string(v))
	}
	return 0, false
}

// plain returns a value as text, with no address in it.
func plain(v lua.LValue) string {
	if text, ok := asText(v); ok {
		return text
	}
	if v.Type() > lua.LTString {
		return v.Type().String()
	}
	return v.String()
}

func (c call) text(i int) string {
	text, ok := asText(c.Get(i))
	if !ok {
		c.TypeError(i, lua.LTString)
	}
	return text
}

func (c call) number(i int) float64 {
	n, ok := c.asNumber(c.Get(i))
	if !ok {
		c.TypeError(i, lua.LTNumber)
	}
	return n
}

// whole returns an argument without its fraction, within bounds at which no sum of two overflows.
func (c call) whole(i int) int {
	if n := c.number(i); !math.IsNaN(n) {
		return int(min(max(n, -math.MaxInt/4), math.MaxInt/4))
	}
	return 0
}

func (c call) wholeOr(i, otherwise int) int {
	if c.Get(i) == lua.LNil {
		return otherwise
	}
	return c.whole(i)
}

// metamethod returns a field of a value's metatable, or nil.
func (c call) metamethod(v lua.LValue, name string) lua.LValue {
	if t, ok := v.(*lua.LTable); ok && t.Metatable == lua.LNil {
		return lua.LNil
	}
	return c.GetMetaField(v, name)
}

// rawSet sets a key with no regard to the metatable. It charges for items that move between the table's parts.
func (c call) rawSet(t *lua.LTable, key, value lua.LValue) {
	if n, _ := key.(lua.LNumber); math.IsNaN(float64(n)) {
		c.RaiseError("table index is NaN")
	} else if key == lua.LNil {
		c.RaiseError("table index is nil")
	}
	before := table.Listed(t)
	err := table.Set(t, key, value)
	c.charge(max(table.Listed(t)-before, before-table.Listed(t)) / valuesPerInstruction)
	c.check(err)
}

func (c call) refuse(i int, format string, args ...any) { c.ArgError(i, fmt.Sprintf(format, args...)) }
