package store

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"github.com/tickhold/tickhold/world"
)

// Retention is how much of a table of events is kept.
type Retention struct {
	Age  time.Duration
	Rows int
}

// Keep is the retention of the tables bot_metrics, ledger and staff_log.
type Keep struct{ Metrics, Ledger, StaffLog Retention }

// Save commits a batch whole, at the realm time now. If a character in it is
// gone or has a later epoch, it commits nothing and returns [ErrStaleEpoch].
func (db *DB) Save(ctx context.Context, now world.Time, batch Batch) error {
	return db.transact(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if err := saveCharacters(ctx, tx, batch.Characters); err != nil {
			return err
		}
		if err := saveGroups(ctx, tx, batch.Groups); err != nil {
			return err
		}
		if err := db.post(ctx, tx, now, batch.Ledger); err != nil {
			return err
		}
		if err := db.saveIncidents(ctx, tx, now, batch.Incidents); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `UPDATE realm SET time = ?`, now)
		return err
	})
}

func saveCharacters(ctx context.Context, tx *sql.Tx, characters []world.Character) error {
	update, err := tx.PrepareContext(ctx, updateCharacter)
	if err != nil {
		return err
	}
	defer update.Close()
	var c world.Character
	fields := stateOf(&c, &c.ID, &c.Epoch)
	for i := range characters {
		breathe(i)
		c = characters[i]
		result, err := update.ExecContext(ctx, fields...)
		if err != nil {
			return err
		}
		if n, err := result.RowsAffected(); err != nil {
			return err
		} else if n != 1 {
			return fmt.Errorf("character %d at epoch %d: %w", c.ID, c.Epoch, ErrStaleEpoch)
		}
	}
	return nil
}

func (db *DB) saveIncidents(ctx context.Context, tx *sql.Tx, now world.Time, incidents []world.Incident) error {
	err := each(ctx, tx, `INSERT INTO bot_metrics (time, metric, character_id, name, map, shard, detail, value) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`, incidents,
		func(i world.Incident) []any {
			return []any{i.At, i.Metric, i.Character, i.Name, i.Map, i.Shard, i.Detail, i.Value}
		})
	if err != nil || len(incidents) == 0 {
		return err
	}
	return prune(ctx, tx, "bot_metrics", db.keep.Metrics, now, len(incidents))
}

// each runs a statement for each of some things.
func each[T any](ctx context.Context, tx *sql.Tx, statement string, things []T, args func(T) []any) error {
	if len(things) == 0 {
		return nil
	}
	prepared, err := tx.PrepareContext(ctx, statement)
	if err != nil {
		return err
	}
	defer prepared.Close()
	for i, thing := range things {
		breathe(i)
		if _, err := prepared.ExecContext(ctx, args(thing)...); err != nil {
			return err
		}
	}
	return nil
}

// same is the args of rows that are lists of arguments already.
func same(row []any) []any { return row }

// pruneAtOnce is how many more rows a commit may delete than it adds, so that a
// lower retention does not stall the saves.
const pruneAtOnce = 1000

func prune(ctx context.Context, tx *sql.Tx, table string, keep Retention, now world.Time, added int) error {
	_, err := tx.ExecContext(ctx, fmt.Sprintf(`DELETE FROM %[1]s WHERE id IN (
		SELECT id FROM %[1]s WHERE id <= (SELECT MAX(id) FROM %[1]s) - ?
		UNION ALL SELECT id FROM %[1]s WHERE time < ? LIMIT ?)`, table), keep.Rows, now.Add(-keep.Age), added+pruneAtOnce)
	return err
}
