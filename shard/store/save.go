package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Retention is how much of a table of events is kept. Age counts only the time in which the realm runs.
// The zero value keeps everything.
type Retention struct {
	Age  time.Duration
	Rows int
}

// RetentionPolicy is the retention of the tables bot_metrics, ledger and staff_log.
type RetentionPolicy struct{ Metrics, Ledger, StaffLog Retention }

// errRepeated undoes a batch that has been committed before.
var errRepeated = errors.New("the batch is committed already")

// Save commits a batch whole, at the realm time now. If a character in it is gone, has a
// later epoch or is not the batch's node's, it commits nothing and returns [ErrStaleEpoch].
//
// The batch of a node may fail with [ErrEvicted], and is written once however often it is saved.
func (db *DB) Save(ctx context.Context, now world.Time, batch Batch) error {
	err := db.saves.transact(ctx, func(tx *transaction) error {
		if batch.Node == 0 {
			tx.add(with(`UPDATE realm SET time = ?`, now))
			saveCharacters(tx, batch.Characters, updateCharacter)
		} else if err := db.saveOwned(tx, now, batch); err != nil {
			return err
		}
		// The rest may touch what another node has by now, so it waits for those checks.
		books, err := readGrounds(tx, batch.Ledger)
		if err != nil {
			return err
		}
		saveGroups(tx, batch.Groups)
		db.postTo(tx, books, batch.Node, now, batch.Ledger)
		db.saveIncidents(tx, now, batch.Incidents)
		return nil
	})
	if errors.Is(err, errRepeated) {
		return nil
	}
	return err
}

// saveOwned queues the part of a node's batch that may be refused.
func (db *DB) saveOwned(tx *transaction, now world.Time, batch Batch) error {
	if err := db.fence(tx, batch.Node); err != nil {
		return err
	}
	// This waits for an earlier try that is still under way.
	tx.add(with(`UPDATE commits SET seq = $2, time = $3 WHERE node = $1 AND seq < $2`, batch.Node, batch.Seq, now).or(errRepeated))
	// These run before the fence is checked, and must lock nothing if it fails.
	const owned = ` AND owner = (SELECT id FROM nodes WHERE id = ?)`
	saveCharacters(tx, batch.Characters, updateCharacter+owned, batch.Node)
	for _, c := range batch.Custody {
		change := with(`UPDATE characters SET owner = ?, stay = ?, passage = ? WHERE id = ?`+owned,
			c.Node, int64(c.Stay), document{c.Passage}, c.Character, batch.Node)
		if c.Node != 0 {
			change.ifNone = fmt.Errorf("character %d, on its way to node %d: %w", c.Character, c.Node, ErrStaleEpoch)
		}
		tx.add(change)
	}
	return nil
}

func saveCharacters(tx *transaction, characters []world.Character, update string, more ...any) {
	for i := range characters {
		c := &characters[i]
		tx.add(with(update, valuesOf(*c, append([]any{c.ID, c.Epoch}, more...)...)...).or(staleError{c}))
	}
}

// staleError is only put into words if it happens.
type staleError struct{ *world.Character }

func (e staleError) Unwrap() error { return ErrStaleEpoch }
func (e staleError) Error() string {
	return fmt.Sprintf("character %d at epoch %d: %v", e.ID, e.Epoch, ErrStaleEpoch)
}

func (db *DB) saveIncidents(tx *transaction, now world.Time, incidents []zoneio.Incident) {
	for _, i := range incidents {
		tx.add(with(`INSERT INTO bot_metrics (time, metric, character_id, name, map, shard, detail, value) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			i.At, i.Metric, i.Character, i.Name, i.Map, i.Shard, i.Detail, i.Value))
	}
	db.prune(tx, "bot_metrics", db.keep.Metrics, now, len(incidents))
}

// pruneAtOnce is how many more rows a commit may delete for each limit than it adds, so
// that a lower retention does not stall the saves.
const pruneAtOnce = 1000

func (db *DB) prune(tx *transaction, table string, keep Retention, now world.Time, added int) {
	if added == 0 || keep == (Retention{}) {
		return
	}
	oldest := func(which string, bound any) {
		ids := fmt.Sprintf(db.dialect.amongFree, `SELECT id FROM `+table+` WHERE `+which+` LIMIT ?`)
		tx.add(with(`DELETE FROM `+table+` WHERE id `+ids, bound, added+pruneAtOnce))
	}
	oldest(`id <= (SELECT MAX(id) FROM `+table+`) - ? ORDER BY id`, keep.Rows)
	oldest(`time < ? ORDER BY time`, db.realmTime().before(now, keep.Age))
}
