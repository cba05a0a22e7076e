package world

import (
	"time"

	"github.com/tickhold/tickhold/proto"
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
	At              Time
	Map             string
	Shard           int
	Position        Point
	// Origin is what Tiled calls the cell that Position counts from.
	Origin nav.Cell
	// Prevented marks a living ghost.
	Prevented bool
	// ReviveAt is the end of its wait, or of a living ghost's run.
	ReviveAt Time
	// CorpseUntil is when its corpse expires, or 0 if it has left none.
	CorpseUntil Time
	// RescueAt is when the watchdog steps in, for a bot. It is set afresh at login.
	RescueAt Time
}

// DeathConfig is an operator's settings for death. The world has the rules of the game.
type DeathConfig struct {
	// PreventCorpses makes a living ghost of a bot that would die. It runs for
	// FakeRun, and is then brought back.
	PreventCorpses bool
	FakeRun        time.Duration
	CorpseExpiry   time.Duration
	// SafeTracking keeps a corpse that is in use, for up to PinTimeout.
	SafeTracking bool
	PinTimeout   time.Duration
	// At most Batch bots are revived in any span of Throttle.
	Throttle time.Duration
	Batch    int
	// Patience is what the watchdog allows a bot beyond what its state needs.
	Patience time.Duration
}

// setLife moves an entity on in the round, and ends what it was doing.
func (z *Zone) setLife(e *entity, life Life) {
	z.halt(e)
	z.aim(e, nil)
	z.shakeOff(e)
	z.timers.cancel(&e.timers[calmTimer])
	if e.life = life; e.buffs != nil {
		z.dropBuffs(e)
		z.changedBuffs(e)
	}
	z.changedStatus(e)
	if e.player != nil {
		z.endTrade(e, proto.Trade_CALLED_OFF)
		z.endTalk(e)
		z.setLevel(e, e.level)
		z.save(e)
	}
}
