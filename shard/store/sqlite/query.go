package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
)

// The functions of this file work whether or not a server is running, and change nothing.

// readOnlyURL returns the address at which a data folder's database cannot be changed.
func readOnlyURL(dir string) (string, error) {
	path := filepath.Join(dir, DatabaseFile)
	switch found, err := inspectFolder(dir); {
	case err != nil:
		return "", err
	case !found.database:
		return "", fmt.Errorf("the data folder %s has no %s; name the server's folder with --data", dir, DatabaseFile)
	case found.leftoverWAL:
		return "", foreignWALError(path)
	}
	return fileURL(path, "mode=ro")
}

func queryFolder(ctx context.Context, dir, query string, scan func(*sql.Rows) error) error {
	address, err := readOnlyURL(dir)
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
		return fmt.Errorf("%s: %w", filepath.Join(dir, DatabaseFile), err)
	}
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close()
	return errors.Join(scan(rows), rows.Err())
}

// ReadFolder runs a statement with no arguments on the database in a data folder.
func ReadFolder(ctx context.Context, dir string, query stmt.Statement) error {
	return queryFolder(ctx, dir, query.Text, func(rows *sql.Rows) error { return query.Consume(rows) })
}

// CheckReadable returns why the database in a data folder cannot be read, or nil.
func CheckReadable(dir string) error {
	_, err := readOnlyURL(dir)
	return err
}

// Query runs an operator's SQL. It calls row with the names of the columns, and
// then with each row, whose values last for that call.
//
// The tables are in the schema character_db, which a query may leave out.
func Query(ctx context.Context, dir, query string, row func([]sql.NullString) error) error {
	return queryFolder(ctx, dir, query, func(rows *sql.Rows) error {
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
	address, err := readOnlyURL(dir)
	if err != nil {
		return err
	}
	if _, err := os.Lstat(file); err == nil {
		return fmt.Errorf("%s exists already; a backup never overwrites", file)
	}
	db, err := sql.Open("sqlite", address+"&_pragma=busy_timeout(2000)")
	if err != nil {
		return err
	}
	defer db.Close()
	if err := WriteAtomically(file, func(partial string) error { return vacuumInto(ctx, db, partial) }); err != nil {
		return fmt.Errorf("cannot write the backup: %w", err)
	}
	return nil
}

// vacuumInto copies a database to a file that is empty.
func vacuumInto(ctx context.Context, db *sql.DB, file string) error {
	target, err := fileURL(file, "mode=rw")
	if err == nil {
		_, err = db.ExecContext(ctx, `VACUUM INTO ?`, target)
	}
	return err
}

// WriteAtomically calls fill to write a temporary file, which is synced and then renamed to file.
func WriteAtomically(file string, fill func(partial string) error) error {
	partial, err := os.CreateTemp(filepath.Dir(file), filepath.Base(file)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	if err := errors.Join(fill(partial.Name()), partial.Sync(), partial.Close()); err != nil {
		return err
	}
	if err := os.Rename(partial.Name(), file); err != nil {
		return err
	}
	if folder, err := os.Open(filepath.Dir(file)); err == nil {
		_, _ = folder.Sync(), folder.Close() // not every system can sync a folder
	}
	return nil
}
