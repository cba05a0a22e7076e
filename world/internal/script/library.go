package script

import (
	"math"
	"math/bits"
	"regexp"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// allowed is the part of each standard library that scripts get as it is. The rest is
// left out, or is replaced below by something that is bounded and repeatable.
var allowed = map[string]string{
	"":       "assert error getmetatable ipairs next pairs rawequal rawget rawset select setmetatable tonumber type",
	"math":   "abs acos asin atan atan2 ceil cos deg exp floor fmod huge log log10 max min modf pi pow rad sin sqrt tan",
	"string": "char len sub",
	"table":  "getn",
}

func (vm *VM) openLibraries() {
	l := vm.root
	for _, open := range []lua.LGFunction{lua.OpenBase, lua.OpenMath, lua.OpenString, lua.OpenTable} {
		l.Push(l.NewFunction(open))
		l.Call(0, 0)
	}
	standard := l.G.Global
	l.G.Global = l.NewTable()
	l.Env = l.G.Global
	for _, name := range []string{"", "math", "string", "table"} {
		from, to := standard, l.G.Global
		if name != "" {
			from, to = standard.RawGetString(name).(*lua.LTable), l.NewTable()
			l.G.Global.RawSetString(name, to)
		}
		for member := range strings.FieldsSeq(allowed[name]) {
			to.RawSetString(member, from.RawGetString(member))
		}
		for _, r := range replacements[name] {
			original, _ := from.RawGetString(r.name).(*lua.LFunction)
			to.RawSetString(r.name, l.NewFunction(func(l *lua.LState) int { return r.run(vm, l, original) }))
		}
	}
	methods := l.NewTable()
	methods.RawSetString("__index", l.GetGlobal("string"))
	l.SetMetatable(lua.LString(""), methods)
}

type replacement struct {
	name string
	run  func(vm *VM, l *lua.LState, original *lua.LFunction) int
}

var replacements = map[string][]replacement{
	"":     {{"pcall", pcall}, {"print", logText}, {"tostring", toString}, {"unpack", unpack}, {concatName, concat}},
	"math": {{"random", random}},
	"string": {
		{"byte", perByte}, {"lower", perByte}, {"upper", perByte}, {"reverse", perByte}, {"rep", repeat}, {"format", format},
		{"find", find}, {"match", noPatterns}, {"gmatch", noPatterns}, {"gsub", noPatterns},
	},
	"table": {{"concat", join}, {"insert", shift(2)}, {"remove", shift(1)}, {"sort", sort}},
}

func pcall(vm *VM, l *lua.LState, _ *lua.LFunction) int {
	var args []lua.LValue
	for i := 2; i <= l.GetTop(); i++ {
		args = append(args, l.Get(i))
	}
	results, err := vm.protect(l.CheckAny(1), args...)
	if l.Push(lua.LBool(err == nil)); err != nil {
		if vm.budget.left < 0 {
			l.Error(thrown(err), 0)
		}
		vm.charge(l, 10*functionCost) // to raise an error is slow
		results = []lua.LValue{thrown(err)}
	}
	for _, result := range results {
		l.Push(result)
	}
	return 1 + len(results)
}

// plain returns a value as text, with no address in it.
func plain(v lua.LValue) string {
	if v.Type() > lua.LTString {
		return v.Type().String()
	}
	return v.String()
}

func textOf(l *lua.LState, v lua.LValue) string {
	if l.GetMetaField(v, "__tostring") != lua.LNil {
		v = l.ToStringMeta(v)
	}
	return plain(v)
}

func toString(_ *VM, l *lua.LState, _ *lua.LFunction) int {
	l.Push(lua.LString(textOf(l, l.CheckAny(1))))
	return 1
}

func logText(vm *VM, l *lua.LState, _ *lua.LFunction) int {
	vm.charge(l, 10*functionCost)
	var words []string
	for i := range l.GetTop() {
		words = append(words, textOf(l, l.Get(i+1)))
		vm.chargeString(l, float64(len(words[i])))
	}
	if file, line, _ := split(l.Where(1) + " "); vm.host.Print != nil {
		vm.host.Print(file, line, strings.Join(words, " "))
	}
	return 0
}

func unpack(vm *VM, l *lua.LState, original *lua.LFunction) int {
	vm.charge(l, max(min(l.OptInt(3, l.CheckTable(1).Len())-l.OptInt(2, 1), Budget+1), 0))
	return original.GFunction(l)
}

func concat(vm *VM, l *lua.LState, _ *lua.LFunction) int {
	a, b := l.Get(1), l.Get(2)
	for _, v := range []lua.LValue{a, b} {
		if method := l.GetMetaField(v, "__concat"); method != lua.LNil {
			_ = l.CallByParam(lua.P{Fn: method, NRet: 1}, a, b) // unprotected, so an error passes through
			return 1
		}
	}
	if !lua.LVCanConvToString(a) || !lua.LVCanConvToString(b) {
		l.RaiseError(`".." cannot join %s and %s`, a.Type(), b.Type())
	}
	first, second := a.String(), b.String()
	vm.chargeString(l, float64(len(first)+len(second)))
	l.Push(lua.LString(first + second))
	return 1
}

func random(vm *VM, l *lua.LState, _ *lua.LFunction) int {
	if l.GetTop() == 0 {
		l.Push(lua.LNumber(vm.host.Random.Float64()))
		return 1
	}
	low, high := 1.0, math.Floor(float64(l.CheckNumber(min(l.GetTop(), 2))))
	if l.GetTop() > 1 {
		low = math.Floor(float64(l.CheckNumber(1)))
	}
	if !(low <= high && high-low < 1<<53) {
		l.RaiseError("math.random cannot choose from %v to %v", low, high)
	}
	l.Push(lua.LNumber(low + float64(vm.host.Random.Int64N(int64(high-low)+1))))
	return 1
}

func perByte(vm *VM, l *lua.LState, original *lua.LFunction) int {
	vm.chargeString(l, float64(len(l.CheckString(1))))
	return original.GFunction(l)
}

func repeat(vm *VM, l *lua.LState, original *lua.LFunction) int {
	vm.chargeString(l, float64(len(l.CheckString(1)))*float64(l.CheckInt(2)))
	return original.GFunction(l)
}

// directive matches each one of a format, and captures those of Lua, whose widths are small.
var directive = regexp.MustCompile(`%(%|[-+ #0]*\d{0,2}(?:\.\d{0,2})?[cdeEfgGioqsxX])?`)

func format(vm *VM, l *lua.LState, original *lua.LFunction) int {
	pattern := l.CheckString(1)
	size, next := len(pattern), 2
	vm.charge(l, functionCost+size/4)
	for _, match := range directive.FindAllStringSubmatch(pattern, -1) {
		switch rest := match[1]; {
		case rest == "":
			l.RaiseError("%.40q is not a valid format", pattern)
		case rest == "%":
			continue
		case strings.HasSuffix(rest, "s") || strings.HasSuffix(rest, "q"):
			l.Replace(next, lua.LString(textOf(l, l.CheckAny(next))))
		default:
			l.Replace(next, l.CheckNumber(next))
		}
		size, next = size+len(l.Get(next).String()), next+1
		vm.chargeString(l, float64(size))
	}
	original.GFunction(l)
	vm.chargeString(l, float64(len(l.Get(-1).String())))
	return 1
}

func find(vm *VM, l *lua.LState, _ *lua.LFunction) int {
	text, part, from := l.CheckString(1), l.CheckString(2), l.OptInt(3, 1)
	if !lua.LVAsBool(l.Get(4)) && strings.ContainsAny(part, "^$*+?.([%-") {
		return noPatterns(vm, l, nil)
	}
	if vm.charge(l, len(text)/bytesPerInstruction); from < 0 {
		from += len(text) + 1
	}
	from = min(max(from, 1), len(text)+1)
	at := strings.Index(text[from-1:], part)
	if at < 0 {
		l.Push(lua.LNil)
		return 1
	}
	l.Push(lua.LNumber(from + at))
	l.Push(lua.LNumber(from + at + len(part) - 1))
	return 2
}

func noPatterns(_ *VM, l *lua.LState, _ *lua.LFunction) int {
	l.RaiseError("scripts have no patterns, as one match can take seconds; use string.find(text, part, 1, true) and string.sub")
	return 0
}

func join(vm *VM, l *lua.LState, _ *lua.LFunction) int {
	list, between := l.CheckTable(1), l.OptString(2, "")
	var text strings.Builder
	for i, last := l.OptInt(3, 1), l.OptInt(4, list.Len()); i <= last; i++ {
		item := list.RawGetInt(i)
		if vm.charge(l, 1); !lua.LVCanConvToString(item) {
			l.RaiseError("table.concat cannot join item %d, which is %s", i, item.Type())
		}
		if text.WriteString(item.String()); i < last {
			text.WriteString(between)
		}
		if text.Len() > MaxString {
			break
		}
	}
	vm.chargeString(l, float64(text.Len()))
	l.Push(lua.LString(text.String()))
	return 1
}

// shift replaces insert or remove, which move items if they get more than so many arguments.
func shift(atTheEnd int) func(*VM, *lua.LState, *lua.LFunction) int {
	return func(vm *VM, l *lua.LState, original *lua.LFunction) int {
		length := l.CheckTable(1).Len()
		if l.GetTop() > atTheEnd {
			vm.charge(l, length/bytesPerInstruction)
		}
		if atTheEnd == 2 && length >= maxList {
			l.RaiseError("a list holds at most %d items", maxList)
		}
		return original.GFunction(l)
	}
}

func sort(vm *VM, l *lua.LState, original *lua.LFunction) int {
	n := l.CheckTable(1).Len()
	vm.charge(l, n*bits.Len(uint(n)))
	return original.GFunction(l)
}
