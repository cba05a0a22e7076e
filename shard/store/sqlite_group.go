package store

import (
	"cmp"
	"context"
	"errors"
	"runtime"
)

type write struct {
	do  func(*transaction) error
	err error
}

func (s *watched) readInGroup(ctx context.Context, query statement) error { return s.read(ctx, query) }

// transactInGroup shares a commit, whose fsync costs far more than a small write. So a
// storm of registrations leaves the disk to the saves.
func (s *watched) transactInGroup(ctx context.Context, do func(*transaction) error) error {
	own := &write{do: do}
	s.writes.join(own, func(writes []*write) {
		failure := s.transact(ctx, func(tx *transaction) (err error) {
			for i := 0; i < len(writes) && err == nil; i++ {
				err = writes[i].try(tx)
				runtime.Gosched() // for ticks, if there is only one core
			}
			return err
		})
		for _, w := range writes {
			w.err = cmp.Or(failure, w.err)
		}
	})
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
