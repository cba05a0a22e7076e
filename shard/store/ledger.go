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

// post writes entries that belong to no node to the ledger, and brings the totals and the grounds up to date.
func (l *ledger) post(tx *stmt.Tx, now world.Time, entries []zoneio.Entry) error {
	balances, err := readGrounds(tx, entries)
	if err == nil {
		l.postTo(tx, balances, 0, now, entries)
	}
	return err
}

// readGrounds runs what is queued, and returns balances with no totals and with the grounds that entries touch.
func readGrounds(tx *stmt.Tx, entries []zoneio.Entry) (*Balances, error) {
	balances := &Balances{Grounds: map[int64]map[string]int64{}}
	for _, e := range entries {
		for _, holder := range []zoneio.Holder{e.From, e.To} {
			if holder.Kind != zoneio.OnGround || balances.Grounds[holder.ID] != nil {
				continue
			}
			balances.Grounds[holder.ID] = map[string]int64{}
			tx.Add(stmt.New(`SELECT item, count FROM ground WHERE shard = ?`, holder.ID).Each(func(r stmt.Row) error {
				var goods world.Goods
				err := r.Scan(&goods.Item, &goods.Count)
				balances.addToGround(holder, goods.Item, goods.Count)
				return err
			}))
		}
	}
	return balances, tx.Run()
}

// postTo is post for a node, with the balances that readGrounds gave.
func (l *ledger) postTo(tx *stmt.Tx, balances *Balances, node shard.NodeID, now world.Time, entries []zoneio.Entry) {
	var rows []zoneio.Entry
	for _, e := range entries {
		rows = balances.Post(rows, e)
	}
	for _, e := range rows {
		tx.Add(stmt.New(`INSERT INTO ledger (time, item, count, from_kind, from_id, to_kind, to_id, cause)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			e.At, e.Item, e.Count, e.From.Kind, e.From.ID, e.To.Kind, e.To.ID, e.Cause))
	}
	l.pruner.prune(tx, "ledger", l.pruner.policy.Ledger, now, len(rows))
	for id, ground := range balances.Grounds {
		tx.Add(stmt.New(`DELETE FROM ground WHERE shard = ?`, id))
		for item, count := range ground {
			tx.Add(stmt.New(`INSERT INTO ground VALUES (?, ?, ?)`, id, item, count))
		}
	}
	for _, item := range slices.Sorted(maps.Keys(balances.Totals)) { // One order prevents deadlocks.
		t := balances.Totals[item]
		tx.Add(stmt.New(l.dialect.addTotals, item, t.Made, t.Destroyed, t.Lost, node))
	}
}

// writeOffGrounds records as lost what lies in the shards that meet a condition.
func (l *ledger) writeOffGrounds(tx *stmt.Tx, at world.Time, which string) error {
	var entries []zoneio.Entry
	query := stmt.New(`SELECT DISTINCT shard FROM ground WHERE ` + which + ` ORDER BY shard`)
	err := tx.Run(query.Each(func(r stmt.Row) error {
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

// deleteCharacter runs a deletion that returns a character's bag, and records the bag as destroyed.
func (l *ledger) deleteCharacter(tx *stmt.Tx, id world.CharacterID, deletion stmt.Statement) error {
	var bag world.Bag
	if err := tx.Run(deletion.Into(&bag.Gold, (*stacks)(&bag.Stacks))); err != nil {
		return err
	}
	var entries []zoneio.Entry
	now := l.clock.realmTime().now()
	for _, goods := range bag.Goods() {
		entries = append(entries, zoneio.Entry{At: now, Goods: goods, From: bagOf(id), Cause: "delete"})
	}
	return l.post(tx, now, entries)
}
