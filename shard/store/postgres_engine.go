package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	// A round trip has a timeout and a size, so that no batch is too big ever to commit.
	roundTripTimeout    = 10 * time.Second
	roundTripStatements = 1000
)

// pools is all of a node's connections to PostgreSQL.
type pools []*pgxpool.Pool

func (all *pools) add(config *pgxpool.Config, size int32) (engine, error) {
	config = config.Copy()
	config.MaxConns, config.MinConns, config.MinIdleConns = size, 0, 0
	pool, err := pgxpool.NewWithConfig(context.Background(), config)
	if err != nil {
		return nil, err
	}
	*all = append(*all, pool)
	return postgres{pool, new(convoy[*lookup])}, nil
}

func (all *pools) close() error {
	for _, pool := range *all {
		pool.Close()
	}
	return nil
}

// postgres is the engine for one pool.
type postgres struct {
	pool    *pgxpool.Pool
	lookups *convoy[*lookup]
}

func (p postgres) borrow(ctx context.Context, do func(*pgx.Conn) error) error {
	waiting, cancel := context.WithTimeout(ctx, roundTripTimeout)
	defer cancel()
	conn, err := p.pool.Acquire(waiting)
	if err != nil {
		return err
	}
	defer conn.Release() // which drops one that is left in a transaction
	if err = do(conn.Conn()); conn.Conn().IsClosed() && ctx.Err() == nil {
		p.pool.Reset() // after a restart, each of the others would fail a call too
	}
	return err
}

func (p postgres) read(ctx context.Context, s statement) error {
	return p.borrow(ctx, func(conn *pgx.Conn) error { return roundTrips(ctx, conn, s) })
}

// lookup is a read in a group.
type lookup struct {
	statement
	reached bool
	err     error
}

func (p postgres) readInGroup(ctx context.Context, s statement) error {
	own := &lookup{statement: s}
	p.lookups.join(own, func(all []*lookup) {
		if err := p.borrow(ctx, func(conn *pgx.Conn) error { return lookUp(ctx, conn, all) }); !own.reached {
			own.reached, own.err = true, err
		}
	})
	if !own.reached { // the failure was another's
		return p.read(ctx, s)
	}
	return own.err
}

// lookUp goes on after a statement that finds no row, and stops at one that fails.
func lookUp(ctx context.Context, conn *pgx.Conn, all []*lookup) error {
	ctx, cancel := context.WithTimeout(ctx, roundTripTimeout)
	defer cancel()
	results := pipeline(ctx, conn, all)
	defer results.Close()
	for _, l := range all {
		if l.reached, l.err = true, l.receive(results); l.err != nil && !errors.Is(l.err, l.ifNone) {
			return l.err
		}
	}
	return nil
}

func (p postgres) transact(ctx context.Context, do func(*transaction) error) error {
	return p.borrow(ctx, func(conn *pgx.Conn) error {
		tx := &transaction{send: func(all []statement) error { return roundTrips(ctx, conn, all...) }}
		tx.add(with(`BEGIN`))
		err := do(tx)
		if err == nil && slices.ContainsFunc(tx.pending, statement.checked) {
			err = tx.run()
		}
		if err == nil {
			err = tx.run(with(`COMMIT`))
		}
		if !conn.IsClosed() && conn.PgConn().TxStatus() != 'I' {
			_ = roundTrips(ctx, conn, with(`ROLLBACK`))
		}
		return err
	})
}

// PostgreSQL groups commits itself.
func (p postgres) transactInGroup(ctx context.Context, do func(*transaction) error) error {
	return p.transact(ctx, do)
}

func roundTrips(ctx context.Context, conn *pgx.Conn, all ...statement) error {
	for some := range slices.Chunk(all, roundTripStatements) {
		ctx, cancel := context.WithTimeout(ctx, roundTripTimeout)
		err := sendBatch(ctx, conn, some...)
		if cancel(); err != nil {
			return err
		}
	}
	return nil
}

// sendBatch returns the first error. Statements after one that only fails its check have run.
func sendBatch(ctx context.Context, conn *pgx.Conn, all ...statement) error {
	results := pipeline(ctx, conn, all)
	defer results.Close()
	for _, s := range all {
		if err := s.receive(results); err != nil {
			return err
		}
	}
	return results.Close()
}

// pipeline sends statements in one round trip. The caller receives each in turn, and closes the results.
func pipeline[S interface{ queueIn(*pgx.Batch) }](ctx context.Context, conn *pgx.Conn, all []S) pgx.BatchResults {
	var batch pgx.Batch
	for _, s := range all {
		s.queueIn(&batch)
	}
	return conn.SendBatch(ctx, &batch)
}

func (s statement) queueIn(batch *pgx.Batch) {
	args := make([]any, len(s.args))
	for i, arg := range s.args {
		args[i] = plain(arg)
	}
	batch.Queue(numbered(s.text), args...)
}

func (s statement) receive(results pgx.BatchResults) error {
	if s.scan == nil {
		tag, err := results.Exec()
		if err != nil || tag.RowsAffected() > 0 {
			return err
		}
		return s.ifNone
	}
	rows, err := results.Query()
	if err != nil {
		return err
	}
	defer rows.Close()
	return s.consume(unescaping{rows})
}

// plain returns an argument as SQLite would get it, with its text escaped.
func plain(arg any) any {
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
