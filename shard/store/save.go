package store

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"github.com/tickhold/tickhold/world"
)

// Retention is how much of the table bot_metrics is kept.
type Retention struct {
	Age  time.Duration
	Rows int
}

// Save commits a batch whole, at the realm time now. If a character in it is
// gone or has a later epoch, it commits nothing and returns [ErrStaleEpoch].
func (db *DB) Save(ctx context.Context, now world.Time, batch Batch) error {
	return db.transact(ctx, func(tx *sql.Tx) error {
		if err := saveCharacters(ctx, tx, batch.Characters); err != nil {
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
	for i := range characters {
		c := &characters[i]
		result, err := update.ExecContext(ctx, stateOf(c, c.ID, c.Epoch)...)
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

// pruneAtOnce is how many more rows a commit may delete than it adds, so that a
// lower retention does not stall the saves.
const pruneAtOnce = 1000

func (db *DB) saveIncidents(ctx context.Context, tx *sql.Tx, now world.Time, incidents []world.Incident) error {
	if len(incidents) == 0 {
		return nil
	}
	insert, err := tx.PrepareContext(ctx, `INSERT INTO bot_metrics (time, metric, character_id, name, map, shard, detail, value) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`)
	if err != nil {
		return err
	}
	defer insert.Close()
	for _, i := range incidents {
		if _, err := insert.ExecContext(ctx, i.At, i.Metric, i.Character, i.Name, i.Map, i.Shard, i.Detail, i.Value); err != nil {
			return err
		}
	}
	_, err = tx.ExecContext(ctx, `DELETE FROM bot_metrics WHERE id IN (
		SELECT id FROM bot_metrics WHERE id <= (SELECT MAX(id) FROM bot_metrics) - ?
		UNION ALL SELECT id FROM bot_metrics WHERE time < ? LIMIT ?)`,
		db.keep.Rows, now.Add(-db.keep.Age), len(incidents)+pruneAtOnce)
	return err
}
