package store

import (
	"context"
	"database/sql"
	"runtime"
	"sync"
)

// statements keeps those of a pool or a transaction, as they cost more to parse than to run.
// They are closed with it.
type statements struct {
	prepare func(context.Context, string) (*sql.Stmt, error)
	byText  sync.Map
}

// rowsAtOnce is how many rows are written before ticks get the core, if there is only one.
const rowsAtOnce = 16

func (k *statements) run(ctx context.Context, all ...statement) error {
	for i, s := range all {
		if i%rowsAtOnce == rowsAtOnce-1 {
			runtime.Gosched()
		}
		if err := k.runOne(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

func (k *statements) runOne(ctx context.Context, s statement) error {
	prepared, err := k.prepared(ctx, s.text) //nolint:sqlclosecheck // it is kept
	if err != nil {
		return err
	}
	if s.scan != nil {
		rows, err := prepared.QueryContext(ctx, s.args...) //nolint:rowserrcheck // consume does
		if err != nil {
			return err
		}
		defer rows.Close()
		return s.consume(rows)
	}
	result, err := prepared.ExecContext(ctx, s.args...)
	if err != nil {
		return err
	}
	if changed, err := result.RowsAffected(); err != nil || changed > 0 {
		return err
	}
	return s.ifNone
}

func (k *statements) prepared(ctx context.Context, text string) (*sql.Stmt, error) {
	if kept, ok := k.byText.Load(text); ok {
		return kept.(*sql.Stmt), nil
	}
	prepared, err := k.prepare(ctx, text)
	if err == nil {
		k.byText.Store(text, prepared)
	}
	return prepared, err
}
