// Package sqlite keeps the database of a realm in a data folder, and runs statements on it. It notices when the
// files are deleted or overwritten under a running server, and then writes a rescue file.
package sqlite

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"
	"sync/atomic"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
)

// DB is the engine for the database in a data folder. It checks the files before and after each commit,
// because SQLite goes on committing to a file that was deleted or overwritten. Once that has happened the
// database is lost for good: saves go to a rescue file, and all other writes fail.
type DB struct {
	path   string
	main   Conns
	writes stmt.Coalescer[*sharedWrite]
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
func (s *DB) Lost() error {
	if loss := s.loss.Load(); loss != nil {
		return loss
	}
	return nil
}

// CheckFiles looks for such a loss, as each commit does. Call it often, so that an idle realm notices too.
func (s *DB) CheckFiles(ctx context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.checkIdle(context.WithoutCancel(ctx))
}

// Open opens the database at a path, creating or upgrading it as needed. The caller holds the lock of its folder.
func Open(ctx context.Context, path string) (*DB, error) {
	s := &DB{path: path}
	if err := s.open(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *DB) open(ctx context.Context) (err error) {
	if err := s.main.Open(ctx, s.path); err != nil {
		return err
	}
	if s.spares, err = s.main.keepSpares(ctx); err != nil {
		return err
	}
	err = s.main.transact(ctx, func(tx *stmt.Tx) error {
		var stored int32
		err := tx.Run(stmt.New(`PRAGMA user_version`).Into(&stored))
		s.commits = uint32(stored) + 1 //nolint:gosec // the count wraps around
		if stored == 0 {
			s.commits = 1 + rand.Uint32N(math.MaxInt32)
		}
		tx.Add(setCommits(s.commits))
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

func setCommits(count uint32) stmt.Statement {
	return stmt.New(fmt.Sprintf(`PRAGMA user_version = %d`, int32(count))) //nolint:gosec // the count wraps around
}

// compareCommits finds a database that was replaced through SQLite, as the shell's .restore does.
func (s *DB) compareCommits() stmt.Statement {
	return stmt.New(`PRAGMA user_version`).Each(func(r stmt.Row) error {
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

// check looks at the files. If they are lost, it writes the rescue file and returns the loss.
func (s *DB) check(ctx context.Context) (err error) {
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

func (s *DB) checkIdle(ctx context.Context) {
	if s.check(ctx) == nil && s.main.Read(ctx, s.compareCommits()) != nil {
		_ = s.check(ctx) // any other failure is left for the next commit to report
	}
}

// Read runs a statement that changes nothing, on the rescue file if there is one.
func (s *DB) Read(ctx context.Context, query stmt.Statement) error {
	if rescue := s.rescue.Load(); rescue != nil {
		return rescue.Read(ctx, query)
	}
	if err := s.Lost(); err != nil {
		return err
	}
	return s.main.Read(ctx, query)
}

// Transact commits what do writes. It fails once the database is lost.
func (s *DB) Transact(ctx context.Context, do func(*stmt.Tx) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err := s.commit(context.WithoutCancel(ctx), do)
	return err
}

// commit reports whether it wrote, which it may have done to files that were lost meanwhile.
func (s *DB) commit(ctx context.Context, do func(*stmt.Tx) error) (written bool, err error) {
	if err := s.check(ctx); err != nil {
		return false, err
	}
	err = s.main.transact(ctx, func(tx *stmt.Tx) error {
		if err := tx.Run(s.compareCommits()); err != nil {
			return err
		}
		tx.Add(setCommits(s.commits + 1))
		return do(tx)
	})
	written = err == nil
	if written {
		s.commits++
	}
	// Only a loss is reported here. Any other error would make the caller repeat a batch that is written.
	failure := s.check(ctx)
	if s.fault != nil {
		err = failure
	}
	return written, err
}

// ForSaves returns the engine for saves, which go to the rescue file once the database is lost.
func (s *DB) ForSaves() stmt.Engine { return rescuingEngine{s} }

type rescuingEngine struct{ *DB }

func (s rescuingEngine) Transact(ctx context.Context, do func(*stmt.Tx) error) error {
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

// Close closes the database. It fails if that is [DB.Lost].
func (s *DB) Close() error {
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
		return s.main.Close()
	}
	// The writer goes first. If it were the last to close, it would checkpoint into a database that may be
	// another by now, and delete whatever WAL is at the path.
	err := errors.Join(s.Lost(), s.main.writer.Close(), s.main.Close())
	if rescue := s.rescue.Load(); rescue != nil {
		err = errors.Join(err, rescue.Close())
		rescue.touch()
	}
	return err
}
