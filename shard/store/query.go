package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5"
)

// The functions of this file work whether or not a server is running, and change nothing.

// readOnly returns the address at which a data folder's database cannot be changed.
func readOnly(dir string) (string, error) {
	path := filepath.Join(dir, databaseFile)
	switch found, err := inspectFolder(dir); {
	case err != nil:
		return "", err
	case !found.database:
		return "", fmt.Errorf("the data folder %s has no %s; name the server's folder with --data", dir, databaseFile)
	case found.leftoverWAL:
		return "", foreignWAL(path)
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

var errNoRealm = errors.New("it holds no realm that this role may read; " +
	"start a server on it, or run worldserver migrate")

// inspect lends do a connection to a realm in PostgreSQL, in a transaction that cannot write.
func inspect(ctx context.Context, url string, do func(*pgx.Conn) error) error {
	config, err := parseURL(url)
	if err != nil {
		return err
	}
	conn, err := pgx.ConnectConfig(ctx, config.ConnConfig)
	if err != nil {
		return located(config, err)
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, `BEGIN READ ONLY`); err != nil {
		return located(config, err)
	}
	var found bool
	if err := conn.QueryRow(ctx, `SELECT to_regclass('realm') IS NOT NULL`).Scan(&found); err != nil {
		return located(config, err)
	} else if !found {
		return located(config, errNoRealm)
	}
	return do(conn)
}

// QueryPostgres is [Query] for a realm in PostgreSQL. It takes one statement.
func QueryPostgres(ctx context.Context, url, query string, row func([]sql.NullString) error) error {
	return inspect(ctx, url, func(conn *pgx.Conn) (err error) {
		result := conn.PgConn().ExecParams(ctx, query, nil, nil, nil, nil)
		var values []sql.NullString
		for _, field := range result.FieldDescriptions() {
			values = append(values, sql.NullString{String: field.Name, Valid: true})
		}
		if len(values) > 0 {
			err = row(values)
		}
		for err == nil && result.NextRow() {
			for i, value := range result.Values() {
				values[i] = sql.NullString{String: unescape(string(value)), Valid: value != nil}
			}
			err = row(values)
		}
		if err == nil {
			_, err = result.Close()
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
	db, err := sql.Open("sqlite", address+"&_pragma=busy_timeout(2000)")
	if err != nil {
		return err
	}
	defer db.Close()
	if err := writeWhole(file, func(partial string) error { return vacuumInto(ctx, db, partial) }); err != nil {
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

// writeWhole has fill write an empty file, which gets its name only once it is all on the disk.
func writeWhole(file string, fill func(partial string) error) error {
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
