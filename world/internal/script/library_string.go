package script

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

var stringLibrary = []member{
	{"byte", bytesOf},
	{"char", fromBytes},
	{"find", func(c call) int { return search(c, true) }},
	{"format", format},
	{"gmatch", eachMatch},
	{"gsub", substitute},
	{"len", func(c call) int { return c.result(lua.LNumber(len(c.text(1)))) }},
	{"lower", edit(func(text []byte) { changeCase(text, 'A', 'a') })},
	{"match", func(c call) int { return search(c, false) }},
	{"rep", repeat},
	{"reverse", edit(slices.Reverse[[]byte])},
	{"sub", func(c call) int { return c.result(c.copyOf(between(c.text(1), c.whole(2), c.wholeOr(3, -1)))) }},
	{"upper", edit(func(text []byte) { changeCase(text, 'a', 'A') })},
}

// copyOf returns a part of a string as one of its own, so that a few bytes do not keep a long string in memory.
func (c call) copyOf(part string) lua.LValue {
	c.charge(len(part) / bytesPerInstruction)
	return lua.LString(strings.Clone(part))
}

// fromStart turns a position that may count from the end of a text into one that counts from 1.
func fromStart(text string, position int) int {
	if position < 0 {
		return position + len(text) + 1
	}
	return position
}

func between(text string, first, last int) string {
	first, last = max(fromStart(text, first), 1), min(fromStart(text, last), len(text))
	if first > last {
		return ""
	}
	return text[first-1 : last]
}

func bytesOf(c call) int {
	first := c.wholeOr(2, 1)
	part := between(c.text(1), first, c.wholeOr(3, first))
	c.charge(len(part) / valuesPerInstruction)
	for i := range len(part) {
		c.Push(lua.LNumber(part[i]))
	}
	return len(part)
}

func fromBytes(c call) int {
	c.chargeString(c.GetTop())
	text := make([]byte, c.GetTop())
	for i := range text {
		code := c.whole(i + 1)
		if code < 0 || code > 255 {
			c.refuse(i+1, "invalid value")
		}
		text[i] = byte(code)
	}
	return c.result(lua.LString(text))
}

func edit(change func(text []byte)) builtin {
	return func(c call) int {
		text := []byte(c.text(1))
		c.chargeString(len(text))
		change(text)
		return c.result(lua.LString(text))
	}
}

// changeCase changes only the letters of ASCII, from the alphabet that begins with one to that of the other.
func changeCase(text []byte, from, to byte) {
	for i, b := range text {
		if b-from < 26 {
			text[i] = b - from + to
		}
	}
}

func repeat(c call) int {
	text, count := c.text(1), max(c.whole(2), 0)
	c.checkSize(float64(len(text)) * float64(count))
	c.chargeString(len(text) * count)
	return c.result(lua.LString(strings.Repeat(text, count)))
}
