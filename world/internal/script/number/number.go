// Package number reads, writes and computes numbers as Lua 5.1 does with C's library.
package number

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// spaces is what may stand around a number.
const spaces = " \t\n\v\f\r"

// Format writes n with at most 14 digits.
func Format(n float64) string {
	switch {
	case n != 0 && math.Abs(n) < 1e14 && n == math.Trunc(n):
		return strconv.FormatInt(int64(n), 10)
	case Finite(n):
		return strconv.FormatFloat(n, 'g', 14, 64)
	}
	name := "inf"
	if math.IsNaN(n) {
		name = "nan"
	}
	if math.Signbit(n) {
		return "-" + name
	}
	return name
}

// Finite reports whether n is neither infinite nor NaN.
func Finite(n float64) bool { return !math.IsNaN(n) && !math.IsInf(n, 0) }

// Parse reads a decimal or hexadecimal number. A leading zero does not make it octal.
func Parse(text string) (n float64, ok bool) {
	text = strings.ToLower(strings.Trim(text, spaces))
	negative, digits := cutSign(text)
	switch {
	case strings.ContainsFunc(text, func(r rune) bool { return r == '_' || r > 'z' }):
		return 0, false
	case digits == "nan" && negative:
		return math.Copysign(math.NaN(), -1), true
	case digits == "nan":
		return math.NaN(), true
	case strings.HasPrefix(digits, "0x") && !strings.Contains(digits, "p"):
		text += "p0"
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil || errors.Is(err, strconv.ErrRange)
}

// ParseBase reads a whole number in a base from 2 to 36. As in C, a negative one wraps around 2^64.
func ParseBase(text string, base int) (n float64, ok bool) {
	negative, digits := cutSign(strings.Trim(text, spaces))
	if base == 16 && len(digits) > 2 && strings.EqualFold(digits[:2], "0x") {
		digits = digits[2:]
	}
	whole, err := strconv.ParseUint(digits, base, 64)
	if negative && err == nil {
		whole = -whole
	}
	return float64(whole), err == nil || errors.Is(err, strconv.ErrRange)
}

func cutSign(text string) (negative bool, rest string) {
	rest, negative = strings.CutPrefix(text, "-")
	if negative {
		return true, rest
	}
	return false, strings.TrimPrefix(text, "+")
}

// Modulo is the operator %. The conversion keeps the compiler from fusing two roundings into one.
func Modulo(a, b float64) float64 { return a - float64(math.Floor(a/b)*b) }

// Whole drops the fraction of n. What does not fit becomes the lowest int64, on every processor.
func Whole(n float64) int64 {
	if math.Abs(n) < 1<<63 {
		return int64(n)
	}
	return math.MinInt64
}
