package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// errRepeated rolls back a batch that has been committed before.
var errRepeated = errors.New("the batch is committed already")

// Save commits a batch whole, at the realm time now. If a character in it is gone, has a
// later epoch or is not the batch's node's, it commits nothing and returns [ErrStaleEpoch].
//
// The batch of a node may fail with [ErrEvicted], and is written once however often it is saved.
func (s *Characters) Save(ctx context.Context, now world.Time, batch Batch) error {
	if batch.Node != 0 && !s.dialect.leases {
		return errors.New("only a realm in PostgreSQL has nodes with leases")
	}
	rows := rowsOf(batch.Characters)
	defer recycleRows(rows)
	err := s.saves.Transact(ctx, func(tx *stmt.Tx) error {
		if batch.Node == 0 {
			tx.Add(stmt.New(`UPDATE realm SET time = ?`, now))
			saveCharacters(tx, rows, updateCharacter)
		} else {
			saveOwned(tx, now, batch, rows)
		}
		// The rest may write rows that another node owns by now, so the checks above must have passed first.
		balances, err := readGrounds(tx, batch.Ledger)
		if err != nil {
			return err
		}
		saveGroups(tx, batch.Groups)
		saveOutbox(tx, batch.Outbox)
		s.ledger.postTo(tx, balances, batch.Node, now, batch.Ledger)
		s.saveIncidents(tx, now, batch.Incidents)
		return nil
	})
	if errors.Is(err, errRepeated) {
		return nil
	}
	return err
}

// saveOwned queues the part of a node's batch that may be refused.
func saveOwned(tx *stmt.Tx, now world.Time, batch Batch, rows []*characterRow) {
	fence(tx, batch.Node)
	// This waits for an earlier try that is still under way.
	tx.Add(stmt.New(`UPDATE commits SET seq = $2, time = $3 WHERE node = $1 AND seq < $2`,
		batch.Node, batch.Seq, now).Or(errRepeated))
	// These run before the fence is checked, and must lock nothing if it fails.
	const owned = ` AND owner = (SELECT id FROM nodes WHERE id = ?)`
	saveCharacters(tx, rows, updateCharacter+owned, batch.Node)
	for _, c := range batch.Custody {
		change := stmt.New(`UPDATE characters SET owner = ?, stay = ?, passage = ? WHERE id = ?`+owned,
			c.Node, int64(c.Stay), jsonColumn{c.Passage}, c.Character, batch.Node)
		if c.Node != 0 {
			change.IfNone = fmt.Errorf("character %d, on its way to node %d: %w", c.Character, c.Node, ErrStaleEpoch)
		}
		tx.Add(change)
	}
}

func saveCharacters(tx *stmt.Tx, rows []*characterRow, update string, more ...any) {
	tx.Pending = slices.Grow(tx.Pending, len(rows)+1)
	for _, row := range rows {
		tx.Add(stmt.New(update, append(row.args, more...)...).Or(staleError{row.source}))
	}
}

// characterRow is the arguments of updateCharacter. They point into its own copy of a character, so a row that is
// used again makes no garbage.
type characterRow struct {
	source *world.Character // in the batch
	stored world.Character
	args   []any
}

var spareRows = sync.Pool{New: func() any {
	row := new(characterRow)
	row.args = stateOf(&row.stored, &row.stored.ID, &row.stored.Epoch)
	return row
}}

func rowsOf(characters []world.Character) []*characterRow {
	rows := make([]*characterRow, len(characters))
	for i := range characters {
		row := spareRows.Get().(*characterRow)
		row.source, row.stored = &characters[i], characters[i]
		row.stored.UseTiledCoordinates()
		rows[i] = row
	}
	return rows
}

// recycleRows lets rows be used again. Their transaction must be over.
func recycleRows(rows []*characterRow) {
	for _, row := range rows {
		row.source = nil
		spareRows.Put(row)
	}
}

// staleError formats its message only when asked, as each saved character needs one.
type staleError struct{ *world.Character }

func (e staleError) Unwrap() error { return ErrStaleEpoch }
func (e staleError) Error() string {
	return fmt.Sprintf("character %d at epoch %d: %v", e.ID, e.Epoch, ErrStaleEpoch)
}

func (s *Characters) saveIncidents(tx *stmt.Tx, now world.Time, incidents []zoneio.Incident) {
	for _, i := range incidents {
		tx.Add(stmt.New(`INSERT INTO bot_metrics (time, metric, character_id, name, map, shard, detail, value)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			i.At, i.Metric, i.Character, i.Name, i.Map, i.Shard, i.Detail, i.Value))
	}
	s.pruner.prune(tx, "bot_metrics", s.pruner.policy.Metrics, now, len(incidents))
}
