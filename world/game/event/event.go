// Package event has the events that a game's handlers get, in Go and in Lua.
//
// There are three sorts. A request is something that a client wants: its handlers together are one transaction, and
// any of them may refuse it. A question comes from a rule that waits for the answer, which a handler gives by
// changing a field. The rest only tell what has happened, once the rule that caused it is done.
//
// Positions are cells as Tiled counts them, and the names of kinds are in lower case.
package event

import (
	"encoding/json"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// ID names an entity in one shard. A character gets a new one in each shard that it enters.
type ID = zoneio.EntityID

// Event is one of the types of this package.
type Event interface{ Topic() Topic }

// Answerable is an event that reads its answer from what a Lua handler has returned. TakeAnswer returns "", or if
// that is of no use, what was wanted.
type Answerable interface {
	TakeAnswer(json.RawMessage) (wanted string)
}

// Topic is the name of an event, and the subject that a handler can be narrowed to, if the event has one.
type Topic struct {
	Name, Subject string
	Traits        Traits
}

// Traits say what handlers can do with a type of event.
type Traits uint8

const (
	// HasSubject lets a handler be narrowed to one subject.
	HasSubject Traits = 1 << iota
	// HasAnswer marks an event with a field for an answer. Any other is the same for each of its handlers.
	HasAnswer
	// Refusable marks an event that a handler can refuse.
	Refusable
)

// MaxWait is the longest that a timer may be set for, or a corpse held.
const MaxWait = 720 * time.Hour

// The requests.
type (
	// Command is a line of chat that starts with "/" and a name, which is its subject.
	Command struct {
		ID   ID
		Name string
		// Text is the rest of the line.
		Text string
	}
	// Message is a GameMessage from a client. Its subject is its name. Check Data, as the client chose it.
	Message struct {
		ID   ID
		Name string
		Data json.RawMessage
	}
	// Use is the use of an item, which is its subject. Set Keep not to use it up or wear it.
	Use struct {
		ID   ID
		Item string
		// Instance is its id, if it is one.
		Instance saved.InstanceID
		Keep     bool
	}
	// Talk is the greeting of an NPC, whose Kind is its subject. Page is what the NPC will say.
	Talk struct {
		ID, NPC ID
		Kind    string
		Page    Page
	}
	// Choice is the answer to an NPC by a choice that names an event. That Name is its subject.
	Choice struct {
		Talk
		Name string
	}
)

type (
	// Page is what an NPC says, and the choices that it offers. One with neither ends the conversation.
	Page = content.Page
	// PageChoice is one of those choices.
	PageChoice = content.Choice
)

// The questions. Handlers of any but Think cannot spawn, remove, move, hurt, heal or reward anything.
type (
	// Think comes when a mob, whose Kind is its subject, is due to decide. A Pause takes the place of its usual
	// behaviour for that long, from 50 ms to a minute.
	Think struct {
		ID    ID
		Kind  string
		Pause time.Duration
	}
	// Blow comes when a blow, or a skill's damage, is about to land.
	Blow struct {
		Attacker, Target ID
		Damage           int
	}
	// Leave comes just before a character leaves the shard. It has no answer.
	Leave struct {
		ID     ID
		Logout bool
	}
	// BeforeDeath comes when a character would die. Killer is a name, or "".
	BeforeDeath struct {
		ID     ID
		Killer string
		Fate   Fate
	}
	// CorpseCreated comes when a corpse is put down. Hold keeps it for a time.
	CorpseCreated struct {
		Corpse saved.Corpse
		X, Y   int
		Hold   time.Duration
	}
	// BeforeCorpseRemoval comes when a corpse is about to go, and again after a Hold.
	BeforeCorpseRemoval CorpseCreated
	// BeforeResurrection comes when a character is about to come back to life. A refusal cancels that.
	BeforeResurrection struct {
		ID  ID
		Way proto.Revival
	}
)

// Fate is what becomes of a character that would die.
type Fate uint8

const (
	// Die lets it happen.
	Die Fate = iota
	// Spare cancels the death, and leaves the character 1 health.
	Spare
	// Haunt makes it a living ghost, which leaves no corpse and is brought back after a fake run.
	Haunt
)

// The events that tell what has happened.
type (
	// Start comes when a shard starts. It comes again with Reloaded set when the world is reloaded, or its Lua
	// has kept too much memory.
	Start struct{ Reloaded bool }
	// Enter is a character's arrival. How is "resume" where it stood, as at a login, "trip" from another shard,
	// or "rejoin" if it never left and has a new client.
	Enter struct {
		ID  ID
		How string
	}
	// Region is a living character's step into a region, whose Name is its subject.
	Region struct {
		ID         ID
		Name       string
		Properties []Property
	}
	// Timer is a timer that rings. Its subject is its name.
	Timer struct {
		Name string
		Data json.RawMessage
	}
	// Damage is a loss of health. Attacker may be 0. Kind, its subject, is the target's if that is a mob.
	Damage struct {
		Attacker, Target ID
		Kind             string
		Damage           int
	}
	// Kill follows the Damage that kills.
	Kill Damage
	// Cast is the use of a skill, which is its subject. Target is the caster if the skill has no range, and 0
	// for a projectile that is aimed at nobody.
	Cast struct {
		ID, Target ID
		Skill      string
	}
	// Quest is a change of progress in a quest, which is its subject. State is "active", "finished" or "abandoned".
	Quest struct {
		ID           ID
		Quest, State string
		Step         int
	}
	// AfterResurrection comes when a character is alive again.
	AfterResurrection BeforeResurrection
)

// Property is one of a region's in Tiled.
type Property struct{ Name, Value string }
