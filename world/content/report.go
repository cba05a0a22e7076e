package content

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Report is what loading a world found.
type Report struct {
	Maps     []MapReport `json:"maps"`
	Problems []Problem   `json:"problems"`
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
	return Printable(where + ": " + p.Message)
}

// Printable returns text with its control characters spelled out.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// Filter returns the problems of one severity.
func (r *Report) Filter(severity Severity) (problems []Problem) {
	for _, p := range r.Problems {
		if p.Severity == severity {
			problems = append(problems, p)
		}
	}
	return problems
}

// source is a line of one of the world's files.
type source struct {
	file string
	line int
}

func (r *Report) add(severity Severity, at source, format string, args ...any) {
	p := Problem{severity, at.file, at.line, fmt.Sprintf(format, args...)}
	if n := len(r.Problems); n == 0 || r.Problems[n-1] != p { // as from each layer that needs one tileset
		r.Problems = append(r.Problems, p)
	}
}

func (r *Report) failed() bool { return r.Filter(Error) != nil }
