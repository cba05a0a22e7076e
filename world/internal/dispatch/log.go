package dispatch

import (
	"strings"

	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	// One line of a game's code is logged at most once for failing, and maxPrints times for printing, in each logSpan.
	logSpan    = clock.Time(10_000)
	maxPrints  = 100
	maxLogText = 1000
)

// Log passes on what handlers print, and their mistakes. A rollback leaves it alone.
type Log struct {
	z      *zone.State
	counts map[logPlace]logCount
}

type logPlace struct {
	file   string
	line   int
	failed bool
}

type logCount struct {
	until           clock.Time
	logged, skipped int
}

// Fault logs a mistake.
func (l Log) Fault(f Fault) {
	l.z.Out.ScriptFaults++
	l.z.Out.FailedLines = append(l.z.Out.FailedLines, zoneio.ScriptLine{File: f.File, Line: f.Line})
	l.add(zoneio.ScriptLog{File: f.File, Line: f.Line, Failed: true, Traceback: f.Traceback}, f.Message, 1)
}

// Print logs a text.
func (l Log) Print(file string, line int, text string) {
	l.add(zoneio.ScriptLog{File: file, Line: line}, text, maxPrints)
}

func (l Log) add(entry zoneio.ScriptLog, text string, most int) {
	place := logPlace{entry.File, entry.Line, entry.Failed}
	c := l.counts[place]
	if l.z.Now >= c.until {
		c.until, c.logged = l.z.Now+logSpan, 0
	}
	c.logged++
	if c.logged > most {
		c.skipped++
	} else {
		entry.Text = strings.ToValidUTF8(text[:min(len(text), maxLogText)], "\uFFFD")
		entry.Skipped, c.skipped = c.skipped, 0
		l.z.Out.ScriptLogs = append(l.z.Out.ScriptLogs, entry)
	}
	l.counts[place] = c
}
