package script

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickhold/tickhold/world/internal/script/number"
	"github.com/tickhold/tickhold/world/internal/script/table"
)

// member is a function of a library. None is gopher-lua's own, as those read numbers and tables otherwise than
// Lua 5.1 does, and are not metered.
type member struct {
	name string
	run  builtin
}

// library returns a function that makes a new table of members. All those tables share their functions.
func library(members []member) func() *lua.LTable {
	var functions []*lua.LFunction
	for _, m := range members {
		functions = append(functions, m.run.function())
	}
	return func() *lua.LTable {
		t := table.New(0)
		for i, m := range members {
			t.RawSetString(m.name, functions[i])
		}
		return t
	}
}

var (
	newBaseLibrary, newMathLibrary    = library(baseLibrary), library(mathLibrary)
	newStringLibrary, newTableLibrary = library(stringLibrary), library(tableLibrary)
	newStringArithmetic               = library(stringArithmetic)
)

func (vm *VM) openLibraries() {
	globals, maths, texts := newBaseLibrary(), newMathLibrary(), newStringLibrary()
	maths.RawSetString("pi", lua.LNumber(math.Pi))
	maths.RawSetString("huge", lua.LNumber(math.Inf(1)))
	globals.RawSetString("next", nextFunction)
	globals.RawSetString("_VERSION", lua.LString("Lua 5.1"))
	globals.RawSetString("math", maths)
	globals.RawSetString("string", texts)
	globals.RawSetString("table", newTableLibrary())
	vm.root.G.Global, vm.root.Env = globals, globals

	vm.stringMethods = newStringArithmetic()
	vm.stringMethods.RawSetString("__index", texts)
	vm.root.SetMetatable(lua.LString(""), vm.stringMethods)
}

var baseLibrary = []member{
	{"assert", assert},
	{"error", throw},
	{"getmetatable", func(c call) int { return c.result(c.GetMetatable(c.CheckAny(1))) }},
	{"ipairs", func(c call) int { return c.results(nextItemFunction, c.CheckTable(1), lua.LNumber(0)) }},
	{"pairs", func(c call) int { return c.results(nextFunction, c.CheckTable(1), lua.LNil) }},
	{"pcall", pcall},
	{"print", logValues},
	{"rawequal", func(c call) int { return c.result(lua.LBool(c.CheckAny(1) == c.CheckAny(2))) }},
	{"rawget", func(c call) int { return c.result(table.Get(c.CheckTable(1), c.CheckAny(2))) }},
	{"rawset", rawSet},
	{"require", require},
	{"select", selectArguments},
	{"setmetatable", setMetatable},
	{"tonumber", toNumber},
	{"tostring", func(c call) int { return c.result(c.toString(c.CheckAny(1))) }},
	{"type", func(c call) int { return c.result(lua.LString(c.CheckAny(1).Type().String())) }},
	{"unpack", unpack},
}

var nextFunction, nextItemFunction = builtin(next).function(), builtin(nextItem).function()

func next(c call) int {
	key, value, steps, err := table.Next(c.CheckTable(1), c.Get(2))
	c.check(err)
	c.charge(1 + steps)
	if key == lua.LNil {
		return c.result(key)
	}
	return c.results(key, value)
}

func nextItem(c call) int {
	i := c.whole(2) + 1
	if value := table.At(c.CheckTable(1), i); value != lua.LNil {
		return c.results(lua.LNumber(i), value)
	}
	return 0
}

func assert(c call) int {
	switch {
	case lua.LVAsBool(c.CheckAny(1)):
	case c.Get(2) == lua.LNil:
		c.RaiseError("assertion failed!")
	default:
		c.RaiseError("%s", c.text(2))
	}
	return c.GetTop()
}

// throw is the function "error".
func throw(c call) int {
	value, level := c.Get(1), c.wholeOr(2, 1)
	if text, ok := asText(value); ok && level > 0 {
		if at, found := frameAt(c.LState, level); found {
			text = at.place() + ": " + text
		}
		c.charge(len(text) / bytesPerInstruction)
		value = lua.LString(text)
	}
	c.Error(value, 0)
	return 0
}

func pcall(c call) int {
	results, err := c.vm.protect(c.CheckAny(1), c.arguments(2), false)
	c.Push(lua.LBool(err == nil))
	if err != nil {
		if c.vm.budget.left < 0 {
			c.Error(err.Object, 0)
		}
		c.charge(10 * functionCost) // to raise an error is slow
		results = []lua.LValue{err.Object}
	}
	return 1 + c.results(results...)
}

func rawSet(c call) int {
	c.rawSet(c.CheckTable(1), c.CheckAny(2), c.CheckAny(3))
	return c.result(c.Get(1))
}

func selectArguments(c call) int {
	count := c.GetTop() - 1
	if text, _ := c.Get(1).(lua.LString); text != "" && text[0] == '#' {
		return c.result(lua.LNumber(count))
	}
	first := c.whole(1)
	if first < 0 {
		first += count + 1
	}
	if first < 1 {
		c.refuse(1, "index out of range")
	}
	return max(count-first+1, 0)
}

func setMetatable(c call) int {
	t, meta := c.CheckTable(1), c.CheckAny(2)
	if meta != lua.LNil && meta.Type() != lua.LTTable {
		c.refuse(2, "nil or table expected")
	}
	if c.metamethod(t, "__metatable") != lua.LNil {
		c.RaiseError("cannot change a protected metatable")
	}
	t.Metatable = meta
	return c.result(t)
}

func toNumber(c call) int {
	n, ok := c.asNumber(c.CheckAny(1))
	if base := c.wholeOr(2, 10); base < 2 || base > 36 {
		c.refuse(2, "base out of range")
	} else if base != 10 {
		n, ok = number.ParseBase(c.text(1), base)
	}
	if !ok {
		return c.result(lua.LNil)
	}
	return c.result(lua.LNumber(n))
}

func (c call) toString(v lua.LValue) lua.LValue {
	if method := c.metamethod(v, "__tostring"); method != lua.LNil {
		return c.invoke(method, v)
	}
	return lua.LString(plain(v))
}

func unpack(c call) int {
	t := c.CheckTable(1)
	first, last := c.wholeOr(2, 1), c.wholeOr(3, table.Len(t))
	count := max(last-first+1, 0)
	c.charge(min(count, Budget+1))
	if count > table.MaxList {
		c.RaiseError("too many results to unpack")
	}
	for i := first; i <= last; i++ {
		c.Push(table.At(t, i))
	}
	return count
}
