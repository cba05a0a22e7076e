// Package zoneio is what goes into a step of a zone, and what comes out: commands from clients, orders from the
// roster, news for the roster, saves and entries of the ledger. All of it is plain values.
package zoneio

import (
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/saved"
)

// Input is one thing for a step to do: an order if there is one, or else a command.
type Input struct {
	Character saved.CharacterID
	Command   Command
	Order     Order
}

// Output is what a step did. Act on its fields in order, so that nobody hears of
// a change before its save is queued. It is valid until the next step.
type Output struct {
	// Saves and Ledger must be committed together.
	Saves     []saved.Character
	Ledger    []Entry
	Incidents []Incident
	// Outbox belongs in that commit too.
	Outbox  realmio.Outbox
	Frames  []Frames
	Reports []Report
	// ScriptLogs has some of the ScriptFaults, and what scripts printed.
	ScriptLogs   []ScriptLog
	ScriptFaults int
	// FailedLines has the place of each of the ScriptFaults.
	FailedLines []ScriptLine
}

// Frames is all that one step sends to a character's client.
type Frames struct {
	Character saved.CharacterID
	Data      []byte
	// Answered is the last command that its client then has the answer to, or 0.
	Answered uint32
}

// Report is news of a character, for the roster.
type Report struct {
	Character saved.CharacterID
	News      News
}

// ScriptLine is a line of a game's code.
type ScriptLine struct {
	File string
	Line int
}

// ScriptLog is what a script printed, or how it failed.
type ScriptLog struct {
	File   string
	Line   int
	Text   string
	Failed bool
	// Traceback has a line for each call that led to a failure, from the innermost out.
	Traceback string
	// Skipped is how many like it were left out since the last.
	Skipped int
}
