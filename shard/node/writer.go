package node

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
)

const (
	// commitPause lets saves gather, because a commit costs far more than a row.
	commitPause = 50 * time.Millisecond
	retryPause  = 500 * time.Millisecond
)

// writer is the one goroutine that saves characters.
type writer struct {
	node  *Node
	log   *zap.Logger
	ready chan struct{}

	mu      sync.Mutex // never held while the database works
	queue   store.Queue
	failure error // of the latest commit
	// When the oldest save was made that is in the queue, and that is being
	// committed; 0 for none.
	queuedAt, takenAt world.Time
}

func newWriter(n *Node) *writer {
	return &writer{node: n, log: n.config.Log.Named("store"), ready: make(chan struct{}, 1)}
}

func (w *writer) add(now world.Time, saves store.Batch) {
	w.mu.Lock()
	w.queue.Add(saves)
	w.queuedAt = cmp.Or(w.queuedAt, now)
	w.mu.Unlock()
	signal(w.ready)
}

func (w *writer) run() {
	done := w.node.ctx.Done()
	for {
		select {
		case <-done:
			return
		case <-w.ready:
		}
		pause := commitPause
		if err := w.commit(); errors.Is(err, store.ErrStaleEpoch) {
			w.node.halt(fmt.Errorf("this server no longer owns its characters: %w", err))
		} else if err != nil {
			pause = retryPause
			signal(w.ready)
		}
		select {
		case <-done:
			return
		case <-time.After(pause):
		}
	}
}

func (w *writer) commit() error {
	w.mu.Lock()
	batch, failedBefore := w.queue.Take(), w.failure != nil
	w.takenAt, w.queuedAt = w.queuedAt, 0
	w.mu.Unlock()
	if batch.Empty() {
		return nil
	}
	config, began := &w.node.config, time.Now()
	err := config.Store.Save(w.node.ctx, config.Clock.Now(), batch)
	w.node.metrics.commits.Observe(time.Since(began).Seconds())

	w.mu.Lock()
	if w.failure = err; err != nil {
		w.queue.PutBack(batch)
		w.queuedAt = w.takenAt
		w.node.metrics.failures.Inc()
	}
	w.takenAt = 0
	w.mu.Unlock()

	switch {
	case err == nil && failedBefore:
		w.log.Info("saving works again")
	case err != nil && !failedBefore:
		w.log.Error("cannot save; play goes on, and the saves wait", zap.Int("characters", len(batch.Characters)), zap.Error(err))
	}
	if err == nil {
		w.node.Send(roster.Committed{Batch: batch.Characters})
	}
	return err
}

// health returns how long the oldest save has waited, and why the latest commit failed.
func (w *writer) health(now world.Time) (lag time.Duration, failure error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return now.Sub(cmp.Or(w.takenAt, w.queuedAt, now)), w.failure
}

// lastError says why saves are waiting.
func (w *writer) lastError() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.failure == nil {
		return errors.New("the database did not answer in time")
	}
	return w.failure
}
