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
//
// A realm on several nodes has a roster on each; cluster.go says how they work together.
package roster

import (
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Config says which shards a realm has.
type Config struct {
	World *content.World
	Tuning
	// FirstShard is the first id to give. No earlier run may have reached it.
	FirstShard shard.ID
	// Node is set if the realm may have others. Shards then open as each [Charted] says.
	Node shard.NodeID
}

// Tuning is what may change while a realm runs.
type Tuning struct {
	// Maps has the sizes for each map of the world, by its index. A private map's is not used.
	Maps []Size
	// Linger is how long a shard above its map's count stays open while not needed.
	Linger time.Duration
	// FightGrace is how long a drain or a logout waits for a fight to end.
	FightGrace time.Duration
	// LinkGrace is how long a character waits for its client to resume.
	LinkGrace time.Duration
	Settings  zoneio.Settings
	Social    Social
	Dungeons  Dungeons
	// Pins names the node for some maps, by their keys.
	Pins map[string]string
}

// Size is how many shards a map has, and how many characters each holds.
type Size struct {
	Count    int `json:"count"`
	Max      int `json:"max"`
	Capacity int `json:"capacity"`
}

// Roster is the state that spans a realm. Only one goroutine may use it.
type Roster struct {
	config    Config
	now       world.Time
	maps      []mapSeats // by map index
	nextShard shard.ID
	due       world.Time     // of tend
	moveAt    world.Time     // of the next round of evictions
	freed     []*content.Map // where this step may have made room

	characters map[world.CharacterID]*presence
	byName     map[string]*presence         // those in the world, by name key
	graves     map[world.CharacterID]*seats // who holds each current corpse
	lingerers  []*presence                  // those who have outstayed their clients
	society    *social.Service
	strayed    []*presence // those who are in the wrong shard for their parties
	dungeons   map[owner][]*seats
	transfers  transfers
	saving     Saving
	stopping   bool
	effects    []Effect

	cluster
}

// New returns a roster, and the effects that open its shards.
func New(config Config) (*Roster, []Effect) {
	r := &Roster{
		config:     config,
		maps:       make([]mapSeats, len(config.World.Maps)),
		nextShard:  config.FirstShard,
		due:        world.Never,
		characters: map[world.CharacterID]*presence{},
		byName:     map[string]*presence{},
		graves:     map[world.CharacterID]*seats{},
		dungeons:   map[owner][]*seats{},
	}
	r.society = social.New(config.Social.config(), int64(config.FirstShard)+1, r.hasClient)
	if config.Node != 0 {
		r.society.Follower = true
		r.berths, r.abroad, r.sent = map[world.CharacterID]berth{}, map[world.CharacterID]entry{}, map[world.CharacterID]entry{}
		r.touched, r.parked = map[world.CharacterID]bool{}, map[world.CharacterID][][]byte{}
		r.over = map[world.CharacterID]ending{}
		return r, nil
	}
	for _, m := range config.World.Maps {
		for range r.sizeOf(m).Count {
			r.open(m)
		}
	}
	return r, r.effects
}

// Due returns when the roster next needs a step if no message comes.
func (r *Roster) Due() world.Time { return r.due }

// Step handles a message, which may be nil when only time has passed. The
// effects are valid until the next step.
func (r *Roster) Step(now world.Time, message Message) []Effect {
	clear(r.effects)
	r.now, r.society.Now, r.effects = now, now, r.effects[:0]
	switch m := message.(type) {
	case Login:
		r.login(m.Route, 0)
	case Logout:
		r.logout(m.Route)
	case Dropped:
		r.dropped(m.Route)
	case Resume:
		r.resume(m)
	case Crashed:
		r.crashed(m)
	case Saving:
		r.setSaving(m)
	case Delete:
		r.delete(m)
	case Loaded:
		r.loaded(m)
	case Deleted:
		r.deleted(m)
	case Committed:
		r.committed(m)
		r.passBarrier(m.Barrier)
	case Report:
		if !r.hearOfCorpse(m) && !r.hearOfSociety(m) && !r.hearOfLeftovers(m) {
			r.hear(r.characters[m.Character], m.News)
		}
	case Restore:
		r.restore(m.Ghosts)
		r.society.Restore(m.Groups)
	case Drain:
		r.drain(m)
	case Reconfigure:
		r.reconfigure(m)
	case Request:
		r.request(m)
	case Announce:
		r.announce(m.Text)
	case Kick:
		r.kick(m)
	case Charted:
		r.chart(m)
	case Surveyed:
		r.surveyed(m)
	case envelope:
		r.receive(m)
	case Stop:
		r.stop()
	}
	r.fillSeats()
	if r.heedSociety(); r.due <= now {
		r.tend()
	}
	return r.effects
}

func (r *Roster) fillSeats() {
	for ; len(r.freed) > 0; r.freed = r.freed[1:] {
		r.admitWaiting(r.freed[0])
	}
}

// Unsettled returns how many characters are online or not yet durable. After
// [Stop] it falls to 0.
func (r *Roster) Unsettled() int { return len(r.characters) }

// settings returns what every zone is to have.
func (r *Roster) settings() zoneio.Settings {
	s := r.config.Settings
	s.Frozen = r.saving.Full
	return s
}

func (r *Roster) configureShards() {
	for i := range r.maps {
		for _, s := range r.maps[i].shards {
			r.emit(Post{s.id, shard.Order{Order: zoneio.Configure{Settings: r.settings()}}})
		}
	}
}

func (r *Roster) setSaving(to Saving) {
	was := r.saving
	if r.saving = to; to.Full != was.Full {
		r.configureShards()
	}
	if was.Stalled && !to.Stalled {
		r.freed = append(r.freed, r.config.World.Maps...)
	}
}

// wake has tend called at a time, or earlier.
func (r *Roster) wake(at world.Time) { r.due = min(r.due, at) }

// tend does what only needs time to pass. Each part wakes it for its next turn.
func (r *Roster) tend() {
	r.due = world.Never
	for _, area := range r.config.World.Maps {
		if area.Private {
			r.closeDungeons(area)
		} else {
			r.merge(area)
		}
		r.closeIdle(area)
		r.tellPlaces(&r.maps[area.Index].line)
	}
	r.tendTransfers()
	r.moveSome()
	r.tendLingerers()
	r.society.Tick()
	r.heedSociety()
	r.tendStrays()
	r.tendOffers()
	r.fillSeats()
	r.tendBulletins()
}

func (r *Roster) emit(e Effect) { r.effects = append(r.effects, e) }
