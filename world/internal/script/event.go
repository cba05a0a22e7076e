// Package script runs a world's Lua within bounds. It knows the language and the names
// of the API, and nothing of the rules: a zone supplies the functions, and raises the
// events.
//
// A [Program] is compiled once and shared. A [VM] belongs to one zone, and a [Task] to one bot. All that passes
// between it and Go is a copy, its limits count work and never time, and nothing in it
// depends on the clock, on an address or on the order of a Go map.
package script

import (
	"maps"
	"regexp"
	"slices"
)

// Event is the name of something that scripts can handle.
type Event string

// subjects has each event that [Annotations] declares for game.on, with the name of its subject's parameter.
var subjects = func() map[Event]string {
	all := map[Event]string{}
	overload := regexp.MustCompile(`(?m)^---@overload fun\(event: "(\w+)", (?:(\w+): string, )?handler`)
	for _, match := range overload.FindAllStringSubmatch(Annotations, -1) {
		all[Event(match[1])] = match[2]
	}
	return all
}()

func eventNames() (names []string) {
	for _, e := range slices.Sorted(maps.Keys(subjects)) {
		names = append(names, string(e))
	}
	return names
}

// Subject returns what a handler of e can be narrowed to, such as "mob", or "".
func (e Event) Subject() string { return subjects[e] }

// Handler is a function that a script has given to game.on.
type Handler struct {
	Event Event
	// Subject is empty if it handles all.
	Subject string
	File    string
	Line    int
	index   int
}
