package node_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/engine"
	"github.com/tickhold/tickhold/shard/node"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

// memory is a database of one character.
type memory struct {
	mu      sync.Mutex
	saved   world.Character
	books   store.Balances
	failure error
}

func (m *memory) Load(context.Context, world.CharacterID) (world.Character, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.saved, nil
}

func (m *memory) Delete(context.Context, world.CharacterID) error { return nil }

func (m *memory) Save(_ context.Context, _ world.Time, batch store.Batch) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.failure != nil {
		return m.failure
	}
	if len(batch.Characters) > 0 {
		m.saved = batch.Characters[0]
	}
	for _, e := range batch.Ledger {
		m.books.Post(nil, e)
	}
	return nil
}

func (m *memory) fail(err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.failure = err
}

func (m *memory) cell() int32 {
	c, _ := m.Load(context.Background(), 1)
	return c.Position.Cell().X
}

type nowhere struct{}

func (nowhere) Send([]byte)      {}
func (nowhere) End(proto.Reason) {}

// watched counts how often anything sets an alarm.
type watched struct {
	node.Clock
	node.Alarm
	sets *atomic.Int64
}

func (w watched) NewAlarm() node.Alarm { return watched{Alarm: w.Clock.NewAlarm(), sets: w.sets} }

func (w watched) Set(at world.Time) <-chan time.Time {
	w.sets.Add(1)
	return w.Alarm.Set(at)
}

type realm struct {
	*node.Node
	db    *memory
	route *shard.Route
	wakes atomic.Int64
}

// walking starts a realm whose one character walks east along a corridor.
func walking(t *testing.T, edits ...func(*node.Config)) *realm {
	w := worldtest.Sketch(t, "-- hall --\n"+worldtest.Field(100, 1)+"spawn 3,0 rat 2")
	r := &realm{db: &memory{saved: saved.NewCharacter(w, "ada", w.Start)}, route: shard.NewRoute(1, nowhere{}, 8)}
	r.db.saved.ID = 1
	config := node.Config{Config: engine.Config{
		Roster:   roster.Config{World: w, Tuning: roster.Tuning{Maps: []roster.Size{{Count: 2, Max: 2, Capacity: 1}}}},
		TickRate: 100, ViewRate: 20, SearchBudget: 1000, MaxEntries: 1000, Store: r.db,
		Log: zap.NewNop(),
	}}
	config.Clock = watched{Clock: node.ClockAt(world.Time(time.Now().UnixMilli())), sets: &r.wakes}
	for _, edit := range edits {
		edit(&config)
	}
	r.Node = node.Start(config)
	r.Send(roster.Login{Route: r.route})
	r.route.Push(command(1, "steer {x: 1}"))
	return r
}

func (r *realm) stop() error {
	ctx, cancel := context.WithTimeout(context.Background(), 7*time.Second)
	defer cancel()
	return r.Stop(ctx)
}

func TestPositionsAreSavedWithinFiveSecondsAndAtStop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := walking(t)
		for second := int32(1); second <= 12; second++ {
			time.Sleep(time.Second)
			if r.db.cell() < 6*(second-5) {
				t.Errorf("after %d s the saved cell is %d", second, r.db.cell())
			}
		}
		if err := r.stop(); err != nil || r.db.cell() != 72 {
			t.Errorf("Stop returned %v, and the saved cell is %d", err, r.db.cell())
		}
	})
}

func TestAnEmptyRealmSleeps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := walking(t)
		time.Sleep(time.Second)
		r.Send(roster.Logout{Route: r.route})
		time.Sleep(time.Second)
		busy := r.wakes.Load()
		time.Sleep(time.Hour)
		if busy < 100 || r.wakes.Load() != busy {
			t.Errorf("it woke %d times with a character, and %d times in an empty hour", busy, r.wakes.Load()-busy)
		}
		if err := r.stop(); err != nil {
			t.Error(err)
		}
	})
}

func TestSavesWaitForADatabaseThatFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := walking(t)
		r.db.fail(errors.New("the disk is full"))
		time.Sleep(10 * time.Second)
		time.AfterFunc(3*time.Second, func() { r.db.fail(nil) })
		if err := r.stop(); err != nil || r.db.cell() != 60 {
			t.Errorf("Stop returned %v, and the saved cell is %d", err, r.db.cell())
		}
	})
}

func TestStopSaysWhatWasNotSaved(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := walking(t)
		r.db.fail(errors.New("the disk is full"))
		time.Sleep(time.Second)
		if err := r.stop(); err == nil || !strings.HasSuffix(err.Error(), "not saved: the disk is full") {
			t.Errorf("Stop returned %v", err)
		}
	})
}

func TestAStaleEpochStopsTheNode(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := walking(t)
		r.db.fail(store.ErrStaleEpoch)
		<-r.Failed()
		if err := r.stop(); !errors.Is(err, store.ErrStaleEpoch) {
			t.Errorf("Stop returned %v", err)
		}
	})
}

// tripwire runs a function in the step in which a character dies.
type tripwire struct {
	world.NoHooks
	trip func()
}

func (w tripwire) BeforeDeath(world.DeathEvent) world.Fate {
	w.trip()
	return world.Spare
}

func tripped(t *testing.T, trip func()) (*realm, *observer.ObservedLogs) {
	core, logs := observer.New(zap.ErrorLevel)
	r := walking(t, func(c *node.Config) {
		c.Log = zap.New(core)
		c.Extensions = func() world.Extensions { return world.Extensions{Hooks: []world.Hooks{tripwire{trip: trip}}} }
	})
	time.Sleep(time.Second)
	r.route.Push(command(2, "conjure {item: 'gold' count: 9}"))
	r.route.Push(command(3, "drop {item: 'gold' count: 4}"))
	time.Sleep(time.Second)
	r.Send(roster.Request{Name: "ada", Operation: zoneio.Operation{Verb: zoneio.Kill}})
	time.Sleep(5 * time.Second)
	return r, logs
}

func TestAPanicIsLoggedAndItsGroundWrittenOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, logs := tripped(t, func() { panic("oops") })
		err, entries := r.stop(), logs.FilterField(zap.String("cause", "oops")).All()
		if err != nil || len(entries) != 1 ||
			!strings.Contains(entries[0].ContextMap()["stack"].(string), "BeforeDeath") {
			t.Errorf("Stop returned %v, and the log is %v", err, logs.All())
		}
		saved, total := r.db.saved, r.db.books.Totals["gold"]
		if saved.Epoch != 2 || saved.Bag.Gold != 5 || total.Lost != 4 {
			t.Errorf("saved %+v, with the books %+v", saved, total)
		}
	})
}

func TestTheWatchdogNamesAStalledShard(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, logs := tripped(t, func() { time.Sleep(3 * time.Second) })
		err := r.stop()
		entries := logs.FilterMessage("the shard is stalled").FilterField(zap.String("map", "hall")).All()
		if err != nil || len(entries) != 1 ||
			!strings.Contains(entries[0].ContextMap()["stack"].(string), "BeforeDeath") {
			t.Errorf("Stop returned %v, and the log is %v", err, logs.All())
		}
	})
}

func TestTheLedgerIsBoundedWhileTheDatabaseFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := walking(t, func(c *node.Config) { c.MaxEntries = 10 })
		r.db.fail(errors.New("the disk is full"))
		for seq := range uint32(100) {
			time.Sleep(50 * time.Millisecond)
			r.route.Push(command(seq+2, "conjure {item: 'gold' count: 1}"))
		}
		time.Sleep(time.Second)
		r.db.fail(nil)
		if err := r.stop(); err != nil || r.db.saved.Bag.Gold != 10 || r.db.books.Totals["gold"].Made != 10 {
			t.Errorf("Stop returned %v, with %+v saved", err, r.db.saved.Bag)
		}
	})
}

func command(seq uint32, action string) zoneio.Command {
	c := worldtest.Command("%s", action)
	c.Seq, c.Epoch = seq, 1
	return c
}
