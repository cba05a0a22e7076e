// Package dispatch runs a game's handlers, in Go or in Lua, as transactions and within the budgets of a step.
//
// A handler that acted in the middle of a rule could pull an entity from under it. So most events wait until the
// rule is done, and a handler that a rule waits for may only change what no rule holds on to.
package dispatch

import (
	"errors"
	"maps"
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/script"
)

// Handler is one function of a game.
type Handler struct {
	// Subject is empty if it handles all.
	Subject string
	// File and Line say where it is declared.
	File string
	Line int
	// Run is given a pointer to the event, and returns how many instructions it took. Unless its error is nil or
	// [Answered], all that it did is undone.
	Run func(e event.Event) (cost int, err error)
}

//nolint:revive,staticcheck // like fs.SkipAll, these are not failures of their own
var (
	// Answered says that a handler has settled a request or a question, so no later one is asked.
	Answered = errors.New("the event is answered")
	// Skipped is the failure of a handler that did not run. It is not logged.
	Skipped = errors.New("the handler is skipped")
)

// Failed reports whether a handler's error is, or wraps, anything other than [Answered].
func Failed(err error) bool {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return slices.ContainsFunc(joined.Unwrap(), Failed)
	}
	if inner := errors.Unwrap(err); inner != nil {
		return Failed(inner)
	}
	return err != nil && !errors.Is(err, Answered)
}

// Refusal is an error that is no mistake.
type Refusal proto.Reason

func (r Refusal) Error() string { return proto.Reason(r).Label() }

// Fault is a mistake with a place of its own.
type Fault script.Fault

func (f *Fault) Error() string { return f.Message }

// Source is the handlers that are written in one language.
type Source interface {
	// For returns the handlers of a topic in order, with those that name no subject.
	For(event.Topic) []Handler
	// Subjects lists those that the handlers of an event name.
	Subjects(name string) []string
}

// Table is a [Source] that handlers are added to. It has them by event and subject.
type Table map[string]map[string][]Handler

// Add adds a handler of an event, after those that there are.
func (t Table) Add(name string, h Handler) {
	if t[name] == nil {
		t[name] = map[string][]Handler{}
	}
	bySubject := t[name]
	bySubject[h.Subject] = slices.Clip(t.For(event.Topic{Name: name, Subject: h.Subject}))
	for subject, handlers := range bySubject {
		if h.Subject == "" || h.Subject == subject {
			bySubject[subject] = append(handlers, h)
		}
	}
}

// For implements [Source].
func (t Table) For(topic event.Topic) []Handler {
	bySubject := t[topic.Name]
	if handlers, named := bySubject[topic.Subject]; named {
		return handlers
	}
	return bySubject[""]
}

// Subjects implements [Source].
func (t Table) Subjects(name string) []string { return slices.Collect(maps.Keys(t[name])) }
