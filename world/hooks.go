package world

import (
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/game"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/death"
)

// Hooks lets a game take part in death and revival. Embed [NoHooks], and write
// the methods that you need. To do more than answer, use package game.
//
// A zone calls them during its step, on its shard's goroutine, so they need no
// locks and must not wait. They get copies and answer with values, so nothing
// that they keep can dangle.
type Hooks interface {
	// BeforeDeath is called when a character would die. The first hook to
	// answer other than [Die] decides.
	BeforeDeath(DeathEvent) Fate
	// CorpseCreated is called when a corpse is laid in the zone: at a release,
	// after a restart, or from a shard that closes. It may hold the corpse for a
	// time, which safe tracking then keeps it for.
	CorpseCreated(CorpseEvent) (hold time.Duration)
	// BeforeCorpseRemoval is called when a corpse is about to go. If it holds the
	// corpse, it is called again when that time is over. A hold is cut short by
	// the pin timeout, by a newer corpse of the same character, and by a drain.
	BeforeCorpseRemoval(CorpseEvent) (hold time.Duration)
	// BeforeResurrection may keep a character from coming back to life. A
	// revival that the server began is tried again a second later.
	BeforeResurrection(ResurrectionEvent) (allow bool)
	AfterResurrection(ResurrectionEvent)
}

// Fate is what becomes of a character that would die.
type Fate = event.Fate

const (
	// Die lets it happen.
	Die = event.Die
	// Spare cancels the death, and leaves the character 1 health.
	Spare = event.Spare
	// Haunt makes it a living ghost, which leaves no corpse and is brought back
	// after a fake run.
	Haunt = event.Haunt
)

// DeathEvent is a character that would die.
type DeathEvent struct {
	Now       Time
	Character Character
	// Killer is the name of whoever struck the blow, if anyone did.
	Killer string
}

// CorpseEvent is a corpse, and the shard that it is in.
type CorpseEvent struct {
	Now    Time
	Corpse Corpse
	Map    string
	Shard  int
}

// ResurrectionEvent is a character that comes back to life.
type ResurrectionEvent struct {
	Now       Time
	Character Character
	Way       proto.Revival
}

// NoHooks lets everything take its course.
type NoHooks struct{}

// BeforeDeath implements [Hooks].
func (NoHooks) BeforeDeath(DeathEvent) Fate { return Die }

// CorpseCreated implements [Hooks].
func (NoHooks) CorpseCreated(CorpseEvent) time.Duration { return 0 }

// BeforeCorpseRemoval implements [Hooks].
func (NoHooks) BeforeCorpseRemoval(CorpseEvent) time.Duration { return 0 }

// BeforeResurrection implements [Hooks].
func (NoHooks) BeforeResurrection(ResurrectionEvent) bool { return true }

// AfterResurrection implements [Hooks].
func (NoHooks) AfterResurrection(ResurrectionEvent) {}

// addHooks declares the handlers that call hooks.
func addHooks(z *rules.Zone, r *game.Registry, death *death.Rules, hooks Hooks) {
	character := func(id game.ID) Character { return z.Saves.StateOf(z.Entities.Get(id)) }
	game.On(r, "", func(_ *game.Tx, e *event.BeforeDeath) error {
		e.Fate = hooks.BeforeDeath(DeathEvent{z.Now, character(e.ID), e.Killer})
		if e.Fate != Die {
			return game.Answered
		}
		return nil
	})
	game.On(r, "", func(_ *game.Tx, e *event.CorpseCreated) error {
		e.Hold = max(e.Hold, hooks.CorpseCreated(CorpseEvent{z.Now, e.Corpse, z.Map.Name, z.Shard}))
		return nil
	})
	game.On(r, "", func(_ *game.Tx, e *event.BeforeCorpseRemoval) error {
		e.Hold = max(e.Hold, hooks.BeforeCorpseRemoval(CorpseEvent{z.Now, e.Corpse, z.Map.Name, z.Shard}))
		return nil
	})
	game.On(r, "", func(_ *game.Tx, e *event.BeforeResurrection) error {
		if !hooks.BeforeResurrection(ResurrectionEvent{z.Now, character(e.ID), e.Way}) {
			return game.Refuse
		}
		return nil
	})
	death.Resurrected.Subscribe(func(e event.AfterResurrection) { // a handler would come after the corpse's removal
		hooks.AfterResurrection(ResurrectionEvent{z.Now, character(e.ID), e.Way})
	})
}
