package engine

import (
	"context"
	"errors"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
)

// Writer is the save queue, and tells the roster what becomes of it. One goroutine calls [Writer.Take]
// and [Writer.Commit] in turn.
type Writer struct {
	// Ready is signalled when there may be something to take, and Urgent when a client waits for that.
	Ready, Urgent chan struct{}

	host  Host
	store Store
	files Files
	log   *zap.Logger

	mu         sync.Mutex // never held while the database works
	queue      store.Queue
	health     store.Health // as the roster was last told
	loggedLoss string       // what the log last said about lost files
}

func newWriter(config Config, host Host) *Writer {
	return &Writer{
		Ready: make(chan struct{}, 1), Urgent: make(chan struct{}, 1),
		host: host, store: config.Store, files: config.Files, log: config.Log.Named("store"),
		queue: store.Queue{MaxEntries: config.MaxEntries, Node: config.Roster.Node},
	}
}

// SaveStatus is how the database keeps up.
type SaveStatus struct {
	// Lag is how long the oldest save that is not durable has waited.
	Lag     time.Duration
	Stalled bool
	// GroupsWaiting is whether a party or a guild is not yet durable.
	GroupsWaiting bool
	// OutboxWaiting is the same for operations, and for the ends of deliveries.
	OutboxWaiting bool
	// Failure is why the latest commit failed, or nil.
	Failure error
}

// Status looks at the queue and the database's files, and tells the roster of any change.
func (w *Writer) Status() (status SaveStatus) {
	w.update(func(q *store.Queue) {
		now := w.host.Now()
		status = SaveStatus{q.Lag(now), q.Health(now).Stalled, q.HasGroups(), q.HasOutbox(), q.Failure}
	})
	return status
}

// Take returns the next batch. Unless that is empty, give it to [Writer.Commit].
func (w *Writer) Take() (batch store.Batch) {
	w.update(func(q *store.Queue) { batch = q.Take() })
	return batch
}

// Commit writes a batch. If that fails, the batch stays in the queue.
func (w *Writer) Commit(ctx context.Context, batch store.Batch) error {
	err := w.store.Save(ctx, w.host.Now(), batch)
	if ctx.Err() != nil {
		return err // the node has stopped, which says nothing about the database
	}
	w.update(func(q *store.Queue) { q.Done(err) })
	switch {
	case err == nil:
		w.host.Send(roster.Committed{
			Batch: batch.Characters, Custody: batch.Custody, Barrier: batch.Barrier, Outbox: batch.Outbox,
		})
	case errors.Is(err, store.ErrStaleEpoch) || errors.Is(err, store.ErrEvicted):
		halt(w.host, err)
	}
	shard.Signal(w.Ready) // for the same batch again, or for those that waited behind a repeat
	return err
}

func (w *Writer) add(now world.Time, saves store.Batch) {
	w.update(func(q *store.Queue) { q.Add(now, saves) })
	shard.Signal(w.Ready)
}

// update lets change use the queue, and reports any change in the queue's health. Shards call it
// too, so a commit that hangs is noticed.
func (w *Writer) update(change func(*store.Queue)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.noteLostFiles()
	change(&w.queue)
	now := w.host.Now()
	health, was := w.queue.Health(now), w.health
	if health == was {
		return
	}
	w.health = health
	w.host.Send(roster.Saving{Stalled: health.Stalled, Full: health.Full})
	switch {
	case health.Full && !was.Full:
		w.log.Error("too many changes are waiting to be saved; items and gold cannot move")
	case health.Stalled && !was.Stalled && w.loggedLoss == "":
		w.log.Error("cannot save; play goes on, and saves and logins wait",
			zap.Duration("behind", w.queue.Lag(now)), zap.Error(w.queue.Failure))
	case health == store.Health{}:
		w.log.Info("saving works again")
	}
}

// noteLostFiles makes lost files a failure of the queue, and logs each change in their state. The caller holds mu.
func (w *Writer) noteLostFiles() {
	if w.files == nil {
		return
	}
	loss := w.files.Lost()
	if loss == nil {
		return
	}
	if w.queue.Failure == nil {
		w.queue.Failure = loss
	}
	if text := loss.Error(); text != w.loggedLoss {
		w.loggedLoss = text
		w.queue.Failure = loss
		w.log.Error("the database is lost; no save is durable, and logins wait", zap.Error(loss))
	}
}
