package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/shard/store/postgres"
	"github.com/tickhold/tickhold/shard/store/sqlite"
)

// Copied is how many rows of a table were copied and verified.
type Copied struct {
	Table string
	Rows  int64
}

// Migration is what [Migrate] has done.
type Migration struct {
	Tables []Copied
	// Faults is what is wrong with the balances, in both realms alike.
	Faults []string
}

// Migrate copies the SQLite realm in a data folder, on which no server may be running, to a
// PostgreSQL database with no realm. It commits once the copy is verified, and leaves the
// original as it is. The folder's [Location] is PostgreSQL from then on.
func Migrate(ctx context.Context, dir, url string) (done Migration, err error) {
	config, err := postgres.ParseURL(url)
	if err != nil {
		return done, err
	}
	if err := checkInSQLite(dir); err != nil {
		return done, err
	}
	if err := sqlite.CheckReadable(dir); err != nil {
		return done, err
	}
	unlock, err := sqlite.LockFolder(dir)
	if err != nil {
		return done, fmt.Errorf("a realm must be stopped to migrate: %w", err)
	}
	defer unlock() //nolint:errcheck // the lock also ends with the process
	if _, err := sqlite.PrepareFolder(dir); err != nil {
		return done, err
	}
	scratch, err := os.MkdirTemp(dir, "migrate")
	if err != nil {
		return done, err
	}
	defer os.RemoveAll(scratch)
	var source sqlite.Conns
	defer source.Close()
	if err = sqlite.Backup(ctx, dir, filepath.Join(scratch, sqlite.DatabaseFile)); err == nil {
		err = source.Open(ctx, filepath.Join(scratch, sqlite.DatabaseFile)) // This upgrades the copy.
	}
	if err != nil {
		return done, fmt.Errorf("%s: %w", filepath.Join(dir, sqlite.DatabaseFile), err)
	}

	if err := postgres.Upgrade(ctx, config.ConnConfig); err != nil {
		return done, postgres.InDatabase(config, err)
	}
	target, err := pgx.ConnectConfig(ctx, config.ConnConfig)
	if err != nil {
		return done, postgres.InDatabase(config, err)
	}
	defer target.Close(ctx)
	var secret string
	if err := postgres.Run(ctx, target, stmt.New(`SELECT secret FROM cluster`).Into(&secret)); err != nil {
		return done, postgres.InDatabase(config, err)
	}
	done, err = copier{&source, target}.copyRealm(ctx)
	if err != nil {
		return Migration{}, postgres.InDatabase(config, err)
	}
	if err := writeLocation(dir, url, secret); err != nil {
		return done, fmt.Errorf("the realm was copied, but its data folder cannot record that; "+
			"move %s out of it: %w", sqlite.DatabaseFile, err)
	}
	return done, nil
}

type copier struct {
	source *sqlite.Conns
	target *pgx.Conn
}

func (c copier) copyRealm(ctx context.Context) (done Migration, err error) {
	// A table is made after those that it refers to.
	var tables []string
	err = c.source.Read(ctx, stmt.New(`SELECT name FROM sqlite_schema WHERE type = 'table'
		AND name NOT GLOB 'sqlite_*' AND name <> 'goose_db_version'
		ORDER BY rowid`).Each(stmt.AppendTo(&tables)))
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
	sourceErr := before.run(sqliteDialect, func(s stmt.Statement) error { return c.source.Read(ctx, s) })
	targetErr := after.run(postgresDialect, func(s stmt.Statement) error { return postgres.Run(ctx, c.target, s) })
	if err := errors.Join(sourceErr, targetErr); err != nil {
		return done, err
	}
	if !slices.Equal(before.balances, after.balances) || !slices.Equal(before.faults, after.faults) {
		return done, errors.New("the audit of the copy differs from that of the original; nothing was copied")
	}
	done.Faults = after.faults
	return done, postgres.Run(ctx, c.target, stmt.New(`COMMIT`))
}

// begin locks the target's tables, and checks that nothing has ever been in them.
func (c copier) begin(ctx context.Context, tables []string) error {
	used := errors.New("it has a realm already; migrate needs a database on which no server has run")
	checks := []stmt.Statement{stmt.New(`SELECT FROM realm WHERE starts = 0`).Or(used)}
	for _, table := range tables {
		if table != "realm" {
			checks = append(checks, stmt.New(`SELECT WHERE NOT EXISTS (SELECT FROM `+stmt.Quote(table)+`)`).Or(used))
		}
	}
	// The first check spares a running realm the locks.
	if err := postgres.Run(ctx, c.target, checks...); err != nil {
		return err
	}
	if _, err := c.target.Exec(ctx, `BEGIN; LOCK realm, `+stmt.Quote(tables...)+` IN EXCLUSIVE MODE`); err != nil {
		return err
	}
	return postgres.Run(ctx, c.target, append(checks, stmt.New(`DELETE FROM realm`))...)
}

func (c copier) copyTable(ctx context.Context, table string) (int64, error) {
	var columns []string
	query := stmt.New(`SELECT name FROM pragma_table_info(?)`, table)
	if err := c.source.Read(ctx, query.Each(stmt.AppendTo(&columns))); err != nil {
		return 0, err
	}
	all := `SELECT ` + stmt.Quote(columns...) + ` FROM ` + stmt.Quote(table)
	shape, err := c.target.Prepare(ctx, "", all)
	if err != nil {
		return 0, err
	}
	rows, err := c.source.Reader.QueryContext(ctx, all)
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
	if err := postgres.Run(ctx, c.target, stmt.New(all).Each(copied.add)); err != nil {
		return 0, err
	}
	if copied.rows != original.rows || copied.sum != original.sum {
		return 0, fmt.Errorf("the %d rows of the copy differ from the %d of the original", copied.rows, original.rows)
	}
	return copied.rows, c.continueIDs(ctx, table)
}

// continueIDs makes a table's generated ids continue after the highest that SQLite ever gave.
func (c copier) continueIDs(ctx context.Context, table string) error {
	var generated bool
	err := postgres.Run(ctx, c.target, stmt.New(`SELECT EXISTS (SELECT FROM pg_attribute
		WHERE attrelid = ?::text::regclass AND attidentity <> '')`, table).Into(&generated))
	if err != nil || !generated {
		return err
	}
	var highest sql.NullInt64
	err = c.source.Read(ctx, stmt.New(`SELECT MAX(id) FROM (SELECT id FROM `+stmt.Quote(table)+`
		UNION ALL SELECT seq FROM sqlite_sequence WHERE name = ?)`, table).Into(&highest))
	if err != nil {
		return err
	}
	restart := fmt.Sprintf(`ALTER TABLE %s ALTER id RESTART WITH %d`, stmt.Quote(table), highest.Int64+1)
	_, err = c.target.Exec(ctx, restart)
	return err
}

// digest sums up the hashes of a table's rows, in whatever order they come.
type digest struct {
	rows    int64
	sum     [sha256.Size / 8]uint64
	targets []any // with the latest row
}

func newDigest(columns []pgconn.FieldDescription) *digest {
	d := &digest{}
	for _, column := range columns {
		switch column.DataTypeOID {
		case pgtype.BoolOID:
			d.targets = append(d.targets, new(bool))
		case pgtype.Int8OID:
			d.targets = append(d.targets, new(int64))
		default:
			d.targets = append(d.targets, new(sql.NullString))
		}
	}
	return d
}

func (d *digest) add(r stmt.Row) error {
	if err := r.Scan(d.targets...); err != nil {
		return err
	}
	var text []byte
	for _, target := range d.targets {
		switch value := target.(type) {
		case *bool:
			text = fmt.Appendf(text, "%t,", *value)
		case *int64:
			text = fmt.Appendf(text, "%d,", *value)
		case *sql.NullString:
			text = fmt.Appendf(text, "%t %d:%s,", value.Valid, len(value.String), value.String)
		}
	}
	hash := sha256.Sum256(text)
	for i := range d.sum {
		d.sum[i] += binary.BigEndian.Uint64(hash[8*i:])
	}
	d.rows++
	return nil
}

// latest returns the row that was added last, as PostgreSQL takes it.
func (d *digest) latest() []any {
	values := make([]any, len(d.targets))
	for i, target := range d.targets {
		values[i] = postgres.Argument(target)
	}
	return values
}
