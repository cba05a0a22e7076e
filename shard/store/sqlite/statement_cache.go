package sqlite

import (
	"context"
	"database/sql"
	"runtime"
	"sync"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
)

// statementCache keeps those of a pool or a transaction, as they cost more to parse than to run.
// They are closed with it.
type statementCache struct {
	prepare func(context.Context, string) (*sql.Stmt, error)
	byText  sync.Map
}

// rowsAtOnce is how many rows are written before ticks get the core, if there is only one.
const rowsAtOnce = 16

func (k *statementCache) run(ctx context.Context, all ...stmt.Statement) error {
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

func (k *statementCache) runOne(ctx context.Context, s stmt.Statement) error {
	prepared, err := k.prepared(ctx, s.Text) //nolint:sqlclosecheck // it is kept
	if err != nil {
		return err
	}
	if s.Scan != nil {
		rows, err := prepared.QueryContext(ctx, s.Args...) //nolint:rowserrcheck // consume does
		if err != nil {
			return err
		}
		defer rows.Close()
		return s.Consume(rows)
	}
	result, err := prepared.ExecContext(ctx, s.Args...)
	if err != nil {
		return err
	}
	if changed, err := result.RowsAffected(); err != nil || changed > 0 {
		return err
	}
	return s.IfNone
}

func (k *statementCache) prepared(ctx context.Context, text string) (*sql.Stmt, error) {
	if kept, ok := k.byText.Load(text); ok {
		return kept.(*sql.Stmt), nil
	}
	prepared, err := k.prepare(ctx, text)
	if err == nil {
		k.byText.Store(text, prepared)
	}
	return prepared, err
}
