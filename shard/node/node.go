// Package node runs a realm's step functions in one process: a goroutine for
// each shard, one for the roster, one that writes saves and one that loads. They
// only carry messages; every decision is made in the packages that they call.
package node

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/replay"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/clock"
)

// Config is what a node is made from.
type Config struct {
	Roster             roster.Config
	TickRate, ViewRate clock.Rate
	// SearchBudget is how many cells a shard's searches may visit in one tick.
	SearchBudget int
	Seed         uint64
	// MaxEntries is how many entries of the ledger may wait for the database.
	MaxEntries int
	// Extensions, if set, is called once for every shard that opens.
	Extensions func() world.Extensions
	// Recordings, if set, gets a recording of every shard.
	Recordings *replay.Folder
	Store      Store
	// Files is set for a database in files, which can be deleted or overwritten while it is open.
	Files Files
	Clock Clock
	Log   *zap.Logger
	// Metrics, if set, gets the node's collectors.
	Metrics prometheus.Registerer
	// Cluster is set for a node with a lease. It reads its own ghosts and groups.
	Cluster *Cluster
}

// Store is the database, as package store provides it.
type Store interface {
	Load(ctx context.Context, id world.CharacterID) (world.Character, error)
	Delete(ctx context.Context, id world.CharacterID) error
	Save(ctx context.Context, now world.Time, batch store.Batch) error
}

// Node is a running realm. Its methods may be called from any goroutine.
type Node struct {
	config     Config
	mail       *mailbox[any] // for the roster: a roster.Message or a question
	chores     *mailbox[roster.Effect]
	writer     *writer
	metrics    *metrics
	staffLines chan roster.StaffLine
	tenancy    tenancy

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
	if config.Cluster != nil {
		config.Roster.Node = config.Cluster.Self.ID
	}
	n := &Node{config: config, mail: newMailbox[any](), chores: newMailbox[roster.Effect](), settled: make(chan struct{}), flows: map[[2]string]uint64{}}
	n.staffLines = make(chan roster.StaffLine, maxStaffLines)
	n.ctx, n.halt = context.WithCancelCause(context.Background())
	n.writer, n.metrics, n.shards = newWriter(n), newMetrics(config.Metrics), map[shard.ID]*ticker{}
	if config.Metrics != nil {
		n.metrics.zero()
		config.Metrics.MustRegister(gauges{n})
	}
	n.running.Go(n.runRoster)
	n.running.Go(n.runChores)
	n.running.Go(n.writer.run)
	if config.Files != nil {
		n.running.Go(n.writer.watchFiles)
	}
	if config.Cluster != nil {
		n.running.Go(n.keepLease)
	}
	return n
}

// Send queues a message for the roster. It never waits.
func (n *Node) Send(m roster.Message) { n.mail.put(m) }

// maxStaffLines is how many of the staff's commands may wait.
const maxStaffLines = 64

// StaffLines carries the commands that the staff give in chat, to whoever obeys them.
func (n *Node) StaffLines() <-chan roster.StaffLine { return n.staffLines }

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
	if !n.leased() {
		return fmt.Errorf("the lease has lapsed, so the last state of the characters was not saved: %w", n.writer.lastError())
	}
	count, err := ask(context.WithoutCancel(ctx), n, (*roster.Roster).Unsettled)
	if err == nil && count == 0 && n.writer.hasGroups() {
		err = fmt.Errorf("the last changes of parties or guilds were not saved: %w", n.writer.lastError())
	}
	if err != nil || count == 0 {
		return err
	}
	if errors.Is(n.writer.lastError(), store.ErrRescued) {
		return fmt.Errorf("the last state of %d characters is only in the rescue file", count)
	}
	return fmt.Errorf("the last state of %d characters was not saved: %w", count, n.writer.lastError())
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
