package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // registers the driver
)

// readers is how many connections read at once.
const readers = 4

// writing is the options of a connection that writes.
//
// A transaction that reads before it writes can fail at once, whatever the busy timeout, unless it takes
// the write lock first. On macOS only fullfsync makes the drive write out its cache.
const writing = "_txlock=immediate&_pragma=synchronous(FULL)&_pragma=fullfsync(1)&_pragma=foreign_keys(1)"

// walLimit is the size to which the WAL is cut back after a long reader has made it grow. It is twice the
// size at which SQLite checkpoints, so that ordinary play never has to extend the file.
const walLimit = 8 << 20

var sqliteDialect = &dialect{
	goose:      goose.DialectSQLite3,
	migrations: "migrations/sqlite",
	lastCommit: `time`,
	amongFree:  `IN (%s)`,
	addTotals:  `INSERT INTO ledger_totals SELECT ?, ?, ?, ? WHERE ? = 0 ON CONFLICT ` + sumTotals,
	stacks:     `SELECT value ->> 'item' AS item, value ->> 'count' AS count FROM characters, json_each(items)`,
}

// Open opens the SQLite database in a data folder, creating or upgrading it as needed.
// It holds a lock on the folder until Close.
func Open(ctx context.Context, dir string, policy RetentionPolicy) (*DB, error) {
	unlock, err := LockFolder(dir)
	if err != nil {
		return nil, err
	}
	notices, err := prepareFolder(dir)
	if err != nil {
		return nil, errors.Join(err, unlock())
	}
	path := filepath.Join(dir, databaseFile)
	file := &watched{path: path}
	db := newDB(sqliteDialect, policy, watchedSaves{file}, file)
	db.Files, db.notices = file, notices
	db.release = func() error { return errors.Join(file.close(), unlock()) }
	if err = file.open(ctx); err == nil {
		err = file.transact(ctx, db.restart)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), db.Close())
	}
	return db, nil
}

// restart counts a start, and gives up what lay on the ground when the realm last ran.
func (db *DB) restart(tx *transaction) error {
	if err := tx.run(with(`UPDATE realm SET starts = starts + 1 RETURNING starts, time`).into(&db.startCount, &db.lastCommit)); err != nil {
		return err
	}
	return db.ledger.writeOffGrounds(tx, db.lastCommit, `TRUE`)
}

// sqlite is the connections to a file.
//
// It ignores the end of a context, because the driver would start a goroutine to watch
// each statement. None waits longer than the busy timeout.
type sqlite struct {
	writer *sql.DB
	reader *sql.DB
	reads  statements
}

func (s *sqlite) open(ctx context.Context, path string) (err error) {
	wal := fmt.Sprintf("&_pragma=journal_mode(WAL)&_pragma=journal_size_limit(%d)", walLimit)
	if s.writer, err = connect(path, writing+wal); err != nil {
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
	return s.openReaders(ctx)
}

// openReaders opens every connection now. One that opened later might find another file at the
// path, and would then reset the WAL's index under the writer.
func (s *sqlite) openReaders(ctx context.Context) error {
	for range readers {
		conn, err := s.reader.Conn(ctx)
		if err != nil {
			return err
		}
		defer conn.Close() // which keeps it in the pool
		if _, err := conn.ExecContext(ctx, `SELECT 1 FROM realm`); err != nil {
			return err
		}
	}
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
