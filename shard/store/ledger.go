package store

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// sumTotals ends an insertion into ledger_totals.
const sumTotals = `DO UPDATE SET made = ledger_totals.made + excluded.made,
	destroyed = ledger_totals.destroyed + excluded.destroyed, lost = ledger_totals.lost + excluded.lost`

// ledger writes the tables ledger, ledger_totals and ground, within its callers' transactions.
type ledger struct {
	dialect *dialect
	clock   *Clock
	pruner  *pruner
}

// post writes entries that are no node's to the ledger, and brings the totals and the grounds up to date.
func (l *ledger) post(tx *stmt.Tx, now world.Time, entries []zoneio.Entry) error {
	books, err := readGrounds(tx, entries)
	if err == nil {
		l.postTo(tx, books, 0, now, entries)
	}
	return err
}

// readGrounds runs what is queued, and returns books with no totals, and the grounds that entries touch.
func readGrounds(tx *stmt.Tx, entries []zoneio.Entry) (*Balances, error) {
	books := &Balances{Grounds: map[int64]map[string]int64{}}
	for _, e := range entries {
		for _, holder := range []zoneio.Holder{e.From, e.To} {
			if holder.Kind != zoneio.OnGround || books.Grounds[holder.ID] != nil {
				continue
			}
			books.Grounds[holder.ID] = map[string]int64{}
			tx.Add(stmt.New(`SELECT item, count FROM ground WHERE shard = ?`, holder.ID).Each(func(r stmt.Row) error {
				var heap world.Goods
				err := r.Scan(&heap.Item, &heap.Count)
				books.addToGround(holder, heap.Item, heap.Count)
				return err
			}))
		}
	}
	return books, tx.Run()
}

// postTo is post for a node, with the books that readGrounds gave.
func (l *ledger) postTo(tx *stmt.Tx, books *Balances, node shard.NodeID, now world.Time, entries []zoneio.Entry) {
	var rows []zoneio.Entry
	for _, e := range entries {
		rows = books.Post(rows, e)
	}
	for _, e := range rows {
		tx.Add(stmt.New(`INSERT INTO ledger (time, item, count, from_kind, from_id, to_kind, to_id, cause) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			e.At, e.Item, e.Count, e.From.Kind, e.From.ID, e.To.Kind, e.To.ID, e.Cause))
	}
	l.pruner.prune(tx, "ledger", l.pruner.policy.Ledger, now, len(rows))
	for id, ground := range books.Grounds {
		tx.Add(stmt.New(`DELETE FROM ground WHERE shard = ?`, id))
		for item, count := range ground {
			tx.Add(stmt.New(`INSERT INTO ground VALUES (?, ?, ?)`, id, item, count))
		}
	}
	for _, item := range slices.Sorted(maps.Keys(books.Totals)) { // in one order, so that none deadlock
		t := books.Totals[item]
		tx.Add(stmt.New(l.dialect.addTotals, item, t.Made, t.Destroyed, t.Lost, node))
	}
}

// writeOffGrounds gives up for lost what lies in the shards that meet a condition.
func (l *ledger) writeOffGrounds(tx *stmt.Tx, at world.Time, which string) error {
	var entries []zoneio.Entry
	err := tx.Run(stmt.New(`SELECT DISTINCT shard FROM ground WHERE ` + which + ` ORDER BY shard`).Each(func(r stmt.Row) error {
		var id int64
		err := r.Scan(&id)
		entries = append(entries, zoneio.WriteOff(at, id, "restart"))
		return err
	}))
	if err != nil {
		return err
	}
	return l.post(tx, at, entries)
}

// deleteCharacter runs a deletion that returns a character's bag, and takes that off the books.
func (l *ledger) deleteCharacter(tx *stmt.Tx, id world.CharacterID, deletion stmt.Statement) error {
	var bag world.Bag
	if err := tx.Run(deletion.Into(&bag.Gold, (*stacks)(&bag.Stacks))); err != nil {
		return err
	}
	var entries []zoneio.Entry
	now := l.clock.realmTime().now()
	for _, goods := range bag.Goods() {
		entries = append(entries, zoneio.Entry{At: now, Goods: goods, From: zoneio.Holder{Kind: zoneio.InBag, ID: int64(id)}, Cause: "delete"})
	}
	return l.post(tx, now, entries)
}
