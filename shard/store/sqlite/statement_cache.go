package sqlite

import (
	"context"
	"database/sql"
	"runtime"
	"sync"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
)

// statementCache keeps the prepared statements of a pool or a transaction, as they cost more to parse than to
// run. They are closed with the pool or the transaction.
type statementCache struct {
	prepare func(context.Context, string) (*sql.Stmt, error)
	byText  sync.Map
	writes  *executor // if set, it runs the statements that return no rows
}

// rowsAtOnce is how many rows are written between yields, which let ticks run on a machine with one core.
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
	if s.Scan != nil {
		return k.query(ctx, s)
	}
	result, err := k.exec(ctx, s)
	if err != nil {
		return err
	}
	if changed, err := result.RowsAffected(); err != nil || changed > 0 {
		return err
	}
	return s.IfNone
}

func (k *statementCache) query(ctx context.Context, s stmt.Statement) error {
	prepared, err := k.prepared(ctx, s.Text) //nolint:sqlclosecheck // it is kept
	if err != nil {
		return err
	}
	rows, err := prepared.QueryContext(ctx, s.Args...) //nolint:rowserrcheck // Consume checks it
	if err != nil {
		return err
	}
	defer rows.Close()
	return s.Consume(rows)
}

func (k *statementCache) exec(ctx context.Context, s stmt.Statement) (sql.Result, error) {
	if k.writes != nil {
		return k.writes.exec(ctx, s)
	}
	prepared, err := k.prepared(ctx, s.Text) //nolint:sqlclosecheck // it is kept
	if err != nil {
		return nil, err
	}
	return prepared.ExecContext(ctx, s.Args...)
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
