package script

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickhold/tickhold/world/internal/script/number"
	"github.com/tickhold/tickhold/world/internal/script/syntax"
	"github.com/tickhold/tickhold/world/internal/script/table"
)

// operators is what corrected code calls.
var operators = map[syntax.Operator]builtin{
	syntax.Add: add, syntax.Subtract: subtract, syntax.Multiply: multiply, syntax.Divide: divide, syntax.Modulo: modulo,
	syntax.Power: power, syntax.Concat: concat, syntax.Length: length, syntax.Get: get, syntax.Set: set,
	syntax.Bound: bound, syntax.Pass: pass, syntax.Key: holdKey, syntax.Finish: finishTable,
}

// linkOperator gives the overhead back to the budget, so that an operator costs a script the same however it is done.
func linkOperator(operator syntax.Operator, overhead int) *lua.LFunction {
	run := operators[operator]
	return &lua.LFunction{IsG: true, GFunction: func(l *lua.LState) int {
		b := l.Context().(*budget)
		b.left += overhead
		return run(call{l, b.vm})
	}}
}

// arithmetic returns an operator of two numbers. It also serves as a metamethod of strings, which gopher-lua would read
// as Go reads numbers.
func arithmetic(event string, compute func(c call, a, b float64) float64) builtin {
	unary := event == "__unm"
	return func(c call) int {
		a, b := c.Get(1), c.Get(2)
		if unary {
			b = a
		}
		x, first := c.asNumber(a)
		y, second := c.asNumber(b)
		if first && second {
			return c.result(lua.LNumber(compute(c, x, y)))
		}
		for _, v := range [...]lua.LValue{a, b} {
			if method := c.metamethod(v, event); method != lua.LNil && v.Type() != lua.LTString {
				return c.result(c.invoke(method, a, b))
			}
		}
		if first {
			a = b
		}
		c.RaiseError("attempt to perform arithmetic on a %s value", a.Type())
		return 0
	}
}

var (
	add      = arithmetic("__add", func(_ call, a, b float64) float64 { return a + b })
	subtract = arithmetic("__sub", func(_ call, a, b float64) float64 { return a - b })
	multiply = arithmetic("__mul", func(_ call, a, b float64) float64 { return a * b })
	divide   = arithmetic("__div", func(_ call, a, b float64) float64 { return a / b })
	modulo   = arithmetic("__mod", func(_ call, a, b float64) float64 { return number.Modulo(a, b) })
	power    = arithmetic("__pow", raise)
	negate   = arithmetic("__unm", func(_ call, a, _ float64) float64 { return -a })

	// stringArithmetic is the operators that the interpreter may be left to do on a string.
	stringArithmetic = []member{{"__add", add}, {"__sub", subtract}, {"__unm", negate}}
)

func raise(c call, a, b float64) float64 {
	result, slow := number.Power(a, b)
	if slow {
		c.charge(logarithmCost)
	}
	return result
}

// concat joins from the right, and each run of strings and numbers at once.
func concat(c call) int {
	var room [8]string
	right := c.Get(-1)
	for i := c.GetTop() - 1; i > 0; {
		first := i + 1
		for first > 1 && lua.LVCanConvToString(right) && lua.LVCanConvToString(c.Get(first-1)) {
			first--
		}
		if first > i {
			right = concatByMetamethod(c, c.Get(i), right)
			i--
			continue
		}
		c.Replace(i+1, right)
		parts, size := room[:0], 0
		for j := first; j <= i+1; j++ {
			parts = append(parts, c.text(j))
			size += len(parts[len(parts)-1])
		}
		c.chargeString(size)
		right, i = lua.LString(strings.Join(parts, "")), first-1
	}
	return c.result(right)
}

func concatByMetamethod(c call, a, b lua.LValue) lua.LValue {
	for _, v := range [...]lua.LValue{a, b} {
		if method := c.metamethod(v, "__concat"); method != lua.LNil {
			return c.invoke(method, a, b)
		}
	}
	c.RaiseError(`".." cannot join %s and %s`, a.Type(), b.Type())
	return nil
}

func length(c call) int {
	switch v := c.Get(1).(type) {
	case *lua.LTable:
		return c.result(lua.LNumber(table.Len(v)))
	case lua.LString:
		return c.result(lua.LNumber(len(v)))
	}
	c.RaiseError("attempt to get length of a %s value", c.Get(1).Type())
	return 0
}

// maxInherited is how many tables may pass a key on to each other by __index or __newindex.
const maxInherited = 100

func get(c call) int { return c.result(c.index(c.Get(1), c.Get(2))) }

func (c call) index(object, key lua.LValue) lua.LValue {
	for range maxInherited {
		t, isTable := object.(*lua.LTable)
		if isTable {
			if value := table.Get(t, key); value != lua.LNil {
				return value
			}
		}
		method := c.inherited(object, key, "__index")
		switch method.Type() {
		case lua.LTNil:
			return lua.LNil
		case lua.LTFunction:
			return c.invoke(method, object, key)
		}
		c.charge(1)
		object = method
	}
	c.RaiseError("loop in gettable")
	return nil
}

func set(c call) int {
	object, key, value := c.Get(1), c.Get(2), c.Get(3)
	for range maxInherited {
		method := c.inherited(object, key, "__newindex")
		if t, isTable := object.(*lua.LTable); isTable && (method == lua.LNil || table.Get(t, key) != lua.LNil) {
			c.rawSet(t, key, value)
			return 0
		}
		if method.Type() == lua.LTFunction {
			c.invoke(method, object, key, value)
			return 0
		}
		c.charge(1)
		object = method
	}
	c.RaiseError("loop in settable")
	return 0
}

// inherited returns the metamethod for a key that an object lacks. Only a table may have none.
func (c call) inherited(object, key lua.LValue, event string) lua.LValue {
	method := c.metamethod(object, event)
	if method == lua.LNil && object.Type() != lua.LTTable {
		c.RaiseError("attempt to index a %s value with key '%.40s'", object.Type(), plain(key))
	}
	return method
}

func bound(c call) int {
	if c.Get(1).Type() == lua.LTNumber {
		return 1
	}
	n, ok := c.asNumber(c.Get(1))
	if !ok {
		c.RaiseError("the start, limit and step of 'for' must be numbers, not %s", c.Get(1).Type())
	}
	return c.result(lua.LNumber(n))
}

func pass(c call) int {
	c.charge(c.GetTop() / valuesPerInstruction)
	return c.GetTop()
}

func holdKey(c call) int { return c.result(table.Hold(c.Get(1))) }

func finishTable(c call) int {
	t := c.CheckTable(1)
	c.charge(c.GetTop() / valuesPerInstruction)
	c.check(table.Finish(t, c.arguments(2)))
	return c.result(t)
}

// arguments returns those from the first that is wanted.
func (c call) arguments(first int) (values []lua.LValue) {
	for i := first; i <= c.GetTop(); i++ {
		values = append(values, c.Get(i))
	}
	return values
}
