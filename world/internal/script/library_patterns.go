package script

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickhold/tickhold/world/internal/script/pattern"
)

// stepsPerInstruction is how many steps of a match cost one instruction.
const stepsPerInstruction = 8

// matcher matches a pattern for a call, which pays for each step.
type matcher struct {
	pattern.Matcher
	call     call
	anchored bool
}

func newMatcher(c call, text, wanted string, mayAnchor bool) *matcher {
	m := &matcher{call: c}
	m.Host, m.Text, m.Pattern = m, text, wanted
	if mayAnchor {
		m.Pattern, m.anchored = strings.CutPrefix(wanted, "^")
	}
	return m
}

func (m *matcher) Step(steps int)       { m.call.charge(1 + steps/stepsPerInstruction) }
func (m *matcher) Refuse(reason string) { m.call.RaiseError("%s", reason) }

func (m *matcher) from(start int) (match pattern.Capture, found bool) {
	if m.anchored {
		return m.Find(start, start)
	}
	return m.Find(start, len(m.Text))
}

// value returns a capture, counted from 0. A pattern with none has the whole match for its first.
func (m *matcher) value(match pattern.Capture, i int) lua.LValue {
	if i > 0 || len(m.Captures) > 0 {
		match = m.Capture(i)
	}
	if match.IsPosition() {
		return lua.LNumber(match.Start + 1)
	}
	return m.call.copyOf(m.Text[match.Start:match.End])
}

// values returns all captures, and at least so many.
func (m *matcher) values(match pattern.Capture, least int) []lua.LValue {
	values := make([]lua.LValue, max(len(m.Captures), least))
	for i := range values {
		values[i] = m.value(match, i)
	}
	return values
}

// search is string.find, or else string.match.
func search(c call, find bool) int {
	text, wanted := c.text(1), c.text(2)
	start := min(max(fromStart(text, c.wholeOr(3, 1))-1, 0), len(text))
	c.charge(len(wanted) / bytesPerInstruction)
	if find && (lua.LVAsBool(c.Get(4)) || !strings.ContainsAny(wanted, pattern.Special)) {
		at := strings.Index(text[start:], wanted)
		if at < 0 {
			c.charge((len(text) - start) / bytesPerInstruction)
			return c.result(lua.LNil)
		}
		c.charge(at / bytesPerInstruction)
		return c.results(lua.LNumber(start+at+1), lua.LNumber(start+at+len(wanted)))
	}
	m := newMatcher(c, text, wanted, true)
	switch match, found := m.from(start); {
	case !found:
		return c.result(lua.LNil)
	case find:
		return c.results(lua.LNumber(match.Start+1), lua.LNumber(match.End)) + c.results(m.values(match, 0)...)
	default:
		return c.results(m.values(match, 1)...)
	}
}

// eachMatch is string.gmatch. The function that it returns has the text, the pattern and the next offset as upvalues,
// where they count as memory that the script keeps.
func eachMatch(c call) int {
	c.charge(4)
	text, wanted := lua.LString(c.text(1)), lua.LString(c.text(2))
	return c.result(c.NewClosure(nextMatchFunction.GFunction, text, wanted, lua.LNumber(0)))
}

var nextMatchFunction = builtin(nextMatch).function()

func nextMatch(c call) int {
	m := newMatcher(c, c.text(lua.UpvalueIndex(1)), c.text(lua.UpvalueIndex(2)), false)
	match, found := m.from(c.whole(lua.UpvalueIndex(3)))
	if !found {
		return 0
	}
	c.Replace(lua.UpvalueIndex(3), lua.LNumber(max(match.End, match.Start+1)))
	return c.results(m.values(match, 1)...)
}

// substitute is string.gsub.
func substitute(c call) int {
	m, with := newMatcher(c, c.text(1), c.text(2), true), c.Get(3)
	if !lua.LVCanConvToString(with) && with.Type() != lua.LTTable && with.Type() != lua.LTFunction {
		c.refuse(3, "string/function/table expected")
	}
	var (
		text          []byte
		copied, count int
	)
	for start, most := 0, c.wholeOr(4, len(m.Text)+1); count < most && (count == 0 || !m.anchored); count++ {
		match, found := m.from(start)
		if !found {
			break
		}
		text = m.replace(append(text, m.Text[copied:match.Start]...), match, with)
		copied, start = match.End, max(match.End, match.Start+1)
	}
	text = append(text, m.Text[copied:]...)
	c.chargeString(len(text))
	return c.results(lua.LString(text), lua.LNumber(count))
}

// replace appends what takes the place of a match.
func (m *matcher) replace(text []byte, match pattern.Capture, with lua.LValue) []byte {
	c := m.call
	switch with.Type() {
	case lua.LTTable:
		with = c.index(with, m.value(match, 0))
	case lua.LTFunction:
		with = c.invoke(with, m.values(match, 1)...)
	default:
		return m.expand(text, match, plain(with))
	}
	part, ok := asText(with)
	if lua.LVIsFalse(with) {
		part = m.Text[match.Start:match.End]
	} else if !ok {
		c.RaiseError("invalid replacement value (a %s)", with.Type())
	}
	c.checkSize(float64(len(text) + len(part)))
	return append(text, part...)
}

// expand appends a replacement in which "%1" stands for a capture.
func (m *matcher) expand(text []byte, match pattern.Capture, with string) []byte {
	m.call.charge(len(with) / bytesPerScan)
	for i := 0; i < len(with); i++ {
		escaped := with[i] == '%'
		if escaped {
			i++
		}
		switch {
		case i == len(with):
			text = append(text, 0) // Lua 5.1 reads on, to the zero that ends a string in C
		case escaped && with[i] == '0':
			text = append(text, m.Text[match.Start:match.End]...)
		case escaped && '1' <= with[i] && with[i] <= '9':
			text = append(text, plain(m.value(match, int(with[i]-'1')))...)
		default:
			text = append(text, with[i])
		}
		m.call.checkSize(float64(len(text)))
	}
	return text
}
