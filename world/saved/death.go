package saved

import (
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/nav"
)

// Life is where a character is in the round from life to life.
type Life uint8

const (
	// Alive can act, and be attacked.
	Alive Life = iota
	// Dead lies where it fell.
	Dead
	// Released is a ghost that has yet to reach its graveyard. That is saved, so
	// no logout or crash leaves a ghost beside its corpse.
	Released
	// Ghost is on its way back.
	Ghost
)

// Ghostly reports whether only ghosts can see a character in this state.
func (l Life) Ghostly() bool { return l >= Released }

// State returns "alive", "dead", "ghost" or "living_ghost".
func (c *Character) State() string {
	switch {
	case c.Life == Alive:
		return "alive"
	case c.Life == Dead:
		return "dead"
	case c.Death.Prevented:
		return "living_ghost"
	}
	return "ghost"
}

// Death is the record of a death. It belongs to the character and does not point
// at the corpse, so it is enough to revive by whatever became of that.
type Death struct {
	// Number counts the character's deaths, and Repeats those just before this one.
	Number, Repeats int
	At              clock.Time
	Map             string
	Shard           int
	Position        geom.Point
	// Origin is what Tiled calls the cell that Position counts from.
	Origin nav.Cell
	// Prevented marks a living ghost.
	Prevented bool
	// ReviveAt is the end of its wait, or of a living ghost's run.
	ReviveAt clock.Time
	// CorpseUntil is when its corpse expires, or 0 if it has left none.
	CorpseUntil clock.Time
	// RescueAt is when the watchdog steps in, for a bot. It is set afresh at login.
	RescueAt clock.Time
}

// Corpse is what a released character leaves behind. It is not saved, because
// the character's [Death] says all of it.
type Corpse struct {
	Owner CharacterID
	Name  string
	// Number is that of its death. Only a character's latest corpse counts.
	Number   int
	Position geom.Point
	Expires  clock.Time
	// Origin is what Tiled calls the cell that Position counts from.
	Origin nav.Cell
}

// Corpse returns the corpse of c's latest death. It has expired if c left none.
func (c *Character) Corpse() Corpse {
	return Corpse{c.ID, c.Name, c.Death.Number, c.Death.Position, c.Death.CorpseUntil, c.Death.Origin}
}
