package store

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"
	"sync/atomic"
)

// watched is the engine for the database in a data folder. It checks the files before and after each commit,
// because SQLite goes on committing to a file that was deleted or overwritten. Once that has happened the
// database is lost for good: saves go to a rescue file, and all other writes fail.
type watched struct {
	path   string
	main   sqlite
	writes convoy[*write]
	loss   atomic.Pointer[LossError]
	rescue atomic.Pointer[rescueFile]

	mu      sync.Mutex // held during a commit, a check and a rescue
	files   openFiles
	spares  []spareTable
	commits uint32 // see databaseHeader
	fault   *fault
	// watching is true from the end of open until close.
	watching bool
}

// Lost returns a [*LossError] once the SQLite database is known to be deleted, replaced or emptied. It never waits.
func (s *watched) Lost() error {
	if loss := s.loss.Load(); loss != nil {
		return loss
	}
	return nil
}

// CheckFiles looks for such a loss, as each commit does. Call it often, so that an idle realm notices too.
func (s *watched) CheckFiles(ctx context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.checkIdle(context.WithoutCancel(ctx))
}

func (s *watched) open(ctx context.Context) (err error) {
	if err := s.main.open(ctx, s.path); err != nil {
		return err
	}
	if s.spares, err = s.main.keepSpares(ctx); err != nil {
		return err
	}
	err = s.main.transact(ctx, func(tx *transaction) error {
		var stored int32
		err := tx.run(with(`PRAGMA user_version`).into(&stored))
		if s.commits = uint32(stored) + 1; stored == 0 { //nolint:gosec // the count wraps around
			s.commits = 1 + rand.Uint32N(math.MaxInt32)
		}
		tx.add(setCommits(s.commits))
		return err
	})
	if err != nil {
		return err
	}
	if _, err := s.main.writer.ExecContext(ctx, `PRAGMA wal_checkpoint(PASSIVE)`); err != nil {
		return err
	}
	err = s.files.open(s.path, s.commits)
	s.watching = err == nil
	return err
}

func setCommits(count uint32) statement {
	return with(fmt.Sprintf(`PRAGMA user_version = %d`, int32(count))) //nolint:gosec // the count wraps around
}

// compareCommits finds a database that was replaced through SQLite, as the shell's .restore does.
func (s *watched) compareCommits() statement {
	return with(`PRAGMA user_version`).each(func(r row) error {
		var stored int32
		if err := r.Scan(&stored); err != nil {
			return err
		}
		count := uint32(stored)  //nolint:gosec // the count wraps around
		if count-s.commits > 1 { // a commit that failed may have been written after all
			s.fault = &fault{s.path + " was overwritten by another program", true}
			return errors.New(s.fault.what)
		}
		s.commits = count
		return nil
	})
}

// check returns the loss, after it has seen to the rescue, or else why it could not look at the files.
func (s *watched) check(ctx context.Context) (err error) {
	if !s.watching {
		return errors.New("the database is closed")
	}
	if s.fault == nil {
		s.fault, err = s.files.check(s.commits)
	}
	if s.fault == nil {
		return err
	}
	s.keepRescue(ctx)
	return s.Lost()
}

func (s *watched) checkIdle(ctx context.Context) {
	if s.check(ctx) == nil && s.main.read(ctx, s.compareCommits()) != nil {
		_ = s.check(ctx) // any other failure is left for the next commit to report
	}
}

func (s *watched) read(ctx context.Context, query statement) error {
	if rescue := s.rescue.Load(); rescue != nil {
		return rescue.read(ctx, query)
	}
	if err := s.Lost(); err != nil {
		return err
	}
	return s.main.read(ctx, query)
}

func (s *watched) transact(ctx context.Context, do func(*transaction) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err := s.commit(context.WithoutCancel(ctx), do)
	return err
}

// commit reports whether it wrote, which it may have done to files that were lost meanwhile.
func (s *watched) commit(ctx context.Context, do func(*transaction) error) (written bool, err error) {
	if err := s.check(ctx); err != nil {
		return false, err
	}
	err = s.main.transact(ctx, func(tx *transaction) error {
		if err := tx.run(s.compareCommits()); err != nil {
			return err
		}
		tx.add(setCommits(s.commits + 1))
		return do(tx)
	})
	if written = err == nil; written {
		s.commits++
	}
	if failure := s.check(ctx); s.fault != nil { // no other failure may have a written batch repeated
		err = failure
	}
	return written, err
}

// watchedSaves is the engine for saves, which go on to the rescue file.
type watchedSaves struct{ *watched }

func (s watchedSaves) transact(ctx context.Context, do func(*transaction) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	written, err := s.commit(context.WithoutCancel(ctx), do)
	if s.fault == nil {
		return err
	}
	if rescue := s.rescue.Load(); !written && rescue != nil {
		if failure := rescue.transact(ctx, do); failure != nil {
			return fmt.Errorf("%w; the latest saves are not in it: %w", err, failure)
		}
		written = true
	}
	if written {
		return fmt.Errorf("%w: %w", ErrRescued, err)
	}
	return err
}

func (s *watched) close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.watching {
		s.checkIdle(context.Background())
	}
	s.watching = false
	// Nothing was written through these two. Windows cannot delete a WAL that is open.
	_ = s.files.wal.Close()
	defer s.files.database.Close()
	if s.fault == nil {
		return s.main.close()
	}
	// The writer goes first. If it were the last to close, it would checkpoint into a database that may be
	// another by now, and delete whatever WAL is at the path.
	err := errors.Join(s.Lost(), s.main.writer.Close(), s.main.close())
	if rescue := s.rescue.Load(); rescue != nil {
		err = errors.Join(err, rescue.close())
		rescue.touch()
	}
	return err
}
