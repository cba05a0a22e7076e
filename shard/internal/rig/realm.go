// Package rig runs a realm's engine on one goroutine, so
// that a test decides when each of them takes a step.
package rig

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/engine"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	// Start is the realm time at which every rig starts.
	Start world.Time = 1_000_000
	// Linger is how long a spare shard stays open while empty.
	Linger = 10 * time.Second
	// FightGrace is how long a drain waits for a fight.
	FightGrace = 10 * time.Second
	// LinkGrace is how long a dropped client has to resume.
	LinkGrace = 15 * time.Second
	tick      = 10 * time.Millisecond
)

// Failer is told when a realm breaks one of its rules. A test is one.
type Failer interface {
	// Fatalf does not return.
	Fatalf(format string, args ...any)
}

// Realm is a realm with a database in memory.
type Realm struct {
	Now    world.Time
	World  *content.World
	Roster *roster.Roster
	Saved  map[world.CharacterID]world.Character
	Groups map[int64]store.Group
	// SharedState has the rest of the database. Close it if the world may have used it.
	SharedState store.MemoryState
	// These are all since the test last emptied them.
	Ledger     []zoneio.Entry
	Incidents  []zoneio.Incident
	ScriptLogs []zoneio.ScriptLog
	// Stalled keeps the database from committing saves.
	Stalled bool
	// BeforeStep, if set, is called before each step that Tick takes.
	BeforeStep func()

	t          Failer
	config     Config
	engine     *engine.Engine
	shards     []*runner
	ticking    []*runner // the shards at the start of the tick
	mail       []roster.Message
	queries    []*engine.Query
	lastID     world.CharacterID
	doomed     shard.ID
	starts     shard.ID // As on a real server, no later start repeats the id of a shard.
	serial     uint64
	mutedUntil map[world.CharacterID]world.Time
	holder     map[world.CharacterID]shard.ID
}

// Config is what a realm is made from, besides its world.
type Config struct {
	// Size is that of every map, unless SizeOf is set.
	Size          roster.Size
	SizeOf        func(*content.Map) roster.Size
	Death         zoneio.DeathConfig
	ShardCooldown time.Duration
	Hooks         []world.Hooks
	Social        roster.Social
	Dungeons      roster.Dungeons
	// Each of these that is nil is the constant of its name.
	Linger, FightGrace, LinkGrace *time.Duration
	// Extensions, if set, makes a game's code for each shard, in place of Hooks.
	Extensions func() world.Extensions
	// SeedByName seeds a shard by its map's name and its number, so that its luck does not depend on other maps.
	SeedByName bool
	// SkipIdle lets a shard that has nothing to do sleep, as it does in a server.
	SkipIdle bool
}

// DefaultDeath is the server's default settings.
var DefaultDeath = zoneio.DeathConfig{
	PreventCorpses: true, FakeRun: 3 * time.Second, CorpseExpiry: 30 * time.Minute,
	SafeTracking: true, PinTimeout: 2 * time.Minute,
	Throttle: 100 * time.Millisecond, Batch: 10, Patience: time.Minute,
}

// New returns a realm in which every map has the same size.
func New(t Failer, w *content.World, size roster.Size) *Realm {
	return Open(t, w, Config{Size: size, Death: DefaultDeath})
}

// Open returns a realm with an empty database.
func Open(t Failer, w *content.World, config Config) *Realm {
	r := &Realm{
		Now: Start, World: w, t: t,
		Saved: map[world.CharacterID]world.Character{}, Groups: map[int64]store.Group{},
	}
	r.Restart(config)
	return r
}

// Config returns what the realm last started with.
func (r *Realm) Config() Config { return r.config }

// Restart loses all but the database, as a crash does, and starts again.
func (r *Realm) Restart(config Config) {
	r.config, r.shards, r.mail, r.queries, r.holder = config, nil, nil, nil, map[world.CharacterID]shard.ID{}
	r.engine = engine.New(engine.Config{
		Roster:   roster.Config{World: r.World, Tuning: r.tuning(), FirstShard: r.starts<<32 + 1},
		TickRate: 100, ViewRate: 20, SearchBudget: 10_000, MaxEntries: math.MaxInt,
		Store: database{r}, SharedState: sharedState{r},
		Log: zap.NewNop(),
	}, host{r})
	r.starts++
	r.Roster = r.engine.Roster()
	r.engine.Resume()
	var ghosts []world.Character
	for id := range r.lastID {
		if c := r.Saved[id+1]; c.Life.Ghostly() && c.Death.CorpseUntil > r.Now {
			ghosts = append(ghosts, c)
		}
	}
	byID := func(a, b store.Group) int { return int(a.ID - b.ID) }
	r.Send(roster.Restore{Ghosts: ghosts, Groups: slices.SortedFunc(maps.Values(r.Groups), byID)})
}

// Reconfigure changes the running realm, but for its hooks. It takes up r.World too.
func (r *Realm) Reconfigure(config Config) {
	r.config = config
	r.Send(roster.Reconfigure{Tuning: r.tuning(), World: r.World})
}

func (r *Realm) tuning() roster.Tuning {
	sizes := slices.Repeat([]roster.Size{r.config.Size}, len(r.World.Maps))
	if r.config.SizeOf != nil {
		for i, m := range r.World.Maps {
			sizes[i] = r.config.SizeOf(m)
		}
	}
	return roster.Tuning{
		Maps: sizes, Linger: *cmp.Or(r.config.Linger, new(Linger)),
		FightGrace: *cmp.Or(r.config.FightGrace, new(FightGrace)), LinkGrace: *cmp.Or(r.config.LinkGrace, new(LinkGrace)),
		Social: r.config.Social, Dungeons: r.config.Dungeons,
		Settings: zoneio.Settings{Death: r.config.Death, ShardCooldown: r.config.ShardCooldown},
	}
}

// Census adds up what the zones hold.
func (r *Realm) Census() (sum world.Census) {
	for _, s := range r.shards {
		c := s.shard.Zone().Census()
		sum.Entities += c.Entities
		sum.Characters += c.Characters
		sum.Corpses += c.Corpses
		sum.Timers, sum.Reviving = sum.Timers+c.Timers, sum.Reviving+c.Reviving
	}
	return sum
}

// Create puts a character in the database, and returns its id.
func (r *Realm) Create(c world.Character) world.CharacterID {
	r.lastID++
	c.ID = r.lastID
	r.Saved[c.ID] = c
	r.SharedState.AddCharacter(c)
	return c.ID
}

// Send queues a message for the roster.
func (r *Realm) Send(m roster.Message) { r.mail = append(r.mail, m) }

// Wait ticks for a time.
func (r *Realm) Wait(d time.Duration) {
	for range d / tick {
		r.Tick()
	}
}

// Tick advances the clock by a tick, and lets everything catch up with it.
func (r *Realm) Tick() {
	r.Now = r.Now.Add(tick)
	r.catchUp()
	r.ticking = append(r.ticking[:0], r.shards...)
	for _, s := range r.ticking {
		r.before()
		if !r.config.SkipIdle || !s.asleep() {
			s.step()
		}
	}
	r.catchUp()
}

func (r *Realm) catchUp() {
	for {
		r.before()
		if !r.stepRoster() && !r.stepQuery() && !r.stepWriter() {
			return
		}
	}
}

func (r *Realm) before() {
	if r.BeforeStep != nil {
		r.BeforeStep()
	}
}

// StepOne lets one part of the realm take one step, and no time pass. Any number
// picks a part.
func (r *Realm) StepOne(pick int) {
	pick %= len(r.shards) + 5
	switch pick {
	case 0:
		r.stepQuery()
	case 1:
		r.stepWriter()
	case 2, 3, 4:
		r.stepRoster()
	default:
		r.shards[pick-5].step()
	}
}

func (r *Realm) stepRoster() bool {
	var m roster.Message
	if len(r.mail) > 0 {
		m, r.mail[0] = r.mail[0], nil
		r.mail = r.mail[1:]
	} else if r.engine.Due() > r.Now {
		return false
	}
	r.engine.Step(m)
	return true
}

// planted is the cause of the only panics that do not fail the test.
const planted = "a planted panic"

// Panic has a shard panic late in its next step.
func (r *Realm) Panic(area string, number int) {
	for _, s := range r.Roster.Status().Shards {
		if s.Map == area && s.Number == number {
			r.doomed = s.ID
		}
	}
}

// CrashWith has a shard crash at once, and leave what is given.
func (r *Realm) CrashWith(id shard.ID, crash *shard.Crash) {
	crash.Cause = planted
	at := slices.IndexFunc(r.shards, func(s *runner) bool { return s.shard.ID == id })
	r.shards[at].release(&shard.Output{Crash: crash})
}

// InZones returns how many characters the zones hold.
func (r *Realm) InZones() int { return len(r.holder) }

func (r *Realm) stepQuery() bool {
	if len(r.queries) == 0 {
		return false
	}
	r.queries[0].Try(context.Background())
	r.queries = r.queries[1:]
	return true
}

func (r *Realm) stepWriter() bool {
	if r.Stalled {
		return false
	}
	batch := r.engine.Writer.Take()
	if batch.Empty() {
		return false
	}
	if err := r.engine.Writer.Commit(context.Background(), batch); err != nil {
		r.t.Fatalf("%v", err)
	}
	return true
}
