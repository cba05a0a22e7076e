package world

import (
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/saved"
)

// These are the types that the methods of [Hooks] use. Their own packages describe them.
type (
	// Bag is [saved.Bag].
	Bag = saved.Bag
	// Character is [saved.Character].
	Character = saved.Character
	// CharacterID is [saved.CharacterID].
	CharacterID = saved.CharacterID
	// Contact is [saved.Contact].
	Contact = saved.Contact
	// Corpse is [saved.Corpse].
	Corpse = saved.Corpse
	// Death is [saved.Death].
	Death = saved.Death
	// Field is [saved.Field].
	Field = saved.Field
	// Goods is [saved.Goods].
	Goods = saved.Goods
	// Life is [saved.Life].
	Life = saved.Life
	// Point is [geom.Point].
	Point = geom.Point
	// Progress is [saved.Progress].
	Progress = saved.Progress
	// Shortcut is [saved.Shortcut].
	Shortcut = saved.Shortcut
	// Spell is [saved.Spell].
	Spell = saved.Spell
	// Stack is [saved.Stack].
	Stack = saved.Stack
	// Time is [clock.Time].
	Time = clock.Time
)

// The states of a [Life].
const (
	Alive    = saved.Alive
	Dead     = saved.Dead
	Released = saved.Released
	Ghost    = saved.Ghost
)

// Never is later than any other time.
const Never = clock.Never
