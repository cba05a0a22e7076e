package node

import (
	"slices"
	"sync"
	"time"

	"github.com/tickhold/tickhold/world/zoneio"
)

// MaxScriptErrors is how many failing lines a node remembers.
const MaxScriptErrors = 50

// ScriptError is a line of a game's code that has failed since the start, in any shard.
type ScriptError struct {
	File  string `json:"file"`
	Line  int    `json:"line"`
	Count uint64 `json:"count"`
	// Time, in Unix milliseconds, and Map are those of the latest failure.
	Time int64  `json:"time"`
	Map  string `json:"map"`
	// Message and Traceback are those of the latest failure that was logged.
	Message   string `json:"message"`
	Traceback string `json:"traceback,omitempty"`
}

// ScriptErrors returns the lines that failed last, the latest first.
func (n *Node) ScriptErrors() []ScriptError { return n.scriptErrors.list() }

// scriptErrors collects the failures of all shards.
type scriptErrors struct {
	mu    sync.Mutex
	lines []ScriptError // the latest last
}

func (s *scriptErrors) add(now time.Time, area string, failed []zoneio.ScriptLine, logs []zoneio.ScriptLog) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, place := range failed {
		e := ScriptError{File: place.File, Line: place.Line}
		if at := s.index(place.File, place.Line); at >= 0 {
			e = s.lines[at]
			s.lines = slices.Delete(s.lines, at, at+1)
		} else if len(s.lines) == MaxScriptErrors {
			s.lines = slices.Delete(s.lines, 0, 1)
		}
		e.Count, e.Time, e.Map = e.Count+1, now.UnixMilli(), area
		s.lines = append(s.lines, e)
	}
	for _, l := range logs {
		if at := s.index(l.File, l.Line); at >= 0 && l.Failed {
			s.lines[at].Message, s.lines[at].Traceback = l.Text, l.Traceback
		}
	}
}

func (s *scriptErrors) index(file string, line int) int {
	return slices.IndexFunc(s.lines, func(e ScriptError) bool { return e.Line == line && e.File == file })
}

func (s *scriptErrors) list() []ScriptError {
	s.mu.Lock()
	defer s.mu.Unlock()
	lines := slices.Clone(s.lines)
	slices.Reverse(lines)
	return lines
}
