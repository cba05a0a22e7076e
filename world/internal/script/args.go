package script

import (
	"fmt"
	"math"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"
)

// Args is the arguments of a function of an API, counted from 1. A method that does not
// find what it is asked for ends the function with an error for the script, so read them
// all before changing anything.
type Args struct {
	vm   *VM
	l    *lua.LState
	name string
}

// Fail ends the function with an error for the script.
func (a Args) Fail(format string, args ...any) {
	a.l.RaiseError("%s.%s: %s", a.vm.program.api.table, a.name, fmt.Sprintf(format, args...))
}

func (a Args) refuse(i int, wanted string) {
	got := a.l.Get(i)
	if got.Type() == lua.LTString {
		a.Fail("argument %d must be %s, not %.40q", i, wanted, got.String())
	}
	a.Fail("argument %d must be %s, not %s", i, wanted, plain(got))
}

// Charge takes from the call's budget, for work that is about to be done.
func (a Args) Charge(instructions int) { a.vm.charge(a.l, instructions) }

// Extend adds to the call's budget. Whatever the call uses of the extra still counts as spent.
func (a Args) Extend(instructions int) {
	a.vm.budget.left += instructions
	a.vm.spent += instructions
}

// Has reports whether an argument is given, and is not nil.
func (a Args) Has(i int) bool { return a.l.Get(i) != lua.LNil }

// IsText reports whether an argument is a string.
func (a Args) IsText(i int) bool { return a.l.Get(i).Type() == lua.LTString }

// IsNumber reports whether an argument is a number.
func (a Args) IsNumber(i int) bool { return a.l.Get(i).Type() == lua.LTNumber }

// IsTrue reports whether an argument is neither nil nor false.
func (a Args) IsTrue(i int) bool { return lua.LVAsBool(a.l.Get(i)) }

// Unwrap replaces an argument that is a table with its field of a name, if it has that.
func (a Args) Unwrap(i int, field string) {
	if t, ok := a.l.Get(i).(*lua.LTable); ok && t.RawGetString(field) != lua.LNil {
		a.l.Replace(i, t.RawGetString(field))
	}
}

// Printed returns any value as print shows it.
func (a Args) Printed(i int) string {
	p := printer{call: call{a.l, a.vm}}
	p.value(a.l.Get(i))
	return string(p.text)
}

// Place returns the file and the line that the function was called from.
func (a Args) Place() (file string, line int) {
	at, _ := innermostFrame(a.l)
	return at.File, at.Line
}

// Call calls an argument that is a function, and returns its results: nil and bools as they are, and the others
// in a form that can only be given back to the script. An error passes through.
func (a Args) Call(i int) (results []any) {
	if a.l.Get(i).Type() != lua.LTFunction {
		a.refuse(i, "a function")
	}
	top := a.l.GetTop()
	a.l.Push(a.l.Get(i))
	a.l.Call(0, lua.MultRet)
	for at := top + 1; at <= a.l.GetTop(); at++ {
		switch value := a.l.Get(at).(type) {
		case *lua.LNilType:
			results = append(results, nil)
		case lua.LBool:
			results = append(results, bool(value))
		default:
			results = append(results, value)
		}
	}
	a.l.SetTop(top)
	return results
}

// Number returns a number within bounds.
func (a Args) Number(i int, least, most float64) float64 {
	n, ok := a.l.Get(i).(lua.LNumber)
	if !ok || !(least <= float64(n) && float64(n) <= most) {
		a.refuse(i, fmt.Sprintf("a number from %.0f to %.0f", least, most))
	}
	return float64(n)
}

// Whole returns a whole number within bounds.
func (a Args) Whole(i int, least, most int64) int64 {
	n, ok := a.l.Get(i).(lua.LNumber)
	if !ok || !(float64(least) <= float64(n) && float64(n) <= float64(most)) || float64(n) != math.Trunc(float64(n)) {
		a.refuse(i, fmt.Sprintf("a whole number from %d to %d", least, most))
	}
	return int64(n)
}

// ID returns an id, which may name nothing.
func (a Args) ID(i int) uint64 {
	n, ok := a.l.Get(i).(lua.LNumber)
	if !ok || !(n >= 0 && n < 1<<53) {
		a.refuse(i, "an id")
	}
	return uint64(n)
}

// Text returns a string of UTF-8 with at most so many bytes. A number is taken as text.
func (a Args) Text(i, size int) string {
	text, _ := asText(a.l.Get(i))
	if text == "" || len(text) > size || !utf8.ValidString(text) {
		a.refuse(i, fmt.Sprintf("text of 1 to %d bytes", size))
	}
	return text
}

// Data returns a copy of any value but a function, with at most so many bytes.
func (a Args) Data(i, size int) JSON {
	if !a.Has(i) {
		return ""
	}
	text, err := a.vm.appendJSON(nil, a.l.Get(i), 0)
	if err != nil {
		a.Charge(MaxString / 4)
		a.Fail("argument %d: %v", i, err)
	}
	a.Charge(len(text) / 4)
	if len(text) > size {
		a.Fail("argument %d takes %d bytes as JSON, and may take %d", i, len(text), size)
	}
	return JSON(text)
}
