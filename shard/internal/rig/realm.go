// Package rig runs a realm's shards, roster and save queue on one goroutine, so
// that a test decides when each of them takes a step.
package rig

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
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

// Realm is a realm with a database in memory.
type Realm struct {
	Now    world.Time
	World  *content.World
	Roster *roster.Roster
	Saved  map[world.CharacterID]world.Character
	Groups map[int64]store.Group
	// These are all since the test last emptied them.
	Ledger     []zoneio.Entry
	Incidents  []zoneio.Incident
	ScriptLogs []zoneio.ScriptLog
	// Stalled keeps the database from committing saves.
	Stalled bool
	// BeforeStep, if set, is called before each step that Tick takes.
	BeforeStep func()

	t      testing.TB
	config Config
	shards []*running
	mail   []roster.Message
	chores []roster.Effect
	queue  store.Queue
	lastID world.CharacterID
	doomed shard.ID
	serial uint64
	holder map[world.CharacterID]shard.ID
}

type running struct {
	*shard.Shard
	id      shard.ID
	inbox   *shard.Inbox
	crashed bool
}

// Config is what a realm is made from, besides its world.
type Config struct {
	// Size is that of every map.
	Size          roster.Size
	Death         zoneio.DeathConfig
	ShardCooldown time.Duration
	Hooks         []world.Hooks
	Social        roster.Social
	Dungeons      roster.Dungeons
}

// DefaultDeath is the server's default settings.
var DefaultDeath = zoneio.DeathConfig{
	PreventCorpses: true, FakeRun: 3 * time.Second, CorpseExpiry: 30 * time.Minute, SafeTracking: true, PinTimeout: 2 * time.Minute,
	Throttle: 100 * time.Millisecond, Batch: 10, Patience: time.Minute,
}

// New returns a realm in which every map has the same size.
func New(t testing.TB, w *content.World, size roster.Size) *Realm {
	r := &Realm{Now: Start, World: w, t: t, Saved: map[world.CharacterID]world.Character{}, Groups: map[int64]store.Group{}}
	r.Restart(Config{Size: size, Death: DefaultDeath})
	return r
}

// Config returns what the realm last started with.
func (r *Realm) Config() Config { return r.config }

// Restart loses all but the database, as a crash does, and starts again.
func (r *Realm) Restart(config Config) {
	r.config, r.shards, r.mail, r.chores, r.queue, r.holder = config, nil, nil, nil, store.Queue{}, map[world.CharacterID]shard.ID{}
	var effects []roster.Effect
	r.Roster, effects = roster.New(roster.Config{World: r.World, Tuning: r.tuning(), FirstShard: 1})
	r.carryOut(effects)
	var ghosts []world.Character
	for id := range r.lastID {
		if c := r.Saved[id+1]; c.Life.Ghostly() && c.Death.CorpseUntil > r.Now {
			ghosts = append(ghosts, c)
		}
	}
	r.Send(roster.Restore{Ghosts: ghosts, Groups: slices.SortedFunc(maps.Values(r.Groups), func(a, b store.Group) int { return int(a.ID - b.ID) })})
}

// Reconfigure changes the running realm, but for its hooks. It takes up r.World too.
func (r *Realm) Reconfigure(config Config) {
	r.config = config
	r.Send(roster.Reconfigure{Tuning: r.tuning(), World: r.World})
}

func (r *Realm) tuning() roster.Tuning {
	return roster.Tuning{
		Maps: slices.Repeat([]roster.Size{r.config.Size}, len(r.World.Maps)), Linger: Linger, FightGrace: FightGrace, LinkGrace: LinkGrace,
		Social: r.config.Social, Dungeons: r.config.Dungeons,
		Settings: zoneio.Settings{Death: r.config.Death, ShardCooldown: r.config.ShardCooldown},
	}
}

// Census adds up what the zones hold.
func (r *Realm) Census() (sum world.Census) {
	for _, s := range r.shards {
		c := s.Zone().Census()
		sum.Entities, sum.Characters, sum.Corpses = sum.Entities+c.Entities, sum.Characters+c.Characters, sum.Corpses+c.Corpses
		sum.Timers, sum.Reviving = sum.Timers+c.Timers, sum.Reviving+c.Reviving
	}
	return sum
}

// Create puts a character in the database, and returns its id.
func (r *Realm) Create(c world.Character) world.CharacterID {
	r.lastID++
	c.ID = r.lastID
	r.Saved[c.ID] = c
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
	for _, s := range slices.Clone(r.shards) {
		r.before()
		r.stepShard(s)
	}
	r.catchUp()
}

func (r *Realm) catchUp() {
	for {
		if r.before(); !r.stepRoster() && !r.stepChore() && !r.stepWriter() {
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
	switch pick %= len(r.shards) + 5; pick {
	case 0:
		r.stepChore()
	case 1:
		r.stepWriter()
	case 2, 3, 4:
		r.stepRoster()
	default:
		r.stepShard(r.shards[pick-5])
	}
}

func (r *Realm) stepRoster() bool {
	var m roster.Message
	if len(r.mail) > 0 {
		m, r.mail[0] = r.mail[0], nil
		r.mail = r.mail[1:]
	} else if r.Roster.Due() > r.Now {
		return false
	}
	r.carryOut(r.Roster.Step(r.Now, m))
	return true
}

func (r *Realm) carryOut(effects []roster.Effect) {
	for _, effect := range effects {
		switch e := effect.(type) {
		case roster.Open:
			inbox, id := shard.NewInbox(), e.Shard
			config := world.Config{
				World: e.World, Map: e.Map, Shard: e.Number, ViewRate: 20, SearchBudget: 10_000, Seed: uint64(e.Shard),
				Settings: e.Settings, Extensions: world.Extensions{Hooks: r.config.Hooks}, PhaseEnded: func(p world.Phase) {
					if p == world.Searching && r.doomed == id {
						panic(planted)
					}
				},
			}
			r.shards = append(r.shards, &running{Shard: shard.New(config, inbox), id: e.Shard, inbox: inbox})
		case roster.Close:
			at := r.indexOf(e.Shard)
			r.shards = slices.Delete(r.shards, at, at+1)
		case roster.Post:
			r.shards[r.indexOf(e.Shard)].inbox.Post(e.Order)
		case roster.End:
			e.Sink.End(e.Reason)
		case roster.Tell:
			e.Sink.Send(e.Frames)
		case roster.Keep:
			r.queue.Add(r.Now, store.Batch{Groups: e.Groups})
		case roster.Reply:
			e.To <- e.Result
		case roster.Handed, roster.MapClosed, roster.StaffLine:
		default:
			r.chores = append(r.chores, e)
		}
	}
}

func (r *Realm) indexOf(id shard.ID) int {
	at := slices.IndexFunc(r.shards, func(s *running) bool { return s.id == id })
	if at < 0 {
		r.t.Fatalf("the roster named shard %d, which is not open", id)
	}
	return at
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
	r.crashed(r.shards[r.indexOf(id)], crash)
}

func (r *Realm) crashed(s *running, crash *shard.Crash) {
	if s.crashed = true; crash.Cause != planted {
		r.t.Fatalf("%s\n%s", crash.Cause, crash.Stack)
	}
	maps.DeleteFunc(r.holder, func(_ world.CharacterID, id shard.ID) bool { return id == s.id })
	r.Send(roster.Crashed{Shard: s.id, Crash: crash})
}

func (r *Realm) stepShard(s *running) {
	if s.crashed {
		return
	}
	out := s.Step(r.Now)
	if out.Crash != nil {
		r.crashed(s, out.Crash)
		return
	}
	r.queue.Add(r.Now, store.Batch{Characters: out.Saves})
	r.ScriptLogs = append(r.ScriptLogs, out.ScriptLogs...)
	r.Ledger = append(r.Ledger, out.Ledger...)
	r.Incidents = append(r.Incidents, out.Incidents...)
	for _, d := range out.Deliveries {
		d.Route.Send(d.Data)
	}
	for _, report := range out.Reports {
		r.checkOwner(s.id, report)
		r.Send(roster.Report{Shard: s.id, Report: report})
	}
}

// checkOwner fails the test if a character is ever in two zones.
func (r *Realm) checkOwner(id shard.ID, report zoneio.Report) {
	switch report.News.(type) {
	case zoneio.CorpseGone, zoneio.CorpseTaken, zoneio.HandedOver, zoneio.TakenOver:
		return
	}
	if holder, held := r.holder[report.Character]; held && holder != id {
		r.t.Fatalf("shard %d reported %#v while shard %d had the character", id, report, holder)
	}
	switch report.News.(type) {
	case zoneio.Settled:
		r.holder[report.Character] = id
	case zoneio.Departed, zoneio.LoggedOut:
		delete(r.holder, report.Character)
	}
}

// InZones returns how many characters the zones hold.
func (r *Realm) InZones() int { return len(r.holder) }

func (r *Realm) stepChore() bool {
	if len(r.chores) == 0 {
		return false
	}
	missing := func(id world.CharacterID) proto.Reason {
		if _, ok := r.Saved[id]; !ok {
			return proto.Reason_NO_SUCH_CHARACTER
		}
		return proto.Reason_NONE
	}
	switch e := r.chores[0].(type) {
	case roster.Load:
		r.Send(roster.Loaded{ID: e.ID, Character: r.Saved[e.ID], Failure: missing(e.ID)})
	case roster.Erase:
		r.Send(roster.Deleted{ID: e.ID, Failure: missing(e.ID)})
		delete(r.Saved, e.ID)
	}
	r.chores = r.chores[1:]
	return true
}

func (r *Realm) stepWriter() bool {
	if r.Stalled {
		return false
	}
	taken := r.queue.Take()
	r.queue.Done(nil)
	for _, g := range taken.Groups {
		if r.Groups[g.ID] = g; len(g.Members) == 0 {
			delete(r.Groups, g.ID)
		}
	}
	batch := taken.Characters
	for _, c := range batch {
		if old, ok := r.Saved[c.ID]; !ok || c.Epoch < old.Epoch || c.Revision <= old.Revision {
			r.t.Fatalf("%+v would be saved over %+v", c, old)
		}
		r.Saved[c.ID] = c
	}
	if len(batch) > 0 {
		r.Send(roster.Committed{Batch: batch})
	}
	return len(batch) > 0
}
