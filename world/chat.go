package world

import (
	"math"
	"strings"
	"time"

	"github.com/tickhold/tickhold/proto"
)

const (
	maxSpeech = 256 // bytes
	// A character may say a line every speechGap, and save up speechBurst lines.
	speechGap   Time = 1000
	speechBurst Time = 5
)

// breaths is how many lines of a character's allowance one on each channel takes.
var breaths = map[proto.Chat_Channel]float64{
	proto.Chat_LOCAL: 1, proto.Chat_PARTY: 1, proto.Chat_GUILD: 1, proto.Chat_WHISPER: 1, proto.Chat_MAP: 3, proto.Chat_REALM: 5,
}

func (z *Zone) say(e *entity, c *Command) refusal {
	if line, isCommand := strings.CutPrefix(c.Text, "/"); isCommand && Sayable(c.Text) {
		return z.slash(e, c, line)
	}
	return z.chat(e, Said{Text: c.Text}, c.MutedFor)
}

func (z *Zone) chat(e *entity, line Said, mutedFor time.Duration) refusal {
	switch {
	case line.Channel == proto.Chat_LOCAL && !e.alive():
		return refuse(proto.Reason_DEAD)
	case !Sayable(line.Text) || breaths[line.Channel] == 0 || line.Channel == proto.Chat_WHISPER && !couldBeName(line.To):
		return refuse(proto.Reason_INVALID)
	case mutedFor > 0:
		return refusal{proto.Reason_MUTED, min(Time(mutedFor.Milliseconds()), math.MaxUint32)}
	}
	refused := z.spendBreath(e, breaths[line.Channel])
	if refused == accepted && line.Channel == proto.Chat_LOCAL {
		z.utter(e, line.Text)
	} else if refused == accepted {
		z.report(e.player.ID, line)
	}
	return refused
}

// spendBreath takes so many lines of e's allowance, if it has them.
func (z *Zone) spendBreath(e *entity, lines float64) refusal {
	p, cost := e.player, Time(lines*float64(speechGap))
	if allowedAt := p.QuietAt + cost - speechBurst*speechGap; z.now < allowedAt {
		return z.waitUntil(allowedAt)
	}
	p.QuietAt = max(p.QuietAt, z.now) + cost
	return accepted
}

func (z *Zone) utter(e *entity, text string) {
	z.announce(e, &proto.Event{What: &proto.Event_Speech{Speech: &proto.Speech{Speaker: uint64(e.id), Name: e.name, Text: text}}})
}

// tellNotice shows a line to e alone, and reports whether there was room for it.
func (z *Zone) tellNotice(e *entity, text string) bool {
	return z.tellIfRoom(e, &proto.Event{What: &proto.Event_Notice{Notice: oneLine(text)}})
}
