package load

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/net/bot"
)

const (
	// maxNames bounds the timings, the counts and the checks, since a script may make up names without end.
	// Those past it are added up under otherNames.
	maxNames   = 200
	otherNames = "(other names)"
	// maxNameLength and maxDetailLength are in characters.
	maxNameLength, maxDetailLength = 80, 300
)

// Check is how one expectation of a script fared.
type Check struct {
	Passed int `json:"passed"`
	Failed int `json:"failed"`
	// FirstFailure has the name of the bot, and what it found.
	FirstFailure string `json:"first_failure,omitempty"`
}

// String returns how often the check failed, and why it first did.
func (c Check) String() string {
	if c.Failed == 0 {
		return fmt.Sprintf("passed %d of %d times", c.Passed, c.Passed)
	}
	return fmt.Sprintf("failed %d of %d times, first for %s", c.Failed, c.Passed+c.Failed, c.FirstFailure)
}

// noteCheck adds a note of the kind [bot.Checked].
func noteCheck(checks map[string]Check, botName string, n bot.Note) {
	name := keyFor(checks, n.Name)
	c := checks[name]
	if n.Failed {
		c.Failed++
	} else {
		c.Passed++
	}
	if n.Failed && c.Failed == 1 {
		c.FirstFailure = strings.TrimSuffix(botName+": "+shorten(n.Detail, maxDetailLength), ": ")
	}
	checks[name] = c
}

// keyFor returns a name as a threshold can spell it, and as JSON can hold it.
func keyFor[V any](known map[string]V, name string) string {
	if _, ok := known[name]; ok {
		return name
	}
	name = shorten(strings.Join(strings.Fields(name), " "), maxNameLength)
	if _, ok := known[name]; !ok && len(known) >= maxNames {
		return otherNames
	}
	return name
}

// shorten also replaces the bytes that are not UTF-8.
func shorten(text string, most int) string {
	characters := []rune(text)
	if len(characters) > most {
		return string(characters[:most-1]) + "…"
	}
	return string(characters)
}

// failedChecks describes the checks that have failed. It leaves out those whose failures a threshold judges.
func (r *Report) failedChecks() (failures []string) {
	for _, name := range slices.Sorted(maps.Keys(r.Checks)) {
		judges := func(o Outcome) bool { return o.isUpperBoundOn("check " + name + " failed") }
		if c := r.Checks[name]; c.Failed > 0 && !slices.ContainsFunc(r.Thresholds, judges) {
			failures = append(failures, fmt.Sprintf("the check %q %s", name, c))
		}
	}
	return failures
}
