// Package scenario plays a text file of steps against a realm on a fake clock, and compares what the clients see
// with what the file expects. The server's own tests and "worldserver test" both use it, and docs/testing.md has the
// format.
//
// Each steps_*.go file is an [area]: some verbs, and the narration of the events that go with them.
package scenario

import (
	"fmt"
	"io/fs"
	"runtime/debug"
	"slices"

	"github.com/tickhold/tickhold/shard/internal/rig"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world/content"
)

// Settings is what a scenario's realm is made from, besides its world.
type Settings = rig.Config

// Options is what a scenario runs against. The zero value is for a file that sketches its whole world.
type Options struct {
	// Files is a world's folder, and Dir is what errors call it. A sketch adds to its files, or replaces them.
	Files fs.FS
	Dir   string
	// World, if set, was loaded from Files. It saves loading them for a scenario with no sketch.
	World *content.World
	// Settings is nil for one shard of each map, which holds 100.
	Settings *Settings
	// AllowScriptErrors makes a script's failure a line of output, as the step "allow errors" does.
	AllowScriptErrors bool
}

func (o Options) settings() Settings {
	if o.Settings != nil {
		return *o.Settings
	}
	return Settings{Size: roster.Size{Count: 1, Max: 1, Capacity: 100}, Death: rig.DefaultDeath}
}

// Result is how a scenario went, if all of its steps could be taken.
type Result struct {
	// Mismatches is empty if it passed.
	Mismatches []Mismatch
	// Updated is the file with what was seen in place of what was expected. All else in it is as it was.
	Updated []byte
}

// Mismatch is a block whose clients saw something other than it expects.
type Mismatch struct {
	// Line is where the block begins, and Steps is its lines from there to the divider.
	Line      int
	Steps     []string
	Want, Got []string
}

// Error is why a scenario could not be played to its end.
type Error struct {
	File    string
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message) }

// Run plays the scenario in data, and calls it name in errors. Any error is an [Error].
func Run(name string, data []byte, options Options) (*Result, error) {
	f, err := parseFile(name, data)
	if err != nil {
		return nil, err
	}
	seen, err := play(name, f, options)
	if err != nil {
		return nil, err
	}
	result := &Result{Updated: f.updated(seen)}
	for i, b := range f.blocks {
		if !slices.Equal(b.expected, seen[i]) {
			steps := f.bare[b.first:b.divider]
			result.Mismatches = append(result.Mismatches, Mismatch{b.first + 1, steps, b.expected, seen[i]})
		}
	}
	return result, nil
}

// play returns what is seen in each block. A step that fails unwinds to here, as does a panic in the server.
func play(name string, f *file, options Options) (seen [][]string, err error) {
	s := newStage(name, f.sketch, options)
	defer s.close()
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Error:
			err = cause
		default:
			err = &Error{name, s.line, fmt.Sprintf("the server panicked: %v\n%s", cause, debug.Stack())}
		}
	}()
	s.open(options.settings())
	for _, b := range f.blocks {
		s.beginBlock()
		for _, index := range b.steps {
			s.line = index + 1
			s.take(f.bare[index])
		}
		seen = append(seen, s.told)
	}
	return seen, nil
}
