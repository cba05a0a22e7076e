package event

import (
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/tiled"
)

// Interact is the request to use an object, whose Kind is its subject. It comes once the use has taken its time.
// Handlers find the items exchanged and the object in its new state, and a refusal undoes those too.
type Interact struct {
	ID     ID     `lua:"id"`
	Object ID     `lua:"object"`
	Kind   string `lua:"kind"`
	// Action is what the use is called. It leads From one state To another, or the same.
	Action     string     `lua:"action"`
	From       string     `lua:"from"`
	To         string     `lua:"to"`
	Properties []Property `lua:"properties"`
}

// Topic implements [Event].
func (e Interact) Topic() Topic { return Topic{"interact", e.Kind, HasSubject | Refusable} }

// BeforeInteract is the request to begin that use. It is a transaction of its own, and the use may yet fail.
type BeforeInteract Interact

// Topic implements [Event].
func (e BeforeInteract) Topic() Topic {
	return Topic{"before_interact", e.Kind, HasSubject | Refusable}
}

// State comes when an object, whose Kind is its subject, has gone into another state, whatever the cause.
type State struct {
	Object ID     `lua:"object"`
	Kind   string `lua:"kind"`
	From   string `lua:"from"`
	To     string `lua:"to"`
	// ID is the character whose state it is, if the object is personal.
	ID ID `lua:"id"`
}

// Topic implements [Event].
func (e State) Topic() Topic { return Topic{"state", e.Kind, HasSubject} }

// Arrive comes when a walk that a handler has sent an NPC on is over. Kind, its subject, is the NPC's.
type Arrive struct {
	ID   ID     `lua:"id"`
	Kind string `lua:"kind"`
	// Reached is false if it has found no way.
	Reached bool `lua:"reached"`
}

// Topic implements [Event].
func (e Arrive) Topic() Topic { return Topic{"arrive", e.Kind, HasSubject} }

// PropertiesOf returns a copy of Tiled's properties, with their names in lower case.
func PropertiesOf(properties tiled.Properties) (all []Property) {
	for _, p := range properties {
		all = append(all, Property{Name: content.Key(p.Name), Value: p.Value})
	}
	return all
}
