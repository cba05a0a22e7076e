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

// These functions work on the database in a data folder whether or not a server
// is running there, and change nothing in it.

// readOnly returns the address at which a data folder's database cannot be changed.
func readOnly(dir string) (string, error) {
	path := filepath.Join(dir, databaseFile)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("the data folder %s has no %s; name the server's folder with --data", dir, databaseFile)
	}
	return fileURL(path, "mode=ro")
}

func read(ctx context.Context, dir, query string, scan func(*sql.Rows) error) error {
	address, err := readOnly(dir)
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
		return fmt.Errorf("%s: %w", filepath.Join(dir, databaseFile), err)
	}
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close()
	return errors.Join(scan(rows), rows.Err())
}

// Query runs an operator's SQL. It calls row with the names of the columns, and
// then with each row, whose values last for that call.
//
// The tables are in the schema character_db, which a query may leave out.
func Query(ctx context.Context, dir, query string, row func([]sql.NullString) error) error {
	return read(ctx, dir, query, func(rows *sql.Rows) error {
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
		return err
	})
}

// Backup writes the database as of one commit to a new file, which appears whole.
func Backup(ctx context.Context, dir, file string) error {
	address, err := readOnly(dir)
	if err != nil {
		return err
	}
	if _, err := os.Lstat(file); err == nil {
		return fmt.Errorf("%s exists already; a backup never overwrites", file)
	}
	partial, err := os.CreateTemp(filepath.Dir(file), filepath.Base(file)+".*")
	if err != nil {
		return fmt.Errorf("cannot write the backup: %w", err)
	}
	defer os.Remove(partial.Name())
	defer partial.Close()
	db, err := sql.Open("sqlite", address+"&_pragma=busy_timeout(2000)")
	if err != nil {
		return err
	}
	defer db.Close()
	target, err := fileURL(partial.Name(), "mode=rw")
	if err != nil {
		return err
	}
	if _, err := db.ExecContext(ctx, `VACUUM INTO ?`, target); err != nil {
		return fmt.Errorf("cannot write the backup: %w", err)
	}
	if err := errors.Join(partial.Sync(), partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), file)
}
