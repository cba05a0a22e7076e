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
	if line, isCommand := strings.CutPrefix(text, "/"); isCommand {
		return z.runCommand(e, line)
	}
	z.utter(e, text)
	return accepted
}

func (z *Zone) utter(e *entity, text string) {
	z.announce(e, &proto.Event{What: &proto.Event_Speech{Speech: &proto.Speech{Speaker: uint64(e.id), Name: e.name, Text: text}}})
}

// tellNotice shows a line to e alone, and reports whether there was room for it.
func (z *Zone) tellNotice(e *entity, text string) bool {
	return z.tellIfRoom(e, &proto.Event{What: &proto.Event_Notice{Notice: oneLine(text)}})
}

// oneLine makes plain a text from a script, which may have had it from any client.
func oneLine(text string) string {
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
