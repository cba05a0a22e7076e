package store

import (
	"context"
	"database/sql"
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
	do   func(context.Context, *sql.Tx) error
	err  error
	done bool // guarded by turn
}

// transactInGroup is [DB.transact], perhaps in one transaction with others.
func (db *DB) transactInGroup(ctx context.Context, do func(context.Context, *sql.Tx) error) error {
	g, own := &db.group, &write{do: do}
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
	failure := db.transact(ctx, func(ctx context.Context, tx *sql.Tx) (err error) {
		for i := 0; i < len(writes) && err == nil; i++ {
			err = writes[i].try(ctx, tx)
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
func (w *write) try(ctx context.Context, tx *sql.Tx) error {
	if _, err := tx.ExecContext(ctx, `SAVEPOINT one`); err != nil {
		return err
	}
	end := `RELEASE one`
	if w.err = w.do(ctx, tx); w.err != nil {
		end = `ROLLBACK TO one; RELEASE one`
	}
	if _, err := tx.ExecContext(ctx, end); err != nil {
		return errors.Join(w.err, err)
	}
	return nil
}
