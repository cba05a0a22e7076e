package store

import (
	"context"
	"database/sql"
	"errors"
	"math"
	"path/filepath"
	"testing"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/shard/store/pgtest"
	"github.com/tickhold/tickhold/shard/store/postgres"
	"github.com/tickhold/tickhold/shard/store/sqlite"
	"github.com/tickhold/tickhold/world"
)

// realm is where a test keeps its database: a folder, or else a URL.
type realm struct{ dir, url string }

func inEachStore(t *testing.T, test func(*testing.T, realm)) {
	t.Run("sqlite", func(t *testing.T) { test(t, realm{dir: filepath.Join(t.TempDir(), "a folder? #1 at 100%")}) })
	t.Run("postgres", func(t *testing.T) { test(t, realm{url: pgtest.URL(t)}) })
}

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func (r realm) try(ctx context.Context) (*DB, error) {
	if r.url != "" {
		return OpenPostgres(ctx, r.url, testRetention)
	}
	return Open(ctx, r.dir, testRetention)
}

func (r realm) open(t testing.TB) *DB {
	t.Helper()
	db, err := r.try(t.Context())
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// start opens the realm as its only server does, and returns the number of that start.
func (r realm) start(t *testing.T) (*DB, int64) {
	t.Helper()
	db := r.open(t)
	return db, r.join(t, db)
}

// join is the part of start that comes after opening.
func (r realm) join(t *testing.T, db *DB) int64 {
	t.Helper()
	if r.url == "" {
		return db.StartCount
	}
	for {
		joined, err := db.Leases.Join(t.Context(), Member{Alone: true})
		must(t, err)
		if joined.ID != 0 {
			return int64(joined.ID)
		}
		must(t, db.Leases.Evict(t.Context(), Member{ID: joined.Conflicts[0].ID, Renewals: math.MaxInt64}))
	}
}

func (r realm) audit(ctx context.Context) ([]Balance, []string, error) {
	if r.url != "" {
		return AuditPostgres(ctx, r.url)
	}
	return Audit(ctx, r.dir)
}

// query returns the first column, after its name.
func (r realm) query(t *testing.T, text string) (values []string, err error) {
	run, where := sqlite.Query, r.dir
	if r.url != "" {
		run, where = postgres.Query, r.url
	}
	err = run(t.Context(), where, text, func(row []sql.NullString) error {
		values = append(values, row[0].String)
		return nil
	})
	return values, err
}

func execute(t testing.TB, db *DB, text string) {
	t.Helper()
	must(t, db.general.Transact(t.Context(), func(tx *stmt.Tx) error { return tx.Run(stmt.New(text)) }))
}

func lastCommitTime(t *testing.T, db *DB) (at world.Time) {
	t.Helper()
	must(t, db.general.Read(t.Context(), stmt.New(`SELECT `+db.Clock.dialect.lastCommit+` FROM realm`).Into(&at)))
	return at
}
