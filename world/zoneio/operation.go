package zoneio

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/saved"
)

// Verb is the kind of an [Operation].
type Verb uint8

// The verbs, each with the fields of [Operation] that it reads.
const (
	Inspect    Verb = iota
	Move            // Map, Cell
	Kill            // nothing
	Revive          // nothing
	Announce        // Text
	Halt            // nothing
	Summon          // Text (the character to stand beside)
	Give            // Text (an item), Count
	Spawn           // Text (a mob), Count
	KillTarget      // nothing
	Notify          // Text
)

// Operation is the order by which an operator acts on a character. The zone
// reports [Operated].
type Operation struct {
	Verb  Verb
	Map   string
	Cell  nav.Cell
	Text  string
	Count int64
}

// Operated gives a character as it is after an [Operation].
type Operated struct {
	Character saved.Character
	Refusal   proto.Reason
}

func (Operation) order() {}
func (Operated) news()   {}
