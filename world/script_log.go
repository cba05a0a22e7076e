package world

import (
	"strings"

	"github.com/tickhold/tickhold/world/internal/script"
)

const (
	// One line of a script is logged at most once for failing, and maxPrints times for
	// printing, in each logSpan.
	logSpan    = Time(10_000)
	maxPrints  = 100
	maxLogText = 1000
)

// scriptLogs is keyed by logs with no text.
type scriptLogs map[ScriptLog]logCount

type logCount struct {
	until           Time
	logged, skipped int
}

func (z *Zone) logFault(f script.Fault) {
	z.out.ScriptFaults++
	z.logScript(ScriptLog{File: f.File, Line: f.Line, Failed: true, Traceback: f.Traceback}, f.Message, 1)
}

func (z *Zone) logPrint(file string, line int, text string) {
	z.logScript(ScriptLog{File: file, Line: line}, text, maxPrints)
}

func (z *Zone) logScript(l ScriptLog, text string, most int) {
	if z.scripts.logs == nil {
		z.scripts.logs = scriptLogs{}
	}
	place := ScriptLog{File: l.File, Line: l.Line, Failed: l.Failed}
	c := z.scripts.logs[place]
	if z.now >= c.until {
		c.until, c.logged = z.now+logSpan, 0
	}
	if c.logged++; c.logged > most {
		c.skipped++
	} else {
		l.Text, l.Skipped, c.skipped = strings.ToValidUTF8(text[:min(len(text), maxLogText)], "\uFFFD"), c.skipped, 0
		z.out.ScriptLogs = append(z.out.ScriptLogs, l)
	}
	z.scripts.logs[place] = c
}
