// Package store keeps a realm's accounts and characters in a database, and
// queues the saves that shards make.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // registers the driver

	"github.com/tickhold/tickhold/world"
)

// The files in a data folder.
const (
	databaseFile = "realm.db"
	lockFile     = "realm.lock"
)

// readers is how many connections read at once.
const readers = 4

// The errors that callers tell apart.
var (
	ErrNotFound  = errors.New("not found")
	ErrNameTaken = errors.New("the name is taken")
	ErrTooMany   = errors.New("too many characters")
	// ErrStaleEpoch means that someone else has come to own a character.
	ErrStaleEpoch = errors.New("the database has a later epoch")
)

//go:embed migrations
var migrations embed.FS

// DB is a realm's database. It is safe for concurrent use.
type DB struct {
	lock       *flock.Flock
	writer     *sql.DB
	reader     pool
	group      group
	keep       Keep
	start      int64
	lastCommit world.Time
}

// Open opens the database in a data folder, creating or upgrading it as needed.
// It holds a lock on the folder until Close.
func Open(ctx context.Context, dir string, keep Keep) (*DB, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the data folder: %w", err)
	}
	db := &DB{keep: keep, lock: flock.New(filepath.Join(dir, lockFile))}
	if locked, err := db.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock the data folder: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("the data folder %s is in use by another server; stop that one, or choose another folder with --data", dir)
	}
	path := filepath.Join(dir, databaseFile)
	if err := db.open(ctx, path); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), db.Close())
	}
	return db, nil
}

func (db *DB) open(ctx context.Context, path string) (err error) {
	// A transaction that reads before it writes can fail at once, whatever the
	// busy timeout, unless it takes the write lock first.
	const writing = "_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=foreign_keys(1)"
	if db.writer, err = connect(path, writing); err != nil {
		return err
	}
	db.writer.SetMaxOpenConns(1)
	if err := db.migrate(ctx); err != nil {
		return err
	}
	if db.reader.DB, err = connect(path, "mode=ro"); err != nil {
		return err
	}
	db.reader.SetMaxOpenConns(readers)
	db.reader.SetMaxIdleConns(readers)
	if err := db.writer.QueryRowContext(ctx, `UPDATE realm SET starts = starts + 1 RETURNING starts, time`).Scan(&db.start, &db.lastCommit); err != nil {
		return err
	}
	return db.writeOffGrounds(ctx)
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

func (db *DB) migrate(ctx context.Context) error {
	files, err := fs.Sub(migrations, "migrations/sqlite")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, db.writer, files)
	if err != nil {
		return err
	}
	current, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if current > known {
		return fmt.Errorf("it is in format %d, from a newer version; this version reads formats up to %d", current, known)
	}
	_, err = provider.Up(ctx)
	return err
}

// Start returns how many times the database has been opened, this time included.
func (db *DB) Start() int64 { return db.start }

// LastCommit returns the realm time of the last batch saved before Open.
func (db *DB) LastCommit() world.Time { return db.lastCommit }

// Close closes the database and unlocks its folder.
func (db *DB) Close() (err error) {
	for _, pool := range []*sql.DB{db.reader.DB, db.writer} {
		if pool != nil {
			err = errors.Join(err, pool.Close())
		}
	}
	return errors.Join(err, db.lock.Unlock())
}

// transact commits what do writes, unless it fails.
func (db *DB) transact(ctx context.Context, do func(context.Context, *sql.Tx) error) error {
	ctx = context.WithoutCancel(ctx) // as in a pool
	tx, err := db.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it does nothing after a commit
	if err := do(ctx, tx); err != nil {
		return err
	}
	return tx.Commit()
}

// noRows returns instead if err says that a statement matched no row.
func noRows(err, instead error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return instead
	}
	return err
}
