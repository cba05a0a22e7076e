package store

import (
	"context"
	"errors"
	"runtime"
	"sync"
)

// group lets small writes that come together share a commit, whose fsync costs far more
// than they do. So a storm of registrations leaves the disk to the saves.
type group struct {
	turn    sync.Mutex // held by whoever commits
	mu      sync.Mutex
	waiting []*write
}

type write struct {
	do   func(*transaction) error
	err  error
	done bool // guarded by turn
}

func (s *sqlite) transactInGroup(ctx context.Context, do func(*transaction) error) error {
	g, own := &s.group, &write{do: do}
	g.mu.Lock()
	g.waiting = append(g.waiting, own)
	g.mu.Unlock()

	g.turn.Lock()
	defer g.turn.Unlock()
	if own.done {
		return own.err
	}
	g.mu.Lock()
	writes := g.waiting
	g.waiting = nil
	g.mu.Unlock()
	failure := s.transact(ctx, func(tx *transaction) (err error) {
		for i := 0; i < len(writes) && err == nil; i++ {
			err = writes[i].try(tx)
			runtime.Gosched() // for ticks, if there is only one core
		}
		return err
	})
	for _, w := range writes {
		if w.done = true; failure != nil {
			w.err = failure
		}
	}
	return own.err
}

// try returns an error only if the whole transaction must fail.
func (w *write) try(tx *transaction) error {
	if err := tx.run(with(`SAVEPOINT one`)); err != nil {
		return err
	}
	if w.err = w.do(tx); w.err == nil {
		w.err = tx.run()
	}
	if w.err != nil {
		tx.pending = []statement{with(`ROLLBACK TO one`)}
	}
	if err := tx.run(with(`RELEASE one`)); err != nil {
		return errors.Join(w.err, err)
	}
	return nil
}
