package world

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tickhold/tickhold/proto"
)

const (
	maxSpeech = 256 // bytes
	// A character may say a line every speechGap, and save up speechBurst lines.
	speechGap   Time = 1000
	speechBurst Time = 5
)

// Sayable reports whether text is one plain line of at most 256 bytes.
func Sayable(text string) bool {
	return len(text) <= maxSpeech && strings.TrimSpace(text) != "" && utf8.ValidString(text) && !strings.ContainsFunc(text, steersDisplay)
}

func (z *Zone) say(e *entity, text string) refusal {
	if !Sayable(text) {
		return refuse(proto.Reason_INVALID)
	}
	p := e.player
	if allowedAt := p.QuietAt - (speechBurst-1)*speechGap; z.now < allowedAt {
		return z.waitUntil(allowedAt)
	}
	p.QuietAt = max(p.QuietAt, z.now) + speechGap
	z.announce(e, &proto.Event{What: &proto.Event_Speech{Speech: &proto.Speech{Speaker: uint64(e.id), Name: e.name, Text: text}}})
	return accepted
}

// steersDisplay reports whether r could break a line or reorder the text around it.
func steersDisplay(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}
