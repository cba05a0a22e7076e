package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
)

// Copied is how many rows of a table were copied and verified.
type Copied struct {
	Table string
	Rows  int64
}

// Migration is what [Migrate] has done.
type Migration struct {
	Tables []Copied
	// Faults is what is wrong with the books, in both realms alike.
	Faults []string
}

// Migrate copies the SQLite realm in a data folder, on which no server may be running, to a
// PostgreSQL database with no realm. It commits once the copy is verified, and leaves the
// original as it is. The folder's [Home] is PostgreSQL from then on.
func Migrate(ctx context.Context, dir, url string) (done Migration, err error) {
	config, err := parseURL(url)
	if err != nil {
		return done, err
	}
	if err := checkSQLiteHome(dir); err != nil {
		return done, err
	}
	if _, err := readOnly(dir); err != nil {
		return done, err
	}
	unlock, err := LockFolder(dir)
	if err != nil {
		return done, fmt.Errorf("a realm must be stopped to migrate: %w", err)
	}
	defer unlock() //nolint:errcheck // the process's end does it too
	if _, err := prepareFolder(dir); err != nil {
		return done, err
	}
	scratch, err := os.MkdirTemp(dir, "migrate")
	if err != nil {
		return done, err
	}
	defer os.RemoveAll(scratch)
	var source sqlite
	defer source.close()
	if err = Backup(ctx, dir, filepath.Join(scratch, databaseFile)); err == nil {
		err = source.open(ctx, filepath.Join(scratch, databaseFile)) // which upgrades it
	}
	if err != nil {
		return done, fmt.Errorf("%s: %w", filepath.Join(dir, databaseFile), err)
	}

	if err := upgradePostgres(ctx, config.ConnConfig); err != nil {
		return done, located(config, err)
	}
	target, err := pgx.ConnectConfig(ctx, config.ConnConfig)
	if err != nil {
		return done, located(config, err)
	}
	defer target.Close(ctx)
	var secret string
	if err := sendBatch(ctx, target, with(`SELECT secret FROM cluster`).into(&secret)); err != nil {
		return done, located(config, err)
	}
	if done, err = (copier{&source, target}).copyRealm(ctx); err != nil {
		return Migration{}, located(config, err)
	}
	if err := writeHome(dir, url, secret); err != nil {
		return done, fmt.Errorf("the realm was copied, but its data folder cannot record that; "+
			"move %s out of it: %w", databaseFile, err)
	}
	return done, nil
}

type copier struct {
	source *sqlite
	target *pgx.Conn
}

func (c copier) copyRealm(ctx context.Context) (done Migration, err error) {
	// A table is made after those that it refers to.
	var tables []string
	err = c.source.read(ctx, with(`SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name <> 'goose_db_version'
		ORDER BY rowid`).each(appendTo(&tables)))
	if err != nil {
		return done, err
	}
	if err := c.begin(ctx, tables); err != nil {
		return done, err
	}
	for _, table := range tables {
		rows, err := c.copyTable(ctx, table)
		if err != nil {
			return done, fmt.Errorf("table %s: %w; nothing was copied", table, err)
		}
		done.Tables = append(done.Tables, Copied{table, rows})
	}
	var before, after audit
	if err := errors.Join(c.source.read(ctx, before.query(sqliteDialect)), sendBatch(ctx, c.target, after.query(postgresDialect))); err != nil {
		return done, err
	}
	if !slices.Equal(before.books, after.books) || !slices.Equal(before.faults, after.faults) {
		return done, errors.New("the audit of the copy differs from that of the original; nothing was copied")
	}
	done.Faults = after.faults
	return done, sendBatch(ctx, c.target, with(`COMMIT`))
}

// begin locks the target's tables, and checks that nothing has ever been in them.
func (c copier) begin(ctx context.Context, tables []string) error {
	used := errors.New("it has a realm already; migrate needs a database on which no server has run")
	checks := []statement{with(`SELECT FROM realm WHERE starts = 0`).or(used)}
	for _, table := range tables {
		if table != "realm" {
			checks = append(checks, with(`SELECT WHERE NOT EXISTS (SELECT FROM `+quoted(table)+`)`).or(used))
		}
	}
	// The first check spares a running realm the locks.
	if err := sendBatch(ctx, c.target, checks...); err != nil {
		return err
	}
	if _, err := c.target.Exec(ctx, `BEGIN; LOCK realm, `+quoted(tables...)+` IN EXCLUSIVE MODE`); err != nil {
		return err
	}
	return sendBatch(ctx, c.target, append(checks, with(`DELETE FROM realm`))...)
}

func (c copier) copyTable(ctx context.Context, table string) (int64, error) {
	var columns []string
	if err := c.source.read(ctx, with(`SELECT name FROM pragma_table_info(?)`, table).each(appendTo(&columns))); err != nil {
		return 0, err
	}
	all := `SELECT ` + quoted(columns...) + ` FROM ` + quoted(table)
	shape, err := c.target.Prepare(ctx, "", all)
	if err != nil {
		return 0, err
	}
	rows, err := c.source.reader.QueryContext(ctx, all)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	original, copied := newDigest(shape.Fields), newDigest(shape.Fields)
	_, err = c.target.CopyFrom(ctx, pgx.Identifier{table}, columns, pgx.CopyFromFunc(func() ([]any, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		err := original.add(rows)
		return original.latest(), err
	}))
	if err != nil {
		return 0, err
	}
	if err := sendBatch(ctx, c.target, with(all).each(copied.add)); err != nil {
		return 0, err
	}
	if copied.rows != original.rows || copied.sum != original.sum {
		return 0, fmt.Errorf("the %d rows of the copy differ from the %d of the original", copied.rows, original.rows)
	}
	return copied.rows, c.continueIDs(ctx, table)
}

// continueIDs has a table that gives ids go on from the highest that it ever gave.
func (c copier) continueIDs(ctx context.Context, table string) error {
	var gives bool
	err := sendBatch(ctx, c.target, with(`SELECT EXISTS (SELECT FROM pg_attribute WHERE attrelid = ?::text::regclass AND attidentity <> '')`, table).into(&gives))
	if err != nil || !gives {
		return err
	}
	var highest sql.NullInt64
	err = c.source.read(ctx, with(`SELECT MAX(id) FROM (SELECT id FROM `+quoted(table)+` UNION ALL SELECT seq FROM sqlite_sequence WHERE name = ?)`, table).into(&highest))
	if err != nil {
		return err
	}
	_, err = c.target.Exec(ctx, fmt.Sprintf(`ALTER TABLE %s ALTER id RESTART WITH %d`, quoted(table), highest.Int64+1))
	return err
}

func appendTo(names *[]string) func(row) error {
	return func(r row) error {
		*names = append(*names, "")
		return r.Scan(&(*names)[len(*names)-1])
	}
}

func quoted(names ...string) string {
	all := make([]string, len(names))
	for i, name := range names {
		all[i] = pgx.Identifier{name}.Sanitize()
	}
	return strings.Join(all, ", ")
}
