package event

import (
	"encoding/json"

	"github.com/tickhold/tickhold/world/saved"
)

// RealmResult is the outcome of a change of one of the realm's keys. Its subject is the Name that the change gave.
// Its handlers are one transaction, which succeeds exactly once. If they fail or refuse, it comes again later.
type RealmResult struct {
	// ID is the character that it is for, or 0 for the realm.
	ID   ID              `lua:"id"`
	Name string          `lua:"name"`
	Data json.RawMessage `lua:"data"`
	Key  string          `lua:"key"`
	// Refusal says why it is not OK.
	OK      bool   `lua:"ok"`
	Refusal string `lua:"refusal"`
	// These are the key's value just before the change, and just after it.
	Previous json.RawMessage `lua:"previous"`
	Value    json.RawMessage `lua:"value"`
}

// Topic implements [Event].
func (e RealmResult) Topic() Topic { return Topic{"realm_result", e.Name, HasSubject | Refusable} }

// Schedule comes in one shard of the realm when a schedule, whose Name is its subject, is due. It succeeds exactly
// once, as a [RealmResult] does.
type Schedule struct {
	Name string `lua:"name"`
	// Due is the time that it is for, in seconds since 1970. Missed counts the earlier times that had no event.
	Due    float64 `lua:"due"`
	Missed int64   `lua:"missed"`
}

// Topic implements [Event].
func (e Schedule) Topic() Topic { return Topic{"schedule", e.Name, HasSubject | Refusable} }

// Signal comes from any shard of the realm. Its subject is its name. ID is set if it was sent to a character.
type Signal struct {
	ID   ID              `lua:"id"`
	Name string          `lua:"name"`
	Data json.RawMessage `lua:"data"`
}

// Topic implements [Event].
func (e Signal) Topic() Topic { return Topic{"signal", e.Name, HasSubject} }

// CharacterFound answers the search for a character. Its subject is the Name that the search gave.
type CharacterFound struct {
	// ID is the character that the answer is for, or 0.
	ID   ID              `lua:"id"`
	Name string          `lua:"name"`
	Data json.RawMessage `lua:"data"`
	// Character and CharacterName are of the one that was found, unless there is a Refusal.
	Character     saved.CharacterID `lua:"character"`
	CharacterName string            `lua:"character_name"`
	Refusal       string            `lua:"refusal"`
}

// Topic implements [Event].
func (e CharacterFound) Topic() Topic { return Topic{"character_found", e.Name, HasSubject} }
