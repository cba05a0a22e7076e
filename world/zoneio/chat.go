package zoneio

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxChatLine is the bytes that a line of chat may have.
const MaxChatLine = 256

// ValidChatLine reports whether text is one plain line of at most 256 bytes.
func ValidChatLine(text string) bool {
	return len(text) <= MaxChatLine && strings.TrimSpace(text) != "" && utf8.ValidString(text) &&
		!strings.ContainsFunc(text, steersDisplay)
}

// OneLine makes plain a text from a script, which may have had it from any client.
func OneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if steersDisplay(r) {
			return ' '
		}
		return r
	}, text)
}

// steersDisplay reports whether r could break a line or reorder the text around it.
func steersDisplay(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}
