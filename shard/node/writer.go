package node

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

const (
	// commitPause lets saves gather, because a commit costs far more than a row.
	commitPause = 50 * time.Millisecond
	// urgentPause takes its place while a client waits for a commit to be redirected.
	urgentPause = 5 * time.Millisecond
	retryPause  = 500 * time.Millisecond
)

// writer is the one goroutine that saves characters.
type writer struct {
	node          *Node
	log           *zap.Logger
	ready, urgent chan struct{}

	mu    sync.Mutex // never held while the database works
	queue store.Queue
	told  store.Health // what the roster knows
	loss  string       // what the log has said of lost files
}

func newWriter(n *Node) *writer {
	return &writer{
		node: n, log: n.config.Log.Named("store"), ready: make(chan struct{}, 1), urgent: make(chan struct{}, 1),
		queue: store.Queue{MaxEntries: n.config.MaxEntries, Node: n.config.Roster.Node},
	}
}

func (w *writer) add(now world.Time, saves store.Batch) {
	w.update(func(q *store.Queue) { q.Add(now, saves) })
	signal(w.ready)
}

func (w *writer) entrust(now world.Time, c shard.Custody) {
	if w.add(now, store.Batch{Custody: []shard.Custody{c}}); c.Passage != nil {
		signal(w.urgent)
	}
}

// update lets change use the queue, and tells of any change in its health. Shards
// call it too, so a commit that hangs is noticed.
func (w *writer) update(change func(*store.Queue)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.noteLoss()
	change(&w.queue)
	now := w.node.config.Clock.Now()
	health, was := w.queue.Health(now), w.told
	if health == was {
		return
	}
	w.told = health
	w.node.Send(roster.Saving{Stalled: health.Stalled, Full: health.Full})
	switch {
	case health.Full && !was.Full:
		w.log.Error("too much waits to be saved; items and gold cannot move")
	case health.Stalled && !was.Stalled && w.loss == "":
		w.log.Error("cannot save; play goes on, and saves and logins wait", zap.Duration("behind", w.queue.Lag(now)), zap.Error(w.queue.Failure()))
	case health == store.Health{}:
		w.log.Info("saving works again")
	}
}

func (w *writer) run() {
	done := w.node.ctx.Done()
	for {
		select {
		case <-done:
			return
		case <-w.ready:
		}
		pause, urgent := commitPause, w.urgent
		if err := w.commit(); errors.Is(err, store.ErrStaleEpoch) || errors.Is(err, store.ErrEvicted) {
			w.node.lose(err)
		} else if err != nil {
			pause, urgent = retryPause, nil
			signal(w.ready)
		}
		select {
		case <-done:
			return
		case <-time.After(pause):
		case <-urgent:
			time.Sleep(urgentPause)
		}
	}
}

func (w *writer) commit() error {
	var batch store.Batch
	if w.update(func(q *store.Queue) { batch = q.Take() }); batch.Empty() {
		return nil
	}
	n, began := w.node, time.Now()
	err := n.config.Store.Save(n.ctx, n.config.Clock.Now(), batch)
	n.metrics.commits.Observe(time.Since(began).Seconds())
	if errors.Is(context.Cause(n.ctx), errStopped) {
		return err
	}
	if w.update(func(q *store.Queue) { q.Done(err) }); err == nil {
		n.Send(roster.Committed{Batch: batch.Characters, Custody: batch.Custody, Barrier: batch.Barrier})
		signal(w.ready) // if that was a repeat, more may have been waiting behind it
	} else {
		n.metrics.failures.Inc()
	}
	return err
}

// lastError says why saves are waiting.
func (w *writer) lastError() (err error) {
	if w.update(func(q *store.Queue) { err = q.Failure() }); err == nil {
		return errors.New("the database did not answer in time")
	}
	return err
}

func (w *writer) hasGroups() (waiting bool) {
	w.update(func(q *store.Queue) { waiting = q.HasGroups() })
	return waiting
}
