package world

import (
	"time"

	"github.com/tickhold/tickhold/proto"
)

// Hooks lets a game take part in death and revival. Embed [NoHooks], and write
// the methods that you need.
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
type Fate uint8

const (
	// Die lets it happen.
	Die Fate = iota
	// Spare cancels the death, and leaves the character 1 health.
	Spare
	// Haunt makes it a living ghost, which leaves no corpse and is brought back
	// after a fake run.
	Haunt
)

// DeathEvent is a character that would die.
type DeathEvent struct {
	Now       Time
	Character Character
	// Killer is the name of whoever struck the blow, if anyone did.
	Killer string

	preventable bool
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

// corpsePrevention is the last of every zone's hooks.
type corpsePrevention struct{ NoHooks }

func (corpsePrevention) BeforeDeath(event DeathEvent) Fate {
	if event.preventable && event.Character.Bot {
		return Haunt
	}
	return Die
}

func (z *Zone) fateOf(e *entity, killer string) Fate {
	event := DeathEvent{z.now, z.stateOf(e), killer, z.config.Death.PreventCorpses && !z.world.Death.Restarts()}
	for _, hooks := range z.hooks {
		if fate := hooks.BeforeDeath(event); fate != Die {
			return fate
		}
	}
	return Die
}

func (z *Zone) mayResurrect(e *entity, way proto.Revival) bool {
	for _, hooks := range z.hooks {
		if !hooks.BeforeResurrection(ResurrectionEvent{z.now, z.stateOf(e), way}) {
			return false
		}
	}
	return true
}

// heldUntil calls one of the corpse hooks of all, and returns the end of the longest hold.
func (z *Zone) heldUntil(c *corpse, hook func(Hooks, CorpseEvent) time.Duration) Time {
	until := z.now
	for _, hooks := range z.hooks {
		until = max(until, z.now.Add(hook(hooks, CorpseEvent{z.now, c.public(z.area), z.area.Name, z.config.Shard})))
	}
	return until
}
