package zoneio

import (
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/saved"
)

// ScriptTimer is what game.after sets. It holds no function, so it outlasts a reload, and can go
// to another shard or node.
type ScriptTimer struct {
	ID   int64
	Name string
	Data script.JSON `json:",omitempty"`
	// At is when it rings, and Wait how long before that it was set.
	At, Wait clock.Time
	Entities []NamedEntity `json:",omitempty"`
	Lineage
}

// NamedEntity is a number in a timer's data that was an entity's id when the timer was set.
type NamedEntity struct {
	ID EntityID
	// Character is 0 for any other entity.
	Character saved.CharacterID `json:",omitempty"`
	// Foreign marks an id of another shard.
	Foreign bool `json:",omitempty"`
}

// Chain is a timer that "start" or "enter" has set, as it was then. The timers that its handlers
// set belong to it too, and so on.
type Chain struct {
	ID int64
	// Character is the one that entered, or 0 for "start".
	Character saved.CharacterID `json:",omitempty"`
	Name      string
	Data      script.JSON `json:",omitempty"`
	Wait      clock.Time
}

// Lineage is where a timer comes from.
type Lineage struct {
	Chain *Chain `json:",omitempty"`
	// Ancestors is the names of the timers that led to this one, each once.
	Ancestors []string `json:",omitempty"`
	// Looped is set once the chain has come back to its first name.
	Looped bool `json:",omitempty"`
	// Survivor marks a line of timers that is older than the script's variables.
	Survivor bool `json:",omitempty"`
	// Superseded marks one whose chain has been begun again. It rings, but cannot restart the chain.
	Superseded bool `json:",omitempty"`
}
