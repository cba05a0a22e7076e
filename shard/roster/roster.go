// Package roster knows who is where in a realm, and gives out the seats.
//
// It is a step function: [Roster.Step] takes the time and a [Message], and
// returns the [Effect] list that the caller must carry out, in order.
//
// For each character the roster keeps what is wanted (to be online through some
// route, offline, or deleted) beside what is so, and closes the gap one
// operation at a time. That is what serializes logins, takeovers, handoffs,
// logouts and deletions. Handoffs pass through it, so it always knows their
// holder, and no shard ever needs to know of another.
package roster

import (
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
)

// Config says which shards a realm has.
type Config struct {
	World *content.World
	// Maps has the sizes for each map of World, by its index.
	Maps []Size
	// Linger is how long a shard above its map's count stays open while empty.
	Linger time.Duration
	// FirstShard is the first id to give. No earlier run may have reached it.
	FirstShard shard.ID
}

// Size is how many shards a map has, and how many characters each holds.
type Size struct{ Count, Max, Capacity int }

// Roster is the state that spans a realm. Only one goroutine may use it.
type Roster struct {
	config    Config
	now       world.Time
	maps      [][]*seats // by map index, in order of number
	nextShard shard.ID
	closeAt   world.Time // no shard closes before this

	characters map[world.CharacterID]*presence
	byName     map[string]*presence         // those in the world, by name key
	graves     map[world.CharacterID]*seats // who holds each current corpse
	stopping   bool
	effects    []Effect
}

// New returns a roster, and the effects that open its shards.
func New(config Config) (*Roster, []Effect) {
	r := &Roster{
		config:     config,
		maps:       make([][]*seats, len(config.World.Maps)),
		nextShard:  config.FirstShard,
		closeAt:    world.Never,
		characters: map[world.CharacterID]*presence{},
		byName:     map[string]*presence{},
		graves:     map[world.CharacterID]*seats{},
	}
	for _, m := range config.World.Maps {
		for range config.Maps[m.Index].Count {
			r.open(m)
		}
	}
	return r, r.effects
}

// Due returns when the roster next needs a step if no message comes.
func (r *Roster) Due() world.Time { return r.closeAt }

// Step handles a message, which may be nil when only time has passed. The
// effects are valid until the next step.
func (r *Roster) Step(now world.Time, message Message) []Effect {
	clear(r.effects)
	r.now, r.effects = now, r.effects[:0]
	switch m := message.(type) {
	case Login:
		r.login(m.Route)
	case Logout:
		r.logout(m.Route)
	case Delete:
		r.delete(m)
	case Loaded:
		r.loaded(m)
	case Deleted:
		r.deleted(m)
	case Committed:
		r.committed(m.Batch)
	case Report:
		if !r.hearOfCorpse(m) {
			r.hear(r.characters[m.Character], m.News)
		}
	case Restore:
		r.restore(m.Ghosts)
	case Drain:
		r.drain(m)
	case Stop:
		r.stop()
	}
	if r.closeAt <= now {
		r.closeIdle()
	}
	return r.effects
}

// Unsettled returns how many characters are online or not yet durable. After
// [Stop] it falls to 0.
func (r *Roster) Unsettled() int { return len(r.characters) }

// ShardStatus describes one shard.
type ShardStatus struct {
	Map    string `json:"map"`
	Number int    `json:"number"`
	// Seats counts its characters, those on their way in or out included.
	Seats    int  `json:"seats"`
	Capacity int  `json:"capacity"`
	Corpses  int  `json:"corpses"`
	Draining bool `json:"draining"`
}

// Status describes a realm.
type Status struct {
	Online int           `json:"online"`
	Shards []ShardStatus `json:"shards"`
}

// Status returns a copy of the roster's counts.
func (r *Roster) Status() Status {
	status := Status{Online: len(r.byName)}
	for i, shards := range r.maps {
		for _, s := range shards {
			status.Shards = append(status.Shards, ShardStatus{s.area.Name, s.number, s.taken, r.config.Maps[i].Capacity, s.corpses, s.draining})
		}
	}
	return status
}

func (r *Roster) emit(e Effect) { r.effects = append(r.effects, e) }
