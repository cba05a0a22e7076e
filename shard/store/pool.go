package store

import (
	"context"
	"database/sql"
	"runtime"
	"sync"
)

// pool is connections that keep their statements, which cost more to parse than to run.
//
// It ignores the end of a context, because the driver would start a goroutine to watch
// each statement. None waits longer than the busy timeout.
type pool struct {
	*sql.DB
	statements sync.Map // by text
}

func (p *pool) prepared(ctx context.Context, query string) (*sql.Stmt, error) {
	if kept, ok := p.statements.Load(query); ok {
		return kept.(*sql.Stmt), nil
	}
	statement, err := p.PrepareContext(ctx, query)
	if err == nil {
		p.statements.Store(query, statement) // closing the pool closes it
	}
	return statement, err
}

// query calls scan for each row.
func (p *pool) query(ctx context.Context, query string, args []any, scan func(*sql.Rows) error) error {
	ctx = context.WithoutCancel(ctx)
	statement, err := p.prepared(ctx, query) //nolint:sqlclosecheck // it is kept
	if err != nil {
		return err
	}
	rows, err := statement.QueryContext(ctx, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// rowsAtOnce is how many rows are written before ticks get the core, if there is only one.
const rowsAtOnce = 16

func breathe(row int) {
	if row%rowsAtOnce == rowsAtOnce-1 {
		runtime.Gosched()
	}
}
