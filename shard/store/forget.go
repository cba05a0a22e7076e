package store

import (
	"context"
	"fmt"
	"strings"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
)

// rowsAtOnce is how many rows a deletion reads in one query.
const rowsAtOnce = 1000

// Forget takes names out of every table that may hold them. It reads each whole, in pages, and so holds up no save.
func (s *Accounts) Forget(ctx context.Context, names *Names) error {
	for _, table := range personalTables {
		if _, err := table.forget(ctx, s.general, names); err != nil {
			return fmt.Errorf("table %s: %w", table.name, err)
		}
	}
	return nil
}

// ForgetInCharacters is the part of [Accounts.Forget] for other characters' contacts and items. It returns the keys of
// the names of those that had any. One who is online will save the names again, unless its zone forgets them too.
func (s *Accounts) ForgetInCharacters(ctx context.Context, names *Names) (holders []string, err error) {
	changed, err := charactersTable.forget(ctx, s.general, names)
	for _, row := range changed {
		holders = append(holders, row.key[0].(string))
	}
	return holders, err
}

// personalRow is the key and the texts of a row of a [personalTable].
type personalRow struct {
	key   []any
	texts []string
}

// forget returns the rows that had some of the names.
func (t personalTable) forget(ctx context.Context, db stmt.Engine, names *Names) (changed []personalRow, err error) {
	for after := []any(nil); len(t.texts) > 0; {
		page, err := t.readPage(ctx, db, after)
		if err != nil {
			return changed, err
		}
		for _, row := range page {
			updates := t.updates(row, names)
			if len(updates) == 0 {
				continue
			}
			changed = append(changed, row)
			// One row at a time, as a transaction that locked several could deadlock with a batch of saves.
			if err := db.Transact(ctx, func(tx *stmt.Tx) error { return tx.Run(updates...) }); err != nil {
				return changed, err
			}
		}
		if len(page) < rowsAtOnce {
			break
		}
		after = page[len(page)-1].key
	}
	return changed, nil
}

// compareKey returns the condition that compares a row's key with as many arguments.
func (t personalTable) compareKey(operator string) string {
	return `(` + stmt.Quote(t.key...) + `) ` + operator + ` (?` + strings.Repeat(", ?", len(t.key)-1) + `)`
}

// readPage returns the rows that follow a key, or with none the first.
func (t personalTable) readPage(ctx context.Context, db stmt.Engine, after []any) (page []personalRow, err error) {
	query := `SELECT ` + stmt.Quote(t.key...)
	for _, text := range t.texts {
		query += `, COALESCE(` + stmt.Quote(text.column) + `, '')`
	}
	query += ` FROM ` + t.name
	if after != nil {
		query += ` WHERE ` + t.compareKey(">")
	}
	query += fmt.Sprintf(` ORDER BY %s LIMIT %d`, stmt.Quote(t.key...), rowsAtOnce)
	err = db.Read(ctx, stmt.New(query, after...).Each(stmt.Collect(&page, func(row *personalRow) []any {
		row.key, row.texts = make([]any, len(t.key)), make([]string, len(t.texts))
		return append(pointersTo(row.key), pointersTo(row.texts)...)
	})))
	return page, err
}

func pointersTo[T any](values []T) []any {
	pointers := make([]any, len(values))
	for i := range values {
		pointers[i] = &values[i]
	}
	return pointers
}

// updates returns the statements that take names out of a row. Each changes a column only if that is still as it was
// read, so none can undo a save.
func (t personalTable) updates(row personalRow, names *Names) (all []stmt.Statement) {
	for i, text := range t.texts {
		if is := text.forget(names, row.texts[i]); is != row.texts[i] {
			column := stmt.Quote(text.column)
			update := `UPDATE ` + t.name + ` SET ` + column + ` = ? WHERE ` + column + ` = ? AND ` + t.compareKey("=")
			all = append(all, stmt.New(update, append([]any{is, row.texts[i]}, row.key...)...))
		}
	}
	return all
}
