// Package engine joins a node's step functions: the roster, the shards, the save queue and the lease.
//
// It is the only code that acts on what those return. It starts no goroutine and never sleeps. A [Host]
// supplies the clocks and decides when each part takes its turn, and [Config] has the database and the
// network. Package node is the host of a real server. The simulator and the scenario tests are hosts too,
// so they run the same code.
//
// Each part belongs to one goroutine at a time:
//
//   - [Engine] steps the roster and carries out its effects.
//   - [Shard] steps one zone and passes on its output.
//   - [Writer] commits the save queue.
//   - [Query] is one load, deletion, scan or question, or one sync with the state that the realm shares.
//   - [Lease] renews the node's lease.
package engine

import (
	"fmt"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/replay"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/zoneio"
)

// LeasePoll is how often a part that is paused looks at the lease again.
const LeasePoll = 20 * time.Millisecond

// maxStaffLines is how many of the staff's commands may wait.
const maxStaffLines = 64

// Config is what an engine is made from.
type Config struct {
	Roster             roster.Config
	TickRate, ViewRate clock.Rate
	// SearchBudget is how many cells a shard's searches may visit in one tick.
	SearchBudget int
	Seed         uint64
	// MaxEntries is how many entries of the ledger may wait for the database.
	MaxEntries int
	// Recordings, if set, gets a recording of every shard.
	Recordings *replay.Folder
	Store      Store
	// SharedState is nil only in tests that use none. Operations are then saved, and never applied.
	SharedState SharedState
	// Files is set for a database in files, which can be deleted or overwritten while it is open.
	Files Files
	// Cluster is set for a node with a lease. Such a node reads its own ghosts and groups.
	Cluster *Cluster
	Log     *zap.Logger
}

// Host runs an engine. None of its methods may wait.
type Host interface {
	// Now returns the realm time.
	Now() world.Time
	// MachineTime returns the time by which the lease is counted.
	MachineTime() time.Time
	// Send queues a message for [Engine.Step]. Every part of the engine calls it.
	Send(roster.Message)
	// NewRunner is called as a shard opens. It may add to the configuration of the zone.
	NewRunner(*world.Config) Runner
	// StartQuery has the host call [Query.Try] until that reports true.
	StartQuery(*Query)
	// Observe shows the host each effect, just before it is carried out.
	Observe(roster.Effect)
	// Halt stops the node, which no longer owns its characters.
	Halt(cause error)
}

// Engine is the roster of one node, and the shards that it has opened.
type Engine struct {
	// Any goroutine may use these two.
	Writer *Writer
	Lease  *Lease

	config     Config
	host       Host
	roster     *roster.Roster
	shards     map[shard.ID]*Shard
	staffLines chan roster.StaffLine
	stopping   bool
	shared     *sharedQueries

	// While the lease has lapsed, the rest of a step's effects wait, and messages wait behind them.
	effects  []roster.Effect
	messages []roster.Message
}

// New returns an engine, which opens its shards at the first call of [Engine.Resume] or [Engine.Step].
func New(config Config, host Host) *Engine {
	if config.Cluster != nil {
		config.Roster.Node = config.Cluster.Self.ID
	}
	e := &Engine{
		Writer: newWriter(config, host), Lease: newLease(config, host), config: config, host: host,
		shards: map[shard.ID]*Shard{}, staffLines: make(chan roster.StaffLine, maxStaffLines),
	}
	e.shared = &sharedQueries{state: config.SharedState, host: host, log: config.Log.Named("store")}
	config.Roster.SharedState = config.SharedState != nil
	e.roster, e.effects = roster.New(config.Roster)
	e.config.Roster = roster.Config{} // so that a reload frees the first world
	return e
}

// Roster returns the roster, to be read between steps.
func (e *Engine) Roster() *roster.Roster { return e.roster }

// StaffLines carries the commands that the staff give in chat. Any goroutine may read it.
func (e *Engine) StaffLines() <-chan roster.StaffLine { return e.staffLines }

// Due returns when the engine next needs a step if no message comes.
func (e *Engine) Due() world.Time {
	if e.Waiting() {
		return e.host.Now().Add(LeasePoll)
	}
	return e.roster.Due()
}

// Waiting reports whether effects or messages wait for the lease.
func (e *Engine) Waiting() bool { return len(e.effects)+len(e.messages) > 0 }

// Settled reports whether the engine has had [roster.Stop], and has since saved everything.
func (e *Engine) Settled() bool {
	if !e.stopping || len(e.effects) > 0 || e.roster.Unsettled() > 0 {
		return false
	}
	saves := e.Writer.Status()
	return !saves.GroupsWaiting && !saves.OutboxWaiting
}

// Step gives the roster a message, which is nil when only time has passed, and carries out the effects.
func (e *Engine) Step(m roster.Message) {
	if m != nil || len(e.messages) == 0 {
		e.messages = append(e.messages, m)
	}
	e.Resume()
}

// Resume goes on with the effects and messages that wait, for as long as the lease is held.
func (e *Engine) Resume() {
	for e.Waiting() && e.Lease.Held() {
		if len(e.effects) > 0 {
			effect := e.effects[0]
			e.effects = e.effects[1:]
			e.carryOut(effect)
			continue
		}
		m := e.messages[0]
		e.messages[0] = nil
		if len(e.messages) == 1 {
			e.messages = e.messages[:0] // which keeps the array for the next message
		} else {
			e.messages = e.messages[1:]
		}
		e.note(m)
		e.effects = e.roster.Step(e.host.Now(), m)
	}
}

// note takes what the engine itself needs from a message for the roster.
func (e *Engine) note(m roster.Message) {
	switch m := m.(type) {
	case roster.Stop:
		e.stopping = true
	case roster.Reconfigure:
		if m.World != nil && e.config.Cluster != nil {
			e.Lease.maps.Store(new(MapsDigest(m.World)))
		}
	}
}

func (e *Engine) carryOut(effect roster.Effect) {
	e.host.Observe(effect)
	switch effect := effect.(type) {
	case roster.Open:
		e.shards[effect.Shard] = e.open(effect)
	case roster.Close:
		e.shard(effect.Shard).runner.Stop()
		delete(e.shards, effect.Shard)
	case roster.Post:
		e.shard(effect.Shard).Inbox.Post(effect.Order)
	case roster.End:
		effect.Sink.End(effect.Reason)
	case roster.Tell:
		effect.Sink.Send(effect.Frames)
	case roster.Redirect:
		effect.Sink.Redirect(effect.To)
	case roster.Reply:
		effect.To <- effect.Result
	case roster.StaffLine:
		e.queueStaffLine(effect)
	case roster.SaveGroups:
		e.Writer.add(e.host.Now(), store.Batch{Groups: effect.Groups})
	case roster.SaveCustody:
		e.Writer.add(e.host.Now(), store.Batch{Custody: []shard.Custody{effect.Custody}})
		if effect.Custody.Passage != nil {
			shard.Signal(e.Writer.Urgent)
		}
	case roster.Barrier:
		e.Writer.add(e.host.Now(), store.Batch{Barrier: effect.Number})
	case roster.ReleaseDeliveries:
		e.Writer.add(e.host.Now(), store.Batch{Outbox: realmio.Outbox{Released: effect.IDs}})
	case roster.Load, roster.Erase, roster.Scan, roster.Sync, roster.Ask:
		e.host.StartQuery(&Query{engine: e, request: effect})
	case roster.Publish:
		if bus := e.config.Cluster.Bus; bus != nil {
			bus.Publish(effect.To, effect.Data)
		}
	case roster.MapClosed:
		e.config.Log.Named("shard").Error("the map keeps panicking, so it is closed and its players go to the start",
			zap.String("map", effect.Map), zap.Duration("for", effect.For))
	case roster.HandoffDone: // this is only for the host to count
	default:
		panic(fmt.Sprintf("the engine does not know the effect %T", effect))
	}
}

func (e *Engine) shard(id shard.ID) *Shard {
	s := e.shards[id]
	if s == nil {
		panic(fmt.Sprintf("the roster named shard %d, which is not open", id))
	}
	return s
}

func (e *Engine) queueStaffLine(line roster.StaffLine) {
	select {
	case e.staffLines <- line:
	default:
		notice := zoneio.Operation{Verb: zoneio.Notify, Text: "Too many commands are waiting. Try again in a moment."}
		e.host.Send(roster.Request{Name: line.Name, Operation: notice})
	}
}

// Hear takes what another node has published, and drops it while the lease has lapsed. Any goroutine may call it.
func (e *Engine) Hear(data []byte) error {
	m, err := roster.Decode(data)
	if err == nil && e.Lease.Held() {
		e.host.Send(m)
	}
	return err
}
