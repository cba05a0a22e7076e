// Package botscript drives bots with Lua scripts that are written straight down the page.
//
// A [Script] is compiled once and shared. Each bot has a [Runner], whose script runs only inside the bot's step. An
// action is plain Go that waits where it must, by giving way until a later step.
//
// To add a function, declare it in bot.lua and add it to the table in functions.go.
package botscript

import (
	_ "embed"
	"time"

	"golang.org/x/time/rate"

	"github.com/tickhold/tickhold/world/luatask"
)

// Annotations describes the API to the Lua Language Server.
//
//go:embed bot.lua
var Annotations string

var api = luatask.NewAPI("bot", Annotations)

const (
	// sharedInstructions is how many a second all copies of a script may run, beyond one slice for each thought.
	sharedInstructions = 5_000_000
	// A script's copies may print printsAtOnce lines, and then one a second.
	printsAtOnce = 100
)

// Script is a compiled bot script. Any goroutine may use it.
type Script struct {
	program *luatask.Program
	slices  *rate.Limiter
	prints  *rate.Limiter
}

// Load compiles a file and those that it requires. Its error has a line for each mistake, with its place.
func Load(path string) (*Script, error) {
	program, err := luatask.Load(api, path)
	if err != nil {
		return nil, err
	}
	const slices = sharedInstructions / luatask.Slice
	return &Script{
		program: program, slices: rate.NewLimiter(slices, slices/10),
		prints: rate.NewLimiter(rate.Every(time.Second), printsAtOnce),
	}, nil
}

// Warnings returns the mistakes in code that may never run, each with its place. s may be nil.
func (s *Script) Warnings() []string {
	if s == nil {
		return nil
	}
	return s.program.Warnings
}

// Same reports whether two scripts have the same text. Either may be nil.
func (s *Script) Same(other *Script) bool {
	return s == other || s != nil && other != nil && s.program.Text == other.program.Text
}
