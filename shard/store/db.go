// Package store keeps a realm's accounts and characters in SQLite or PostgreSQL, and
// queues the saves that shards make.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"

	"github.com/tickhold/tickhold/world"
)

// The errors that callers tell apart.
var (
	ErrNotFound  = errors.New("not found")
	ErrNameTaken = errors.New("the name is taken")
	ErrTooMany   = errors.New("too many characters")
	// ErrStaleEpoch means that someone else has come to own a character.
	ErrStaleEpoch = errors.New("the database has a later epoch")
)

// DB is a realm's database, with a part for each job. All of it is safe for concurrent use.
type DB struct {
	Accounts   *Accounts
	Characters *Characters
	StaffLog   *StaffLog
	Clock      *Clock
	// Leases is nil on SQLite.
	Leases *Leases
	// Files is nil on PostgreSQL.
	Files *watched

	general    engine
	ledger     *ledger
	release    func() error
	startCount int64
	lastCommit world.Time
	secret     string
	notices    []string
}

// newDB makes the parts that both databases have. The engine saves is for batches, and general for all else.
func newDB(d *dialect, policy RetentionPolicy, saves, general engine) *DB {
	clock := &Clock{engine: general, dialect: d}
	pruner := &pruner{policy: policy, dialect: d, clock: clock}
	ledger := &ledger{dialect: d, clock: clock, pruner: pruner}
	return &DB{
		Accounts:   &Accounts{engine: general, dialect: d, ledger: ledger},
		Characters: &Characters{saves: saves, general: general, dialect: d, ledger: ledger, pruner: pruner},
		StaffLog:   &StaffLog{engine: general, clock: clock, pruner: pruner},
		Clock:      clock,
		general:    general,
		ledger:     ledger,
	}
}

// dialect is the SQL that the two databases cannot share.
type dialect struct {
	goose      goose.Dialect
	migrations string
	// leases is whether it has the tables that nodes share.
	leases bool
	// lastCommit is the realm time of the latest commit, in a query of the table realm.
	lastCommit string
	// locking ends a query whose rows must not change until the commit.
	locking string
	// amongFree matches a column with the rows of the query %s that nobody has locked.
	amongFree string
	// addTotals takes an item, three amounts and a node.
	addTotals string
	// stacks is a table with the item and the count of each stack in each bag.
	stacks string
}

// StartCount returns how many times a SQLite database has been opened, this time included.
// On PostgreSQL it is 0, and [Leases.Join] counts.
func (db *DB) StartCount() int64 { return db.startCount }

// LastCommit returns the realm time of the last batch saved before the database was opened.
func (db *DB) LastCommit() world.Time { return db.lastCommit }

// Secret returns a random key that all nodes of a realm have. It is empty on SQLite.
func (db *DB) Secret() string { return db.secret }

// Notices returns what the operator should know about how the database was found.
func (db *DB) Notices() []string { return db.notices }

// Close closes the database, and unlocks the folder of one in SQLite. It fails if that one's files were lost.
func (db *DB) Close() error { return db.release() }

//go:embed migrations
var migrations embed.FS

// upgrade brings a database to the latest format. The caller keeps others from doing the same.
func (d *dialect) upgrade(ctx context.Context, db *sql.DB) error {
	files, err := fs.Sub(migrations, d.migrations)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(d.goose, db, files)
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
