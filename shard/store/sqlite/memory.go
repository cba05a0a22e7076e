package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"sync"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/shard/store/migrations"
)

// Memory is the engine for a database that has the latest format's tables, all empty, and no file.
type Memory struct {
	// Commits counts the transactions that have been tried.
	Commits int
	conns   Conns
}

// schema is the SQL that makes those tables, in a small part of the time that the migrations take.
var schema = sync.OnceValues(func() (string, error) {
	ctx := context.Background()
	model, err := connectInMemory()
	if err != nil {
		return "", err
	}
	defer model.Close()
	if err := migrations.UpgradeSQLite(ctx, model); err != nil {
		return "", err
	}
	var all []string
	query := stmt.New(`SELECT sql FROM sqlite_schema WHERE name NOT GLOB 'sqlite_*' ORDER BY rowid`)
	err = (&statementCache{prepare: model.PrepareContext}).run(ctx, query.Each(stmt.AppendTo(&all)))
	return strings.Join(all, ";\n"), err
})

func connectInMemory() (*sql.DB, error) {
	db, err := sql.Open("sqlite", "file::memory:?_pragma=foreign_keys(1)")
	if err == nil {
		db.SetMaxOpenConns(1) // Each connection would have a database of its own.
	}
	return db, err
}

// OpenMemory returns a new database.
func OpenMemory(ctx context.Context) (*Memory, error) {
	tables, err := schema()
	if err != nil {
		return nil, err
	}
	db, err := connectInMemory()
	if err != nil {
		return nil, err
	}
	if _, err := db.ExecContext(ctx, tables); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	m := &Memory{conns: Conns{writer: db}}
	m.conns.reads.prepare, m.conns.writerQueries.prepare = db.PrepareContext, db.PrepareContext
	return m, nil
}

// Read implements [stmt.Engine].
func (m *Memory) Read(ctx context.Context, s stmt.Statement) error { return m.conns.Read(ctx, s) }

// ReadCoalesced implements [stmt.Engine].
func (m *Memory) ReadCoalesced(ctx context.Context, s stmt.Statement) error { return m.Read(ctx, s) }

// Transact implements [stmt.Engine].
func (m *Memory) Transact(ctx context.Context, do func(*stmt.Tx) error) error {
	m.Commits++
	return m.conns.transact(ctx, do)
}

// TransactCoalesced implements [stmt.Engine].
func (m *Memory) TransactCoalesced(ctx context.Context, do func(*stmt.Tx) error) error {
	return m.Transact(ctx, do)
}

// Close frees the database.
func (m *Memory) Close() error { return m.conns.Close() }
