// Package stafflog gets the staff's commands into the table staff_log, however long the database
// is locked or down. Each is written to a file first, and waits there until the database has it.
package stafflog

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
)

const (
	// MaxPending is how many entries may wait for the database.
	MaxPending = 10_000
	// commitWait is how long a database that hangs may hold up the answer to a command.
	commitWait = time.Second
	retryPause = 500 * time.Millisecond
)

// Store is the database, as package store provides it.
type Store interface {
	// Record must do nothing if it has the entry already.
	Record(ctx context.Context, d store.StaffAction) error
	Latest(ctx context.Context, count int) ([]store.StaffAction, error)
}

// Log is one node's writer of staff_log. Its methods may be called from any goroutine.
type Log struct {
	db   Store
	log  *zap.Logger
	wake chan struct{}
	// flushing holds a value while a flush is under way.
	flushing chan struct{}

	mu      sync.Mutex // never held while the database works
	file    pendingFile
	pending []entry
	latest  world.Time
	failing bool
}

type entry struct {
	store.StaffAction
	committed chan struct{}
}

// Open returns a log that keeps its file in a data folder, with the entries that an earlier run left there.
func Open(folder string, db Store, log *zap.Logger) (*Log, error) {
	l := &Log{db: db, log: log, wake: make(chan struct{}, 1), flushing: make(chan struct{}, 1), file: fileIn(folder)}
	actions, damaged, err := l.file.read()
	if err != nil {
		return nil, fmt.Errorf("cannot read the commands that wait for staff_log: %w", err)
	}
	for _, line := range damaged {
		log.Warn("skipped a damaged line", zap.String("file", l.file.path), zap.String("line", line))
	}
	for _, d := range actions {
		l.pending = append(l.pending, entry{d, make(chan struct{})})
	}
	return l, nil
}

// Full reports whether so many entries wait that no more commands should be carried out.
func (l *Log) Full() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.pending) >= MaxPending
}

// Add takes an entry. If the database is well, it is in the table when Add returns.
func (l *Log) Add(d store.StaffAction) {
	committed, failing := l.enqueue(d)
	select {
	case l.wake <- struct{}{}:
	default:
	}
	if failing {
		return
	}
	select {
	case <-committed:
	case <-time.After(commitWait):
	}
}

func (l *Log) enqueue(d store.StaffAction) (committed <-chan struct{}, failing bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	// The database knows a repeat by its time, actor and request. So no two entries share a
	// millisecond, and the request is text that comes back from the file unchanged.
	if d.At <= l.latest && l.latest < d.At.Add(time.Minute) {
		d.At = l.latest + 1
	}
	l.latest, d.Request = d.At, strings.ToValidUTF8(d.Request, "\uFFFD")
	if err := l.file.append(d); err != nil {
		l.log.Error("cannot keep a command in a file, so it waits for staff_log only in memory", zap.Error(err))
	}
	e := entry{d, make(chan struct{})}
	l.pending = append(l.pending, e)
	return e.committed, l.failing
}

// Latest returns the latest entries, the oldest of them first. Those that wait are among them.
func (l *Log) Latest(ctx context.Context, count int) ([]store.StaffAction, error) {
	pending := l.snapshot()
	actions, err := l.db.Latest(ctx, count)
	if err != nil {
		return nil, err
	}
	stored := map[store.StaffAction]bool{}
	for _, d := range actions {
		stored[d] = true
	}
	for _, e := range pending {
		if !stored[e.StaffAction] {
			actions = append(actions, e.StaffAction)
		}
	}
	return actions[max(0, len(actions)-count):], nil
}

func (l *Log) snapshot() []entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.pending)
}

// Run writes entries to the database until ctx ends.
func (l *Log) Run(ctx context.Context) {
	for {
		wake, retry := l.wake, (<-chan time.Time)(nil)
		if err := l.flush(ctx); err != nil && ctx.Err() == nil {
			l.reportFailure(err)
			wake, retry = nil, time.After(retryPause)
		}
		select {
		case <-ctx.Done():
			return
		case <-wake:
		case <-retry:
		}
	}
}

// Finish makes a last try at the entries that wait. What is left stays in the file for the next start.
func (l *Log) Finish(ctx context.Context) {
	if err := l.flush(ctx); err != nil && len(l.snapshot()) > 0 {
		l.log.Warn("some commands will reach staff_log at the next start",
			zap.String("file", l.file.path), zap.Error(err))
	}
}

// flush writes the entries in order, and stops at the first that fails.
func (l *Log) flush(ctx context.Context) error {
	select {
	case l.flushing <- struct{}{}:
		defer func() { <-l.flushing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for _, e := range l.snapshot() {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := l.db.Record(ctx, e.StaffAction); err != nil {
			return err
		}
		l.removeOldest()
		close(e.committed)
	}
	return nil
}

func (l *Log) removeOldest() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.pending = l.pending[1:]
	if len(l.pending) > 0 {
		return
	}
	if l.failing {
		l.log.Info("staff_log has every command again")
	}
	l.pending, l.failing = nil, false
	if err := l.file.remove(); err != nil {
		l.log.Warn("cannot remove the file of commands that staff_log has by now", zap.Error(err))
	}
}

func (l *Log) reportFailure(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.failing {
		l.log.Error("cannot write to staff_log; commands wait in a file",
			zap.String("file", l.file.path), zap.Error(err))
	}
	l.failing = true
}
