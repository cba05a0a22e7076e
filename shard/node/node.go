// Package node runs an [engine.Engine] in a real server. It has a goroutine for each shard, and one each for
// the roster, the writer, the queries and the lease. They only keep time, carry messages and take
// measurements. Every decision is made in the engine.
package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/engine"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store/sqlite"
	"github.com/tickhold/tickhold/shard/workers"
	"github.com/tickhold/tickhold/world"
)

// Config is what a node is made from.
type Config struct {
	engine.Config
	Clock Clock
	// ViewWorkers is how many goroutines may share one shard's views, or 0 for as many as there are cores.
	ViewWorkers int
	// Extensions, if set, is called once for every shard that opens.
	Extensions func() world.Extensions
	// Metrics, if set, gets the node's collectors.
	Metrics prometheus.Registerer
}

// Node is a running realm. Its methods may be called from any goroutine.
type Node struct {
	config  Config
	mail    *mailbox[any] // for the roster: a roster.Message or a question
	engine  *engine.Engine
	queries *mailbox[*engine.Query]
	metrics *metrics
	workers *workers.Pool
	// frames counts what all shards have sent.
	frames  atomic.Uint64
	backlog atomic.Pointer[func() time.Duration]

	scriptErrors scriptErrors
	// databaseClock is set from the first renewal of the lease.
	databaseClock atomic.Pointer[realClock]

	// Only the roster's goroutine uses these.
	shards   map[shard.ID]*ticker
	handoffs uint64
	flows    map[[2]string]uint64 // of handoffs, by the two maps
	closed   Load                 // the counts of the shards that are gone

	settled          chan struct{} // closed once a stopping realm has saved everyone
	ctx              context.Context
	halt             context.CancelCauseFunc
	running, ticking sync.WaitGroup
}

var errStopped = errors.New("the realm has stopped")

// Start opens a realm's shards.
func Start(config Config) *Node {
	n := &Node{
		config: config, mail: newMailbox[any](), queries: newMailbox[*engine.Query](),
		metrics: newMetrics(config.Metrics), settled: make(chan struct{}),
		workers: workers.New(cmp.Or(config.ViewWorkers, runtime.GOMAXPROCS(0))),
		shards:  map[shard.ID]*ticker{}, flows: map[[2]string]uint64{},
	}
	n.ctx, n.halt = context.WithCancelCause(context.Background())
	n.engine = engine.New(config.Config, host{n})
	n.config.Roster = roster.Config{} // so that a reload frees the first world
	if config.Metrics != nil {
		config.Metrics.MustRegister(gauges{n})
	}
	n.running.Go(n.runRoster)
	n.running.Go(n.runQueries)
	n.running.Go(n.runWriter)
	if config.Files != nil {
		n.running.Go(n.watchFiles)
	}
	if config.Cluster != nil {
		n.running.Go(n.runLease)
	}
	return n
}

// Send queues a message for the roster. It never waits.
func (n *Node) Send(m roster.Message) { n.mail.put(m) }

// WatchBacklog has shards count as behind for as long as their frames wait to be written, which waited returns.
func (n *Node) WatchBacklog(waited func() time.Duration) { n.backlog.Store(&waited) }

// StaffLines carries the commands that the staff give in chat.
func (n *Node) StaffLines() <-chan roster.StaffLine { return n.engine.StaffLines() }

// Failed is closed if the node stops by itself, as it does when it finds that it
// no longer owns a character. [Node.Stop] then says why.
func (n *Node) Failed() <-chan struct{} { return n.ctx.Done() }

// Stop settles every handoff, logs everyone out and waits until they are saved,
// or ctx ends. It returns an error if anything was not saved.
func (n *Node) Stop(ctx context.Context) error {
	defer n.endLease()
	defer n.wait()
	defer n.halt(errStopped)
	n.Send(roster.Stop{})
	select {
	case <-n.settled:
		return nil
	case <-n.ctx.Done():
		return context.Cause(n.ctx)
	case <-ctx.Done():
	}
	saves := n.engine.Writer.Status()
	failure := cmp.Or(saves.Failure, errors.New("the database did not answer in time"))
	if !n.engine.Lease.Held() {
		return fmt.Errorf("the lease has lapsed, so the last state of the characters was not saved: %w", failure)
	}
	count, err := ask(context.WithoutCancel(ctx), n, (*roster.Roster).Unsettled)
	if err == nil && count == 0 && saves.GroupsWaiting {
		err = fmt.Errorf("the last changes of parties or guilds were not saved: %w", failure)
	}
	if err == nil && count == 0 && saves.OutboxWaiting {
		err = fmt.Errorf("the last changes of the realm's shared state were not saved: %w", failure)
	}
	if err != nil || count == 0 {
		return err
	}
	if errors.Is(failure, sqlite.ErrRescued) {
		return fmt.Errorf("the last state of %d characters is only in the rescue file", count)
	}
	return fmt.Errorf("the last state of %d characters was not saved: %w", count, failure)
}

// wait waits for the node's goroutines, but only a moment for a shard that is stalled.
func (n *Node) wait() {
	n.running.Wait()
	stopped := make(chan struct{})
	go func() {
		n.ticking.Wait()
		close(stopped)
	}()
	select {
	case <-stopped:
	case <-time.After(time.Second / 2):
	}
}
