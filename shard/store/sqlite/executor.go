package sqlite

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"reflect"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
)

// executor gives the writes of one transaction straight to the driver. Package sql would make 2 kB of garbage for
// each saved character, as it converts the arguments.
type executor struct {
	conn     *sql.Conn
	prepared map[string]driver.Stmt
	args     []driver.NamedValue
}

// exec runs a statement that returns no rows.
func (e *executor) exec(ctx context.Context, s stmt.Statement) (result sql.Result, err error) {
	e.args = e.args[:0]
	for i, arg := range s.Args {
		value, err := driverValue(arg)
		if err != nil {
			return nil, fmt.Errorf("argument %d of a statement: %w", i+1, err)
		}
		e.args = append(e.args, driver.NamedValue{Ordinal: i + 1, Value: value})
	}
	err = e.conn.Raw(func(conn any) (err error) {
		prepared := e.prepared[s.Text]
		if prepared == nil {
			if prepared, err = conn.(driver.ConnPrepareContext).PrepareContext(ctx, s.Text); err != nil {
				return err
			}
			e.prepared[s.Text] = prepared
		}
		result, err = prepared.(driver.StmtExecContext).ExecContext(ctx, e.args)
		return err
	})
	return result, err
}

// close frees the prepared statements.
func (e *executor) close() {
	_ = e.conn.Raw(func(any) error { // it fails only if the connection is closed
		for _, prepared := range e.prepared {
			_ = prepared.Close() // that only repeats the error of its last run
		}
		return nil
	})
}

// driverValue converts an argument as package sql does, with a short cut for a pointer to a signed number.
func driverValue(arg any) (driver.Value, error) {
	_, convertsItself := arg.(driver.Valuer)
	if v := reflect.ValueOf(arg); !convertsItself && v.Kind() == reflect.Pointer && v.Elem().CanInt() {
		return v.Elem().Int(), nil
	}
	return driver.DefaultParameterConverter.ConvertValue(arg)
}
