package zoneio

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tickhold/tickhold/world/clock"
)

// Mute is the order that says until when a character's account may not chat.
type Mute struct{ Until clock.Time }

// Notice is the order that shows a character a line from the server.
type Notice struct{ Text string }

func (Mute) order()   {}
func (Notice) order() {}

const (
	// MaxChatLength is the characters that a line of chat may have, in any script.
	MaxChatLength = 256
	// MaxChatLine is the most bytes that those can take.
	MaxChatLine = MaxChatLength * utf8.UTFMax
)

// ValidChatLine reports whether text is one plain line of at most [MaxChatLength] characters.
func ValidChatLine(text string) bool {
	return utf8.RuneCountInString(text) <= MaxChatLength && strings.TrimSpace(text) != "" && utf8.ValidString(text) &&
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
