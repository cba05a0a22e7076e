package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
)

// ErrRescued is the outcome of a batch that is in the rescue file. It is not durable, and must not be repeated.
var ErrRescued = errors.New("the save is not durable")

// LossError says that the files of a SQLite database were deleted, replaced or emptied while it was open.
type LossError struct {
	path  string
	fault fault
	// Rescue is the file that has the realm now, or "" while there is none.
	Rescue         string
	withoutHistory bool
	failure        error // of the rescue
}

func (e *LossError) Error() string {
	what := e.fault.what + " while the server ran"
	switch {
	case e.failure != nil:
		return fmt.Sprintf("%s, and no copy can be written; make room while the server still runs: %v", what, e.failure)
	case e.Rescue == "":
		return what + "; a copy is being written"
	}
	kept := "the realm"
	if e.withoutHistory {
		kept = "the realm, without the earlier rows of ledger and bot_metrics,"
	}
	return fmt.Sprintf("%s; %s is kept in %s; stop the server, move that file to %s and start again",
		what, kept, e.Rescue, e.path)
}

// rescueFile is the database that takes the saves once the real one is lost. It has no WAL, so that the
// one file is always all of it.
type rescueFile struct {
	Conns
	path           string
	info           fs.FileInfo
	withoutHistory bool
}

func (r *rescueFile) inPlace() bool {
	now, err := os.Stat(r.path)
	return err == nil && os.SameFile(r.info, now)
}

// touch makes the file newer than the database that was lost, which is what a start looks for.
func (r *rescueFile) touch() {
	_ = os.Chtimes(r.path, time.Time{}, time.Now()) // it fails if the operator has moved the file already
}

// keepRescue writes the rescue file, unless it is there. The caller holds mu.
func (s *DB) keepRescue(ctx context.Context) {
	previous := s.rescue.Load()
	if previous != nil && previous.inPlace() {
		return
	}
	s.loss.CompareAndSwap(nil, &LossError{path: s.path, fault: *s.fault})
	loss := &LossError{path: s.path, fault: *s.fault}
	defer s.loss.Store(loss)
	for _, dir := range []string{filepath.Dir(s.path), os.TempDir()} {
		rescue, err := s.writeRescue(ctx, dir, previous)
		if err != nil {
			loss.failure = errors.Join(loss.failure, err)
			continue
		}
		s.rescue.Store(rescue)
		loss.Rescue, loss.withoutHistory, loss.failure = rescue.path, rescue.withoutHistory, nil
		if previous != nil {
			_ = previous.Close() // all of it has been copied
		} else if !rescue.withoutHistory {
			// A database that was only moved, or that only lost its WAL, gets every durable save too.
			_, _ = s.main.writer.ExecContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`)
		}
		rescue.touch()
		return
	}
}

func (s *DB) writeRescue(ctx context.Context, dir string, previous *rescueFile) (*rescueFile, error) {
	path, err := filepath.Abs(filepath.Join(dir, rescuePrefix+time.Now().UTC().Format(fileTime)+rescueSuffix))
	if err := errors.Join(err, os.MkdirAll(dir, 0o700)); err != nil {
		return nil, err
	}
	rescue, source := &rescueFile{path: path}, &s.main
	if previous != nil {
		source, rescue.withoutHistory = &previous.Conns, previous.withoutHistory
	}
	readable := previous != nil || !s.fault.damaged
	if readable {
		err = WriteAtomically(path, func(partial string) error { return vacuumInto(ctx, source.writer, partial) })
	}
	if !readable || isCorrupt(err) {
		rescue.withoutHistory = true
		err = WriteAtomically(path, func(partial string) error { return s.main.writeSpares(ctx, s.spares, partial) })
	}
	if err != nil {
		return nil, err
	}
	if rescue.info, err = os.Stat(path); err != nil {
		return nil, err
	}
	if rescue.writer, err = connect(path, "mode=rw&"+writerOptions); err != nil {
		return nil, err
	}
	rescue.writer.SetMaxOpenConns(1)
	rescue.reads.prepare, rescue.writerQueries.prepare = rescue.writer.PrepareContext, rescue.writer.PrepareContext
	// Reading it opens the file, which can then be copied again if it is deleted too.
	if err := rescue.Read(ctx, stmt.New(`SELECT 1 FROM realm`)); err != nil {
		return nil, errors.Join(err, rescue.Close())
	}
	return rescue, nil
}

func isCorrupt(err error) bool {
	failure, ok := errors.AsType[*driver.Error](err)
	if !ok {
		return false
	}
	code := failure.Code()
	return code&0xff == codes.SQLITE_CORRUPT || code == codes.SQLITE_NOTADB || code == codes.SQLITE_IOERR_SHORT_READ
}
