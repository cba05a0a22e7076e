package gateway_test

import (
	"context"
	"net"
	"slices"
	"sync"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/net/internal/gateway"
	"github.com/tickhold/tickhold/shard/engine"
	"github.com/tickhold/tickhold/shard/node"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	// Key is the bot key of every test realm.
	Key = "the bot key for tests"
	// Tick is the time between steps. Every step sends views.
	Tick = 10 * time.Millisecond
	// patience is when a test that waits in vain fails.
	patience = 2 * time.Minute
)

// Config is what a test may change before its realm starts.
type Config struct {
	Gateway gateway.Config
	Node    node.Config
	// Size is that of every map.
	Size roster.Size
}

// Realm is a whole realm, which stops with its test: real sockets, goroutines and SQLite, under a clock that the
// test steps.
type Realm struct {
	World   *content.World
	Address string
	Node    *node.Node
	Gateway *gateway.Gateway
	DB      *store.DB
	Logs    *observer.ObservedLogs
	// Ctx ends when the test has taken too long.
	Ctx context.Context

	t     testing.TB
	clock *clock
	maps  client.Maps
}

// Start runs a world, with its config changed by each of edits.
func Start(t testing.TB, w *content.World, edits ...func(*Config)) *Realm {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	t.Cleanup(cancel)
	r := &Realm{World: w, Ctx: ctx, t: t, clock: newClock(1_000_000)}

	var err error
	r.DB, err = store.Open(ctx, t.TempDir(), store.RetentionPolicy{})
	r.Must(err)
	t.Cleanup(func() { r.Must(r.DB.Close()) })

	config := r.defaults()
	for _, edit := range edits {
		edit(&config)
	}
	config.Node.Roster.Maps = slices.Repeat([]roster.Size{config.Size}, len(w.Maps))
	r.Node = node.Start(config.Node)
	t.Cleanup(func() { r.While(func() { r.Must(r.Node.Stop(ctx)) }) })

	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	r.Must(err)
	config.Gateway.Realm, r.Address = r.Node, listener.Addr().String()
	r.Gateway, err = gateway.Start(config.Gateway, listener)
	r.Must(err)
	t.Cleanup(func() { r.Must(r.Gateway.Close()) })
	return r
}

func (r *Realm) defaults() Config {
	core, logs := observer.New(zap.InfoLevel)
	r.Logs = logs
	return Config{
		Size: roster.Size{Count: 1, Max: 1, Capacity: 2000},
		Node: node.Config{Clock: r.clock, Config: engine.Config{
			Roster: roster.Config{World: r.World, FirstShard: 1, Tuning: roster.Tuning{
				Linger: time.Minute, Settings: zoneio.Settings{
					Death: zoneio.DeathConfig{CorpseExpiry: time.Hour, Batch: 10, Patience: time.Hour},
				},
			}},
			TickRate: 100, ViewRate: 100, SearchBudget: 10_000, MaxEntries: 1000, Store: r.DB.Characters,
			Log: zap.New(core),
		}},
		Gateway: gateway.Config{
			World: r.World, Store: r.DB.Accounts, Log: zap.New(core), Loops: 2, BotKey: Key, TestCommands: true,
			Passwords: gateway.Passwords{MemoryKiB: 8, Passes: 1, Workers: 1, Queue: 8},
			Limits: gateway.Limits{
				Connections: 2000, FrameIn: 4 << 10, Unsent: 16 << 20, Rate: 1e6, Burst: 1e6, Queue: 256, Characters: 2,
				HelloTimeout: patience, LoginTimeout: patience, IdleTimeout: patience,
			},
		},
	}
}

// Must ends the test, or the goroutine of it that calls, if there is an error.
func (r *Realm) Must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// Now returns the realm time.
func (r *Realm) Now() world.Time { return r.clock.Now() }

// Tick gives every shard that has characters one step, and waits until the
// roster has acted on what they report.
func (r *Realm) Tick() {
	r.clock.advance(Tick)
	_, _ = r.Node.Status(r.Ctx) // it fails only once the realm has stopped
}

// Until ticks until done reports true.
func (r *Realm) Until(done func() bool) {
	r.t.Helper()
	for !done() {
		r.Must(r.Ctx.Err())
		r.Tick()
	}
}

// While keeps the realm ticking for as long as do runs.
func (r *Realm) While(do func()) {
	ctx, stop := context.WithCancel(context.Background())
	var ticking sync.WaitGroup
	defer ticking.Wait()
	defer stop()
	ticking.Go(func() {
		for pace := time.Tick(time.Millisecond); ctx.Err() == nil; <-pace {
			r.Tick()
		}
	})
	do()
}

// Seats returns how many seats are taken in each shard, by map and number.
func (r *Realm) Seats() (seats []int) {
	r.t.Helper()
	status, err := r.Node.Status(r.Ctx)
	r.Must(err)
	for _, s := range status.Shards {
		seats = append(seats, s.Seats)
	}
	return seats
}
