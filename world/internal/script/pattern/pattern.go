// Package pattern matches the patterns of Lua 5.1, and counts its steps so that a caller can stop it.
package pattern

import "strings"

// Special is the characters that make a pattern more than plain text.
const Special = "^$*+?.([%-"

const (
	maxCaptures = 32
	// report is how many steps may pass before the host is told of them.
	report = 1024
	// The End of a capture that is still open, and of one that captures a position.
	open, position = -1, -2
	noMatch        = -1
)

// Host is told of a matcher's work and of mistakes in its pattern.
type Host interface {
	// Step may panic, to stop the match.
	Step(steps int)
	// Refuse must panic.
	Refuse(reason string)
}

// Capture is a part of the text, by its offsets.
type Capture struct{ Start, End int }

// IsPosition reports whether the capture is "()", which has only a Start.
func (c Capture) IsPosition() bool { return c.End == position }

// Matcher matches one pattern against one text.
type Matcher struct {
	Host          Host
	Text, Pattern string
	// Captures is those of the last match.
	Captures []Capture

	steps int
}

// Find returns the first match that starts at an offset from first to last.
func (m *Matcher) Find(first, last int) (match Capture, found bool) {
	for start := first; start <= last && !found; start++ {
		m.Captures = m.Captures[:0]
		match = Capture{start, m.match(start, 0)}
		found = match.End != noMatch
	}
	m.Host.Step(m.steps)
	m.steps = 0
	return match, found
}

// Capture returns a capture of the last match, counted from 0.
func (m *Matcher) Capture(i int) Capture {
	if i < 0 || i >= len(m.Captures) {
		m.Host.Refuse("invalid capture index")
	} else if m.Captures[i].End == open {
		m.Host.Refuse("unfinished capture")
	}
	return m.Captures[i]
}

func (m *Matcher) count(steps int) {
	m.steps += steps
	if m.steps >= report {
		m.Host.Step(m.steps)
		m.steps = 0
	}
}

// match matches the pattern from offset p against the text from offset at, and returns where that ends.
func (m *Matcher) match(at, p int) int {
	for at != noMatch {
		m.count(2)
		switch rest := m.Pattern[p:]; {
		case rest == "":
			return at
		case rest == "$" && at == len(m.Text):
			return at
		case rest == "$":
			return noMatch
		case strings.HasPrefix(rest, "()"):
			return m.begin(Capture{at, position}, p+2)
		case rest[0] == '(':
			return m.begin(Capture{at, open}, p+1)
		case rest[0] == ')':
			return m.finish(at, p+1)
		case strings.HasPrefix(rest, "%b"):
			at, p = m.balanced(at, rest[2:]), p+4
		case strings.HasPrefix(rest, "%f"):
			at, p = m.frontier(at, p+2)
		case len(rest) > 1 && rest[0] == '%' && isDigit(rest[1]):
			at, p = m.again(at, int(rest[1])-'1'), p+2
		default:
			class := m.class(p)
			p += len(class)
			if p < len(m.Pattern) && strings.IndexByte("?*+-", m.Pattern[p]) >= 0 {
				return m.repeat(at, class, p)
			}
			if !m.has(at, class) {
				return noMatch
			}
			at++
		}
	}
	return noMatch
}

// repeat matches a class as often as the sign at offset p allows, and then the rest of the pattern.
func (m *Matcher) repeat(at int, class string, p int) int {
	least, most := at, len(m.Text)
	switch m.Pattern[p] {
	case '-':
		for ; ; at++ {
			if end := m.match(at, p+1); end != noMatch || !m.has(at, class) {
				return end
			}
		}
	case '+':
		least++
	case '?':
		most = at + 1
	}
	for at < most && m.has(at, class) {
		at++
	}
	for ; at >= least; at-- {
		if end := m.match(at, p+1); end != noMatch {
			return end
		}
	}
	return noMatch
}

func (m *Matcher) begin(c Capture, p int) int {
	if len(m.Captures) == maxCaptures {
		m.Host.Refuse("too many captures")
	}
	m.Captures = append(m.Captures, c)
	end := m.match(c.Start, p)
	if end == noMatch {
		m.Captures = m.Captures[:len(m.Captures)-1]
	}
	return end
}

func (m *Matcher) finish(at, p int) int {
	i := len(m.Captures) - 1
	for i >= 0 && m.Captures[i].End != open {
		i--
	}
	if i < 0 {
		m.Host.Refuse("invalid pattern capture")
	}
	m.Captures[i].End = at
	end := m.match(at, p)
	if end == noMatch {
		m.Captures[i].End = open
	}
	return end
}

// again matches the text of an earlier capture.
func (m *Matcher) again(at, index int) int {
	c := m.Capture(index)
	if c.IsPosition() {
		return noMatch
	}
	m.count((c.End - c.Start) / 16)
	if !strings.HasPrefix(m.Text[at:], m.Text[c.Start:c.End]) {
		return noMatch
	}
	return at + c.End - c.Start
}

// balanced matches from the first character of pair to the second one that belongs to it.
func (m *Matcher) balanced(at int, pair string) int {
	if len(pair) < 2 {
		m.Host.Refuse("unbalanced pattern")
	}
	if at == len(m.Text) || m.Text[at] != pair[0] {
		return noMatch
	}
	for i, depth := at+1, 1; i < len(m.Text); i++ {
		m.count(1)
		switch m.Text[i] {
		case pair[1]:
			depth--
		case pair[0]:
			depth++
		}
		if depth == 0 {
			return i + 1
		}
	}
	return noMatch
}

// frontier matches where the text enters the set at offset p. Beyond its ends, the text counts as "\0".
func (m *Matcher) frontier(at, p int) (end, next int) {
	if !strings.HasPrefix(m.Pattern[p:], "[") {
		m.Host.Refuse("missing '[' after '%f' in pattern")
	}
	var before, after byte
	if at > 0 {
		before = m.Text[at-1]
	}
	if at < len(m.Text) {
		after = m.Text[at]
	}
	set := m.class(p)
	if inSet(before, set) || !inSet(after, set) {
		at = noMatch
	}
	return at, p + len(set)
}

// class returns the part of the pattern at offset p that stands for one character.
func (m *Matcher) class(p int) string {
	rest := m.Pattern[p:]
	switch {
	case rest == "%":
		m.Host.Refuse("malformed pattern (ends with '%')")
	case rest[0] == '%':
		return rest[:2]
	case rest[0] == '[':
		first := len(rest) - len(strings.TrimPrefix(rest[1:], "^"))
		for i := first; i < len(rest); i++ {
			if rest[i] == '%' {
				i++
			} else if rest[i] == ']' && i > first {
				m.count(i)
				return rest[:i+1]
			}
		}
		m.Host.Refuse("malformed pattern (missing ']')")
	}
	return rest[:1]
}

// has reports whether the text has a character of a class at an offset.
func (m *Matcher) has(at int, class string) bool {
	m.count(1 + len(class)/4)
	if at >= len(m.Text) {
		return false
	}
	switch c := m.Text[at]; class[0] {
	case '.':
		return true
	case '%':
		return inNamed(c, class[1])
	case '[':
		return inSet(c, class)
	default:
		return c == class[0]
	}
}

func inSet(c byte, set string) bool {
	members, inverted := strings.CutPrefix(set[1:len(set)-1], "^")
	for found := false; members != ""; {
		switch {
		case members[0] == '%' && len(members) > 1:
			found, members = inNamed(c, members[1]), members[2:]
		case len(members) > 2 && members[1] == '-':
			found, members = members[0] <= c && c <= members[2], members[3:]
		default:
			found, members = members[0] == c, members[1:]
		}
		if found {
			return !inverted
		}
	}
	return inverted
}

// inNamed reports whether c is in the class that "%" and a name stand for. Only ASCII has classes.
func inNamed(c, name byte) (in bool) {
	const lowerCase = 'a' - 'A'
	if !isLetter(name) {
		return c == name
	}
	switch name | lowerCase {
	case 'a':
		in = isLetter(c)
	case 'c':
		in = c < ' ' || c == 0x7f
	case 'd':
		in = isDigit(c)
	case 'l':
		in = 'a' <= c && c <= 'z'
	case 'p':
		in = ' ' < c && c < 0x7f && !isLetter(c) && !isDigit(c)
	case 's':
		in = c == ' ' || '\t' <= c && c <= '\r'
	case 'u':
		in = 'A' <= c && c <= 'Z'
	case 'w':
		in = isLetter(c) || isDigit(c)
	case 'x':
		in = isDigit(c) || isLetter(c) && c|lowerCase <= 'f'
	case 'z':
		in = c == 0
	default:
		return c == name
	}
	return in == (name >= 'a')
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }
