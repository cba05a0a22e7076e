package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // registers the driver
)

// The files in a data folder.
const (
	databaseFile = "realm.db"
	lockFile     = "realm.lock"
)

// readers is how many connections read at once.
const readers = 4

var sqliteDialect = &dialect{
	goose:      goose.DialectSQLite3,
	migrations: "migrations/sqlite",
	lastCommit: `time`,
	amongFree:  `IN (%s)`,
	addTotals:  `INSERT INTO ledger_totals SELECT ?, ?, ?, ? WHERE ? = 0 ON CONFLICT ` + sumTotals,
	stacks:     `SELECT value ->> 'item' AS item, value ->> 'count' AS count FROM characters, json_each(items)`,
}

// LockFolder makes a data folder if need be, and keeps other servers out of it until unlock.
// [Open] does that itself.
func LockFolder(dir string) (unlock func() error, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the data folder: %w", err)
	}
	lock := flock.New(filepath.Join(dir, lockFile))
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock the data folder: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("the data folder %s is in use by another server; stop that one, or choose another folder with --data", dir)
	}
	return lock.Unlock, nil
}

// Open opens the SQLite database in a data folder, creating or upgrading it as needed.
// It holds a lock on the folder until Close.
func Open(ctx context.Context, dir string, keep Keep) (*DB, error) {
	unlock, err := LockFolder(dir)
	if err != nil {
		return nil, err
	}
	file, path := &sqlite{}, filepath.Join(dir, databaseFile)
	db := &DB{saves: file, renewals: file, claims: file, general: file, dialect: sqliteDialect, keep: keep}
	db.release = func() error { return errors.Join(file.close(), unlock()) }
	if err = file.open(ctx, path); err == nil {
		err = file.transact(ctx, db.restart)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), db.Close())
	}
	return db, nil
}

// restart counts a start, and gives up what lay on the ground when the realm last ran.
func (db *DB) restart(tx *transaction) error {
	if err := tx.run(with(`UPDATE realm SET starts = starts + 1 RETURNING starts, time`).into(&db.start, &db.lastCommit)); err != nil {
		return err
	}
	return db.writeOffGrounds(tx, db.lastCommit, `TRUE`)
}

// sqlite is the engine for a file.
//
// It ignores the end of a context, because the driver would start a goroutine to watch
// each statement. None waits longer than the busy timeout.
type sqlite struct {
	writer *sql.DB
	reader *sql.DB
	reads  statements
	writes convoy[*write]
}

func (s *sqlite) open(ctx context.Context, path string) (err error) {
	// A transaction that reads before it writes can fail at once, whatever the
	// busy timeout, unless it takes the write lock first.
	const writing = "_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=foreign_keys(1)"
	if s.writer, err = connect(path, writing); err != nil {
		return err
	}
	s.writer.SetMaxOpenConns(1)
	if err := sqliteDialect.upgrade(ctx, s.writer); err != nil {
		return err
	}
	if s.reader, err = connect(path, "mode=ro"); err != nil {
		return err
	}
	s.reader.SetMaxOpenConns(readers)
	s.reader.SetMaxIdleConns(readers)
	s.reads.prepare = s.reader.PrepareContext
	return nil
}

func connect(path, options string) (*sql.DB, error) {
	address, err := fileURL(path, "_pragma=busy_timeout(2000)&"+options)
	if err != nil {
		return nil, err
	}
	return sql.Open("sqlite", address)
}

// fileURL escapes a path, in which SQLite would read '?', '#' and '%' as syntax.
func fileURL(path, query string) (string, error) {
	path, err := filepath.Abs(path)
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query}
	return address.String(), err
}

func (s *sqlite) close() (err error) {
	for _, pool := range []*sql.DB{s.reader, s.writer} {
		if pool != nil {
			err = errors.Join(err, pool.Close())
		}
	}
	return err
}

func (s *sqlite) read(ctx context.Context, query statement) error {
	return s.reads.run(context.WithoutCancel(ctx), query)
}

func (s *sqlite) transact(ctx context.Context, do func(*transaction) error) error {
	ctx = context.WithoutCancel(ctx)
	begun, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer begun.Rollback() //nolint:errcheck // it does nothing after a commit
	kept := statements{prepare: begun.PrepareContext}
	tx := &transaction{send: func(all []statement) error { return kept.run(ctx, all...) }}
	if err := do(tx); err != nil {
		return err
	}
	if err := tx.run(); err != nil {
		return err
	}
	return begun.Commit()
}
