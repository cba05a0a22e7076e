// Package realmio is what passes between a zone and the state that a whole realm shares. All of it is plain values.
//
// A zone sends an [Operation] to change that state, and a question to read it. It gets a [Delivery] exactly once, and
// the answer to a question or a [Signal] at most once. Each kind of those is a struct that implements [Message], and
// travels as a [Payload]. So the queues, the tables and the recordings between need to know none of them.
package realmio

import (
	"encoding/json"
	"fmt"

	"github.com/tickhold/tickhold/world/saved"
)

// Message is one kind of operation, question or delivery. It is stored as JSON, so its kind and the names of its
// fields must stay readable by later versions.
type Message interface{ Kind() string }

// Payload is a [Message] with its fields as JSON.
type Payload struct{ Kind, Data string }

// Pack returns a message as a payload.
func Pack(m Message) Payload {
	data, err := json.Marshal(m)
	if err != nil {
		panic(fmt.Sprintf("a %T is no plain value: %v", m, err))
	}
	return Payload{m.Kind(), string(data)}
}

// Unpack undoes [Pack].
func Unpack[M Message](p Payload) (m M, err error) {
	if p.Kind != m.Kind() {
		return m, fmt.Errorf("a message of the kind %q is not a %q", p.Kind, m.Kind())
	}
	err = json.Unmarshal([]byte(p.Data), &m)
	return m, err
}

// Address names a character by its id or else by its name. The zero value is the realm.
type Address struct {
	Character saved.CharacterID `json:",omitempty"`
	Name      string            `json:",omitempty"`
}

// Operation is a change of shared state. It is applied once, if the step that made it is committed.
type Operation struct {
	Payload
	// For is on whose behalf it is made. With WantsResult, that gets a [Result] as a delivery.
	For         Address
	WantsResult bool
}

// Outbox is what a commit adds to shared state, beside its characters and its entries of the ledger.
type Outbox struct {
	Operations []Operation
	// Delivered is the deliveries whose effects are in the same commit.
	Delivered []int64
	// Released is the realm's deliveries that this node leaves to another. They never come from a zone.
	Released []int64
	// Held is the holdings that the commit makes, and Emptied the ids of those that it ends.
	Held    []Parcel
	Emptied []string
}

// Len returns how many things are in the outbox.
func (o Outbox) Len() int {
	return len(o.Operations) + len(o.Delivered) + len(o.Released) + len(o.Held) + len(o.Emptied)
}

// Add puts all that is in a later outbox at the end.
func (o *Outbox) Add(later Outbox) {
	o.Operations = append(o.Operations, later.Operations...)
	o.Delivered, o.Released = append(o.Delivered, later.Delivered...), append(o.Released, later.Released...)
	o.Held, o.Emptied = append(o.Held, later.Held...), append(o.Emptied, later.Emptied...)
}

// Delivery is a message that waits in the database until a zone has acted on it. No id is given twice.
type Delivery struct {
	ID int64
	Payload
}

// Refusal is why an operation or a question came to nothing, in the words that scripts get.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Any operation or question may meet these.
const (
	NoSuchCharacter Refusal = "no_such_character"
	// Busy means that too much waits already.
	Busy Refusal = "busy"
	// ServerError means that it could not be carried out, and the log says why.
	ServerError Refusal = "server_error"
)

// Outcome is what came of an operation or a question.
type Outcome struct {
	// Refusal is empty for a success.
	Refusal Refusal `json:",omitempty"`
	// Data is JSON, or empty. Each kind says what it holds.
	Data string `json:",omitempty"`
}

// Result takes an outcome to a zone, with the operation or the question that it is of.
type Result struct {
	Request Payload
	Outcome Outcome
}

// Kind implements [Message].
func (Result) Kind() string { return "result" }

// Reply is the event that a game wants to be raised for an outcome.
type Reply struct {
	Event string `json:",omitempty"`
	// Data is JSON that the event gives back.
	Data string `json:",omitempty"`
}
