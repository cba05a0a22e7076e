package loader

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/tiled"
)

// Report is what loading a world found.
type Report struct {
	Maps     []MapReport `json:"maps"`
	Problems []Problem   `json:"problems"`

	// unread has each thing, such as "mob", and each key of world.toml that could not be read. Problems that
	// follow from those are not reported.
	unread map[string]bool
}

// MapReport counts what a map's file holds, whether it works or not.
type MapReport struct {
	Name        string `json:"name"`
	Width       int    `json:"width"`
	Height      int    `json:"height"`
	Blocked     int    `json:"blocked"`
	Warps       int    `json:"warps"`
	BrokenWarps int    `json:"broken_warps"`
	Spawns      int    `json:"spawns"`
	Mobs        int    `json:"mobs"`
	Graveyards  int    `json:"graveyards"`
	NPCs        int    `json:"npcs"`
	Skipped     int    `json:"skipped"`
}

// Severity says whether a world runs in spite of a problem.
type Severity string

const (
	// Warning is a problem that switches off one thing.
	Warning Severity = "warning"
	// Error is a problem that keeps the world from loading.
	Error Severity = "error"
)

// Problem is a mistake in a world's files.
type Problem struct {
	Severity Severity `json:"severity"`
	// File is relative to the world's folder.
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

// String returns the problem as one line that is safe to show on a terminal.
func (p Problem) String() string {
	where := p.File
	if p.Line > 0 {
		where += ":" + strconv.Itoa(p.Line)
	}
	return content.Printable(where + ": " + p.Message)
}

// Filter returns the problems of one severity.
func (r *Report) Filter(severity Severity) []Problem {
	return slices.DeleteFunc(slices.Clone(r.Problems), func(p Problem) bool { return p.Severity != severity })
}

// source is a line of one of the world's files.
type source struct {
	file string
	line int
}

func (r *Report) add(severity Severity, at source, format string, args ...any) {
	p := Problem{severity, at.file, at.line, fmt.Sprintf(format, args...)}
	if n := len(r.Problems); n == 0 || r.Problems[n-1] != p { // several layers can report the same tileset
		r.Problems = append(r.Problems, p)
	}
}

func (r *Report) failed() bool { return len(r.Filter(Error)) > 0 }

func (r *Report) addFaults(severity Severity, faults ...error) {
	for _, fault := range faults {
		if e, ok := errors.AsType[*tiled.Error](fault); ok {
			r.add(severity, source{e.File, e.Line}, "%s", e.Message)
		}
	}
}

func (r *Report) checkStats(s content.Stats, at source, whose string) {
	if s.MinDamage > s.MaxDamage {
		r.add(Error, at, "%s: min_damage (%d) is above max_damage (%d)", whose, s.MinDamage, s.MaxDamage)
	}
}

func clipped(text string, size int) string {
	return strings.ToValidUTF8(text[:min(len(text), size)], "")
}

// checkLength reports a text that is too long.
func (r *Report) checkLength(text string, size int, at source) {
	if len(text) > size {
		r.add(Error, at, "%q… has %d bytes, and may have %d", clipped(text, 20), len(text), size)
	}
}

// switchOff warns that something is left out of the world, unless the cause is nil or already reported.
func (r *Report) switchOff(at source, what string, cause error) {
	if cause != nil && !errors.Is(cause, errReported) {
		r.add(Warning, at, "%s is switched off: %v", what, cause)
	}
}
