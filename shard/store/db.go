// Package store keeps a realm's accounts and characters in SQLite or PostgreSQL, and queues the saves that shards
// make. It has the SQL of both. Connections and files are the job of the packages sqlite and postgres.
package store

import (
	"errors"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/shard/store/sqlite"
)

// The errors that callers tell apart.
var (
	ErrNotFound  = errors.New("not found")
	ErrNameTaken = errors.New("the name is taken")
	// ErrSubjectTaken means that the JWTs of a subject log in to another account.
	ErrSubjectTaken = errors.New("the subject has an account")
	ErrTooMany      = errors.New("there are too many already")
	// ErrStaleEpoch means that someone else has come to own a character.
	ErrStaleEpoch = errors.New("the database has a later epoch")
)

// DB is a realm's database, with a part for each job. All of it is safe for concurrent use.
type DB struct {
	Accounts   *Accounts
	Characters *Characters
	StaffLog   *StaffLog
	Clock      *Clock
	// SharedState is what belongs to no one zone.
	SharedState *SharedState
	// These are for the world outside.
	AdminTokens   *AdminTokens
	AdminRequests *AdminRequests
	HTTPRequests  *HTTPRequests
	// Leases is nil on SQLite.
	Leases *Leases
	// Files is nil on PostgreSQL.
	Files *sqlite.DB

	// StartCount is how many times a SQLite database has been opened, this time included.
	// On PostgreSQL it is 0, and [Leases.Join] counts.
	StartCount int64
	// Secret is a random key that all nodes of a realm have. It is empty on SQLite.
	Secret string
	// Notices is what the operator should know about how the database was found.
	Notices []string

	*shared
	release func() error
}

// shared is what the parts of a [DB] have in common.
type shared struct {
	general stmt.Engine
	dialect *dialect
	clock   *Clock
	pruner  *pruner
	ledger  *ledger
	// httpQueued is [HTTPRequests.Queued].
	httpQueued chan struct{}
}

// newDB makes the parts that both databases have. The engine saves is for batches, and general for all else.
func newDB(d *dialect, policy RetentionPolicy, saves, general stmt.Engine) *DB {
	clock := &Clock{engine: general, dialect: d}
	pruner := &pruner{policy: policy, dialect: d, clock: clock}
	s := &shared{general, d, clock, pruner, &ledger{dialect: d, clock: clock, pruner: pruner}, make(chan struct{}, 1)}
	return &DB{
		Accounts: &Accounts{s}, Characters: &Characters{s, saves}, StaffLog: &StaffLog{s}, Clock: clock, shared: s,
		SharedState: &SharedState{s, general},
		AdminTokens: &AdminTokens{s}, AdminRequests: &AdminRequests{s}, HTTPRequests: &HTTPRequests{s},
	}
}

// Close closes the database, and unlocks the folder of one in SQLite. It fails if that one's files were lost.
func (db *DB) Close() error { return db.release() }
