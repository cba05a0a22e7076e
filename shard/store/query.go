package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Query runs an operator's SQL on the database in a data folder, whether or not
// a server is running there. It cannot change anything. It calls row with the
// names of the columns, and then with each row, whose values last for that call.
//
// The tables are in the schema character_db, which a query may leave out.
func Query(ctx context.Context, dir, query string, row func([]sql.NullString) error) error {
	path := filepath.Join(dir, databaseFile)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the data folder %s has no %s; name the server's folder with --data", dir, databaseFile)
	}
	address, err := fileURL(path, "mode=ro")
	if err != nil {
		return err
	}
	db, err := sql.Open("sqlite", "file::memory:?_pragma=busy_timeout(2000)&_pragma=query_only(1)")
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetMaxOpenConns(1) // what is attached belongs to the connection
	if _, err := db.ExecContext(ctx, `ATTACH ? AS character_db`, address); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return err
	}
	values, targets := make([]sql.NullString, len(names)), make([]any, len(names))
	for i, name := range names {
		values[i], targets[i] = sql.NullString{String: name, Valid: true}, &values[i]
	}
	for err = row(values); err == nil && rows.Next(); {
		if err = rows.Scan(targets...); err == nil {
			err = row(values)
		}
	}
	return errors.Join(err, rows.Err())
}
