package postgres

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
)

const (
	// A round trip has a timeout and a size, so that no batch is too big ever to commit.
	roundTripTimeout    = 10 * time.Second
	roundTripStatements = 1000
)

// Pools is all of a node's connections to PostgreSQL.
type Pools []*pgxpool.Pool

// Add returns an engine with a pool of its own, whose sessions have the settings of a running node.
func (all *Pools) Add(config *pgxpool.Config, size int32) (stmt.Engine, error) {
	config = config.Copy()
	maps.Copy(config.ConnConfig.RuntimeParams, nodeSettings)
	config.MaxConns, config.MinConns, config.MinIdleConns = size, 0, 0
	pool, err := pgxpool.NewWithConfig(context.Background(), config)
	if err != nil {
		return nil, err
	}
	*all = append(*all, pool)
	return engine{pool, new(stmt.Coalescer[*sharedRead])}, nil
}

// Close closes every connection.
func (all *Pools) Close() error {
	for _, pool := range *all {
		pool.Close()
	}
	return nil
}

// engine runs statements on one pool.
type engine struct {
	pool  *pgxpool.Pool
	reads *stmt.Coalescer[*sharedRead]
}

func (p engine) withConn(ctx context.Context, do func(*pgx.Conn) error) error {
	waiting, cancel := context.WithTimeout(ctx, roundTripTimeout)
	defer cancel()
	conn, err := p.pool.Acquire(waiting)
	if err != nil {
		return err
	}
	defer conn.Release() // The pool drops a connection that is left in a transaction.
	err = do(conn.Conn())
	if conn.Conn().IsClosed() && ctx.Err() == nil {
		p.pool.Reset() // After a restart of the server, each other connection would fail one call too.
	}
	return err
}

func (p engine) Read(ctx context.Context, s stmt.Statement) error {
	return p.withConn(ctx, func(conn *pgx.Conn) error { return roundTrips(ctx, conn, s) })
}

// sharedRead is a read that shares its round trip with others.
type sharedRead struct {
	stmt.Statement
	reached bool
	err     error
}

func (p engine) ReadCoalesced(ctx context.Context, s stmt.Statement) error {
	own := &sharedRead{Statement: s}
	p.reads.Do(own, func(all []*sharedRead) {
		err := p.withConn(ctx, func(conn *pgx.Conn) error { return runSharedReads(ctx, conn, all) })
		if !own.reached {
			own.reached, own.err = true, err
		}
	})
	if !own.reached { // An earlier statement of the batch failed.
		return p.Read(ctx, s)
	}
	return own.err
}

// runSharedReads goes on after a statement that finds no row, and stops at one that fails.
func runSharedReads(ctx context.Context, conn *pgx.Conn, all []*sharedRead) error {
	ctx, cancel := context.WithTimeout(ctx, roundTripTimeout)
	defer cancel()
	var batch pgx.Batch
	for _, read := range all {
		queue(&batch, read.Statement)
	}
	results := conn.SendBatch(ctx, &batch)
	defer results.Close()
	for _, read := range all {
		read.reached, read.err = true, receive(read.Statement, results)
		if read.err != nil && !errors.Is(read.err, read.IfNone) {
			return read.err
		}
	}
	return nil
}

func (p engine) Transact(ctx context.Context, do func(*stmt.Tx) error) error {
	return p.withConn(ctx, func(conn *pgx.Conn) error {
		tx := &stmt.Tx{Send: func(all []stmt.Statement) error { return roundTrips(ctx, conn, all...) }}
		tx.Add(stmt.New(`BEGIN`))
		err := do(tx)
		// A statement whose result is checked can still fail, so it must not share a round trip with COMMIT.
		checked := func(s stmt.Statement) bool { return s.Scan != nil || s.IfNone != nil }
		if err == nil && slices.ContainsFunc(tx.Pending, checked) {
			err = tx.Run()
		}
		if err == nil {
			err = tx.Run(stmt.New(`COMMIT`))
		}
		if !conn.IsClosed() && conn.PgConn().TxStatus() != 'I' {
			_ = roundTrips(ctx, conn, stmt.New(`ROLLBACK`))
		}
		return err
	})
}

// PostgreSQL groups commits itself.
func (p engine) TransactCoalesced(ctx context.Context, do func(*stmt.Tx) error) error {
	return p.Transact(ctx, do)
}

func roundTrips(ctx context.Context, conn *pgx.Conn, all ...stmt.Statement) error {
	for some := range slices.Chunk(all, roundTripStatements) {
		ctx, cancel := context.WithTimeout(ctx, roundTripTimeout)
		err := Run(ctx, conn, some...)
		cancel()
		if err != nil {
			return err
		}
	}
	return nil
}

// Run runs statements in one round trip, and returns the first error. If that error is a statement's IfNone or
// comes from its Scan, the later statements have still run.
func Run(ctx context.Context, conn *pgx.Conn, all ...stmt.Statement) error {
	var batch pgx.Batch
	for _, s := range all {
		queue(&batch, s)
	}
	results := conn.SendBatch(ctx, &batch)
	defer results.Close()
	for _, s := range all {
		if err := receive(s, results); err != nil {
			return err
		}
	}
	return results.Close()
}

func queue(batch *pgx.Batch, s stmt.Statement) {
	args := make([]any, len(s.Args))
	for i, arg := range s.Args {
		args[i] = Argument(arg)
	}
	batch.Queue(numbered(s.Text), args...)
}

func receive(s stmt.Statement, results pgx.BatchResults) error {
	if s.Scan == nil {
		tag, err := results.Exec()
		if err != nil || tag.RowsAffected() > 0 {
			return err
		}
		return s.IfNone
	}
	rows, err := results.Query()
	if err != nil {
		return err
	}
	defer rows.Close()
	return s.Consume(unescapingRows{rows})
}

// Argument returns an argument as SQLite would get it, with its text escaped.
func Argument(arg any) any {
	value, err := driver.DefaultParameterConverter.ConvertValue(arg)
	if err != nil {
		return arg // pgx takes an array, and says what is wrong with anything else
	}
	if text, ok := value.(string); ok {
		return escape(text)
	}
	return value
}

var numberedTexts sync.Map

// numbered turns each ? of a statement into $1, $2 and so on.
func numbered(text string) string {
	if known, ok := numberedTexts.Load(text); ok {
		return known.(string)
	}
	result := text
	for n := 1; strings.Contains(result, "?"); n++ {
		result = strings.Replace(result, "?", fmt.Sprint("$", n), 1)
	}
	numberedTexts.Store(text, result)
	return result
}
