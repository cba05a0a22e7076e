package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/shard/store/migrations"
)

// spareTable is a table of which the writer's connection keeps a second copy, among its temporary tables.
// Those are in a file that has no name, so they outlast a database that is emptied or overwritten.
type spareTable struct {
	name         string
	columns, key []string
}

func (t spareTable) spare() string { return stmt.Quote("spare_" + t.name) }

// spareTables lists every table but the two long histories. It reads them from a new database,
// so that the tables and columns that an operator has added are left out.
func spareTables(ctx context.Context) (tables []spareTable, err error) {
	model, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	defer model.Close()
	model.SetMaxOpenConns(1)
	if err := migrations.UpgradeSQLite(ctx, model); err != nil {
		return nil, err
	}
	schema := statementCache{prepare: model.PrepareContext}
	var names []string
	err = schema.run(ctx, stmt.New(`SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'
		AND name NOT IN ('goose_db_version', 'ledger', 'bot_metrics') ORDER BY rowid`).Each(stmt.AppendTo(&names)))
	for _, name := range names {
		const columns = `SELECT name FROM pragma_table_info(?)`
		t := spareTable{name: name}
		err = errors.Join(err, schema.run(ctx, stmt.New(columns, name).Each(stmt.AppendTo(&t.columns)),
			stmt.New(columns+` WHERE pk > 0 ORDER BY pk`, name).Each(stmt.AppendTo(&t.key))))
		tables = append(tables, t)
	}
	return tables, err
}

// keepSpares copies the tables, and has triggers keep the copies up to date.
func (s *Conns) keepSpares(ctx context.Context) ([]spareTable, error) {
	tables, err := spareTables(ctx)
	if err != nil {
		return nil, err
	}
	// The copies end with the process, so their journal need not be in a file.
	if _, err := s.writer.ExecContext(ctx, `PRAGMA temp.journal_mode = MEMORY`); err != nil {
		return nil, err
	}
	for _, t := range tables {
		if _, err := s.writer.ExecContext(ctx, t.definition()); err != nil {
			return nil, fmt.Errorf("cannot copy the table %s to a file in TMPDIR or /var/tmp: %w", t.name, err)
		}
	}
	// Without this, a row that REPLACE deletes would not fire its trigger.
	_, err = s.writer.ExecContext(ctx, `PRAGMA recursive_triggers = ON`)
	return tables, err
}

// definition is the SQL that makes the spare table, fills it, and adds its triggers. Those delete before
// they insert, because the statement that fires a trigger can override its OR REPLACE.
func (t spareTable) definition() string {
	columns, key := stmt.Quote(t.columns...), t.key
	shape := fmt.Sprintf(`(%s, PRIMARY KEY (%s)) WITHOUT ROWID`, columns, stmt.Quote(key...))
	if len(key) == 0 {
		shape, key = `(`+columns+`)`, t.columns
	}
	remove := func(row string) string {
		// The plus takes the column's affinity away, which would keep the key's index from being used.
		return fmt.Sprintf(`DELETE FROM %s WHERE (%s) IS (%s);`, t.spare(), stmt.Quote(key...), columnsOf("+"+row, key))
	}
	add := fmt.Sprintf(`INSERT INTO %s VALUES (%s);`, t.spare(), columnsOf("new", t.columns))
	trigger := func(event, body string) string {
		return fmt.Sprintf(`CREATE TEMP TRIGGER %s AFTER %s ON main.%s BEGIN %s END;`,
			stmt.Quote("spare_"+t.name+"_"+event), event, stmt.Quote(t.name), body)
	}
	return fmt.Sprintf(`CREATE TEMP TABLE %s %s; INSERT INTO %[1]s SELECT %[3]s FROM main.%[4]s;`,
		t.spare(), shape, columns, stmt.Quote(t.name)) +
		trigger("INSERT", remove("new")+add) + trigger("UPDATE", remove("old")+add) + trigger("DELETE", remove("old"))
}

func columnsOf(row string, columns []string) string {
	values := make([]string, len(columns))
	for i, column := range columns {
		values[i] = row + "." + stmt.Quote(column)
	}
	return strings.Join(values, ", ")
}

// writeSpares makes a database from the spare tables, in a file that is empty. It reads nothing else.
func (s *Conns) writeSpares(ctx context.Context, tables []spareTable, file string) error {
	target, err := connect(file, "_pragma=journal_mode(MEMORY)&_pragma=synchronous(OFF)")
	if err != nil {
		return err
	}
	defer target.Close()
	target.SetMaxOpenConns(1)
	if err := migrations.UpgradeSQLite(ctx, target); err != nil {
		return err
	}
	tx, err := target.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it does nothing after a commit
	for _, t := range tables {
		if err := t.copyTo(ctx, s.writer, tx); err != nil {
			return fmt.Errorf("table %s: %w", t.name, err)
		}
	}
	return tx.Commit()
}

func (t spareTable) copyTo(ctx context.Context, from *sql.DB, to *sql.Tx) error {
	source, target := statementCache{prepare: from.PrepareContext}, statementCache{prepare: to.PrepareContext}
	if err := target.run(ctx, stmt.New(`DELETE FROM `+stmt.Quote(t.name))); err != nil {
		return err
	}
	insert := fmt.Sprintf(`INSERT INTO %s (%s) VALUES (?%s)`,
		stmt.Quote(t.name), stmt.Quote(t.columns...), strings.Repeat(", ?", len(t.columns)-1))
	values, targets := make([]any, len(t.columns)), make([]any, len(t.columns))
	for i := range values {
		targets[i] = &values[i]
	}
	return source.run(ctx, stmt.New(`SELECT * FROM temp.`+t.spare()).Each(func(r stmt.Row) error {
		if err := r.Scan(targets...); err != nil {
			return err
		}
		return target.run(ctx, stmt.New(insert, values...))
	}))
}
