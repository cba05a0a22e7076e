package store

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// sumTotals ends an insertion into ledger_totals.
const sumTotals = `DO UPDATE SET made = ledger_totals.made + excluded.made,
	destroyed = ledger_totals.destroyed + excluded.destroyed, lost = ledger_totals.lost + excluded.lost`

// post writes entries that are no node's to the ledger, and brings the totals and the grounds up to date.
func (db *DB) post(tx *transaction, now world.Time, entries []zoneio.Entry) error {
	books, err := readGrounds(tx, entries)
	if err == nil {
		db.postTo(tx, books, 0, now, entries)
	}
	return err
}

// readGrounds runs what is queued, and returns books with no totals, and the grounds that entries touch.
func readGrounds(tx *transaction, entries []zoneio.Entry) (*Balances, error) {
	books := &Balances{Grounds: map[int64]map[string]int64{}}
	for _, e := range entries {
		for _, holder := range []zoneio.Holder{e.From, e.To} {
			if holder.Kind != zoneio.OnGround || books.Grounds[holder.ID] != nil {
				continue
			}
			books.Grounds[holder.ID] = map[string]int64{}
			tx.add(with(`SELECT item, count FROM ground WHERE shard = ?`, holder.ID).each(func(r row) error {
				var heap world.Goods
				err := r.Scan(&heap.Item, &heap.Count)
				books.lay(holder, heap.Item, heap.Count)
				return err
			}))
		}
	}
	return books, tx.run()
}

// postTo is post for a node, with the books that readGrounds gave.
func (db *DB) postTo(tx *transaction, books *Balances, node shard.NodeID, now world.Time, entries []zoneio.Entry) {
	var rows []zoneio.Entry
	for _, e := range entries {
		rows = books.Post(rows, e)
	}
	for _, e := range rows {
		tx.add(with(`INSERT INTO ledger (time, item, count, from_kind, from_id, to_kind, to_id, cause) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			e.At, e.Item, e.Count, e.From.Kind, e.From.ID, e.To.Kind, e.To.ID, e.Cause))
	}
	db.prune(tx, "ledger", db.keep.Ledger, now, len(rows))
	for id, ground := range books.Grounds {
		tx.add(with(`DELETE FROM ground WHERE shard = ?`, id))
		for item, count := range ground {
			tx.add(with(`INSERT INTO ground VALUES (?, ?, ?)`, id, item, count))
		}
	}
	for _, item := range slices.Sorted(maps.Keys(books.Totals)) { // in one order, so that none deadlock
		t := books.Totals[item]
		tx.add(with(db.dialect.addTotals, item, t.Made, t.Destroyed, t.Lost, node))
	}
}

// writeOffGrounds gives up for lost what lies in the shards that meet a condition.
func (db *DB) writeOffGrounds(tx *transaction, at world.Time, which string) error {
	var entries []zoneio.Entry
	err := tx.run(with(`SELECT DISTINCT shard FROM ground WHERE ` + which + ` ORDER BY shard`).each(func(r row) error {
		var id int64
		err := r.Scan(&id)
		entries = append(entries, zoneio.WriteOff(at, id, "restart"))
		return err
	}))
	if err != nil {
		return err
	}
	return db.post(tx, at, entries)
}
