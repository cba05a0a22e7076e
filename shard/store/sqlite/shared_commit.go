package sqlite

import (
	"cmp"
	"context"
	"errors"
	"runtime"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
)

type sharedWrite struct {
	do  func(*stmt.Tx) error
	err error
}

// ReadCoalesced is Read, as SQLite has no round trips to share.
func (s *DB) ReadCoalesced(ctx context.Context, query stmt.Statement) error {
	return s.Read(ctx, query)
}

// TransactCoalesced shares a commit, whose fsync costs far more than a small write. So a
// storm of registrations leaves the disk to the saves.
func (s *DB) TransactCoalesced(ctx context.Context, do func(*stmt.Tx) error) error {
	own := &sharedWrite{do: do}
	s.writes.Do(own, func(writes []*sharedWrite) {
		failure := s.Transact(ctx, func(tx *stmt.Tx) (err error) {
			for i := 0; i < len(writes) && err == nil; i++ {
				err = writes[i].try(tx)
				runtime.Gosched() // This lets ticks run on a machine with one core.
			}
			return err
		})
		for _, w := range writes {
			w.err = cmp.Or(failure, w.err)
		}
	})
	runtime.Gosched() // All the callers wake at once, and a tick must not wait behind them.
	return own.err
}

// try returns an error only if the whole transaction must fail.
func (w *sharedWrite) try(tx *stmt.Tx) error {
	if err := tx.Run(stmt.New(`SAVEPOINT one`)); err != nil {
		return err
	}
	w.err = w.do(tx)
	if w.err == nil {
		w.err = tx.Run()
	}
	if w.err != nil {
		tx.Pending = []stmt.Statement{stmt.New(`ROLLBACK TO one`)}
	}
	if err := tx.Run(stmt.New(`RELEASE one`)); err != nil {
		return errors.Join(w.err, err)
	}
	return nil
}
