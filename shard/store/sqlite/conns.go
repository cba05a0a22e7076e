package sqlite

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // registers the driver

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/shard/store/migrations"
)

// readers is how many connections read at once.
const readers = 4

// writerOptions is the options of a connection that writes.
//
// A transaction that reads before it writes can fail at once, whatever the busy timeout, unless it takes
// the write lock first. On macOS only fullfsync makes the drive write out its cache.
const writerOptions = "_txlock=immediate&_pragma=synchronous(FULL)&_pragma=fullfsync(1)&_pragma=foreign_keys(1)"

// walLimit is the size to which the WAL is cut back after a long reader has made it grow. It is twice the
// size at which SQLite checkpoints, so that ordinary play never has to extend the file.
const walLimit = 8 << 20

// Conns is the connections to a file, without the checks of [DB].
//
// It ignores the end of a context, because the driver would start a goroutine to watch
// each statement. None waits longer than the busy timeout.
type Conns struct {
	writer *sql.DB
	Reader *sql.DB
	reads  statementCache
	// writerQueries has the statements with rows that earlier transactions have run.
	writerQueries statementCache
}

// Open opens the file at a path, creating or upgrading it as needed. Call Close even if it fails.
func (s *Conns) Open(ctx context.Context, path string) (err error) {
	wal := fmt.Sprintf("&_pragma=journal_mode(WAL)&_pragma=journal_size_limit(%d)", walLimit)
	if s.writer, err = connect(path, writerOptions+wal); err != nil {
		return err
	}
	s.writer.SetMaxOpenConns(1)
	s.writerQueries.prepare = s.writer.PrepareContext
	if err := migrations.UpgradeSQLite(ctx, s.writer); err != nil {
		return err
	}
	if s.Reader, err = connect(path, "mode=ro"); err != nil {
		return err
	}
	s.Reader.SetMaxOpenConns(readers)
	s.Reader.SetMaxIdleConns(readers)
	s.reads.prepare = s.Reader.PrepareContext
	return s.openReaders(ctx)
}

// openReaders opens every connection now. One that opened later might find another file at the
// path, and would then reset the WAL's index under the writer.
func (s *Conns) openReaders(ctx context.Context) error {
	for range readers {
		conn, err := s.Reader.Conn(ctx)
		if err != nil {
			return err
		}
		defer conn.Close() // This returns it to the pool.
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

// Close closes every connection.
func (s *Conns) Close() (err error) {
	for _, pool := range []*sql.DB{s.Reader, s.writer} {
		if pool != nil {
			err = errors.Join(err, pool.Close())
		}
	}
	return err
}

// Read runs a statement that changes nothing.
func (s *Conns) Read(ctx context.Context, query stmt.Statement) error {
	return s.reads.run(context.WithoutCancel(ctx), query)
}

func (s *Conns) transact(ctx context.Context, do func(*stmt.Tx) error) error {
	ctx = context.WithoutCancel(ctx)
	var unseen []string
	defer func() { s.keepPrepared(ctx, unseen) }()
	conn, err := s.writer.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close() // This returns it to the pool.
	begun, err := conn.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer begun.Rollback() //nolint:errcheck // it does nothing after a commit
	writes := &executor{conn: conn, prepared: map[string]driver.Stmt{}}
	defer writes.close()
	kept := statementCache{writes: writes, prepare: func(ctx context.Context, text string) (*sql.Stmt, error) {
		if known, ok := s.writerQueries.byText.Load(text); ok {
			return begun.StmtContext(ctx, known.(*sql.Stmt)), nil
		}
		unseen = append(unseen, text)
		return begun.PrepareContext(ctx, text)
	}}
	tx := &stmt.Tx{Send: func(all []stmt.Statement) error { return kept.run(ctx, all...) }}
	if err := do(tx); err != nil {
		return err
	}
	if err := tx.Run(); err != nil {
		return err
	}
	return begun.Commit()
}

// keepPrepared prepares queries for all later transactions. It needs the writer's only connection, so it
// must not be called during one.
func (s *Conns) keepPrepared(ctx context.Context, texts []string) {
	for _, text := range texts {
		_, _ = s.writerQueries.prepared(ctx, text) //nolint:sqlclosecheck // its next use reports any error
	}
}
