package script

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickhold/tickhold/world/internal/script/number"
)

// directiveForm captures the flags, width, precision and letter of a directive. Lua's widths are small.
var directiveForm = regexp.MustCompile(`^%([-+ #0]{0,5})([1-9]\d?)?(\.\d{0,2})?([cdeEfgGioqsuxX])`)

// directive is one of string.format, such as "%-5.2f".
type directive struct {
	flags            string
	width, precision int // the precision is -1 if there is none
	letter           byte
}

func format(c call) int {
	whole := c.text(1)
	c.charge(functionCost + len(whole)/4)
	var text []byte
	for rest, argument := whole, 2; rest != ""; {
		if rest[0] != '%' || strings.HasPrefix(rest, "%%") {
			text, rest = append(text, rest[0]), strings.TrimPrefix(rest, "%")
			rest = rest[1:]
			continue
		}
		match := directiveForm.FindStringSubmatch(rest)
		if match == nil {
			c.RaiseError("%.40q is not a valid format", whole)
		}
		d := directive{flags: match[1], precision: -1, letter: match[4][0]}
		d.width, _ = strconv.Atoi(match[2])
		if match[3] != "" {
			d.precision, _ = strconv.Atoi(match[3][1:])
		}
		text, rest = append(text, d.apply(c, argument)...), rest[len(match[0]):]
		argument++
		c.charge(4)
		c.checkSize(float64(len(text)))
	}
	c.chargeString(len(text))
	return c.result(lua.LString(text))
}

func (d directive) has(flag byte) bool { return strings.IndexByte(d.flags, flag) >= 0 }

var quoter = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", "\\\n", "\r", `\r`, "\x00", `\000`)

func (d directive) apply(c call, argument int) string {
	switch d.letter {
	case 'q':
		return `"` + quoter.Replace(plain(c.toString(c.CheckAny(argument)))) + `"`
	case 's':
		text := plain(c.toString(c.CheckAny(argument)))
		if d.precision >= 0 {
			text = text[:min(len(text), d.precision)]
		}
		return d.pad("", text, false)
	case 'c':
		return d.pad("", string([]byte{byte(c.whole(argument))}), false)
	case 'd', 'i', 'o', 'u', 'x', 'X':
		return d.whole(c.number(argument))
	}
	return d.fraction(c.number(argument))
}

func (d directive) whole(n float64) string {
	value, prefix, base := uint64(number.Whole(n)), "", 10
	if d.letter == 'd' || d.letter == 'i' {
		prefix = d.sign(int64(value) < 0)
		if prefix == "-" {
			value = -value
		}
	} else if n >= 1<<63 && n < 1<<64 {
		value = uint64(n)
	}
	switch d.letter {
	case 'o':
		base = 8
	case 'x', 'X':
		base = 16
		if d.has('#') && value != 0 {
			prefix = "0x"
		}
	}
	digits := strconv.FormatUint(value, base)
	if value == 0 && d.precision == 0 {
		digits = ""
	}
	digits = strings.Repeat("0", max(d.precision-len(digits), 0)) + digits
	if base == 8 && d.has('#') && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	}
	return d.inCase(d.pad(prefix, digits, d.precision < 0))
}

func (d directive) fraction(n float64) string {
	text := number.Format(n)
	if d.precision < 0 {
		d.precision = 6
	}
	if verb := "%"; number.Finite(n) {
		if d.has('#') {
			verb += "#"
		}
		text = fmt.Sprintf(verb+".*"+string(d.letter), d.precision, n)
	}
	digits, negative := strings.CutPrefix(text, "-")
	return d.inCase(d.pad(d.sign(negative), digits, number.Finite(n)))
}

func (d directive) inCase(text string) string {
	if d.letter < 'a' {
		return strings.ToUpper(text)
	}
	return text
}

func (d directive) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case d.has('+'):
		return "+"
	case d.has(' '):
		return " "
	}
	return ""
}

// pad fills the width, which counts bytes. Zeros go between the prefix and the text, where they are allowed.
func (d directive) pad(prefix, text string, zeros bool) string {
	missing := max(d.width-len(prefix)-len(text), 0)
	switch {
	case d.has('-'):
		return prefix + text + strings.Repeat(" ", missing)
	case d.has('0') && zeros:
		return prefix + strings.Repeat("0", missing) + text
	}
	return strings.Repeat(" ", missing) + prefix + text
}
