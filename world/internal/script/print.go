package script

import (
	"regexp"
	"slices"
	"strconv"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickhold/tickhold/world/internal/script/table"
)

// A printed table is cut short beyond so many bytes, and so many tables within each other.
const maxPrinted, maxPrintedDepth = 900, 6

// logValues is the function "print".
func logValues(c call) int {
	c.charge(10 * functionCost)
	p := printer{call: c}
	for i, value := range c.arguments(1) {
		if i > 0 {
			p.write(" ")
		}
		p.value(value)
		c.charge(1)
	}
	if at, _ := innermostFrame(c.LState); c.vm.host.Print != nil {
		c.vm.host.Print(at.File, at.Line, string(p.text))
	}
	return 0
}

// described turns an error that is a table into the text that print would show, if the budget allows.
func (vm *VM) described(failure *lua.ApiError) *lua.ApiError {
	if failure.Object.Type() != lua.LTTable {
		return failure
	}
	describe := builtin(func(c call) int {
		p := printer{call: c}
		p.value(failure.Object)
		return c.result(lua.LString(p.text))
	})
	if results, err := vm.protect(describe.function(), nil, false); err == nil {
		failure.Object = results[0]
	}
	return failure
}

// printer writes values as a script would spell them.
type printer struct {
	call
	text []byte
	open []*lua.LTable // the tables that are being written
}

func (p *printer) write(text string) {
	text = text[:min(len(text), max(MaxString-len(p.text), 0))]
	p.charge(len(text) / bytesPerInstruction)
	p.text = append(p.text, text...)
}

func (p *printer) value(v lua.LValue) {
	t, isTable := v.(*lua.LTable)
	switch {
	case v.Type() == lua.LTString && len(p.open) > 0:
		text := v.String()
		p.write(strconv.Quote(text[:min(len(text), maxPrinted)]))
	case !isTable || p.metamethod(t, "__tostring") != lua.LNil:
		p.write(plain(p.toString(v)))
	case slices.Contains(p.open, t):
		p.write("<cycle>")
	case len(p.open) == maxPrintedDepth:
		p.write("{...}")
	default:
		p.open = append(p.open, t)
		p.table(t)
		p.open = p.open[:len(p.open)-1]
	}
}

var identifier = regexp.MustCompile(`^[A-Za-z_]\w{0,99}$`)

func (p *printer) table(t *lua.LTable) {
	p.write("{")
	separator, listed := "", 0
	for key := lua.LNil; ; separator = ", " {
		following, value, steps, err := table.Next(t, key)
		key = following
		if err != nil || key == lua.LNil {
			break
		}
		p.charge(2 + steps)
		p.write(separator)
		if len(p.text) >= maxPrinted {
			p.write("...")
			break
		}
		switch name, _ := key.(lua.LString); {
		case key == lua.LNumber(listed+1):
			listed++
		case identifier.MatchString(string(name)):
			p.write(string(name) + " = ")
		default:
			p.write("[")
			p.value(key)
			p.write("] = ")
		}
		p.value(value)
	}
	p.write("}")
}
