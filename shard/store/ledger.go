package store

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// sumTotals ends an insertion into ledger_totals.
const sumTotals = `DO UPDATE SET made = ledger_totals.made + excluded.made,
	destroyed = ledger_totals.destroyed + excluded.destroyed, lost = ledger_totals.lost + excluded.lost`

// ledger writes the tables ledger, ledger_totals, ground and instances, within its callers' transactions.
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
		if e.Item == "" {
			tx.Add(readInstances(balances, e.From.ID))
		}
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

// readInstances reads those that lie in a shard, which only a write-off needs to know.
func readInstances(into *Balances, shard int64) stmt.Statement {
	const query = `SELECT id, item FROM instances WHERE holder_kind = 'ground' AND holder_id = ?`
	return stmt.New(query, shard).Each(func(r stmt.Row) error {
		var id, item string
		err := r.Scan(&id, &item)
		into.putOnGround(shard, saved.InstanceID(id), item)
		return err
	})
}

// moveInstances records where rows of the ledger leave each instance. One in transit counts as lost until it arrives.
func moveInstances(tx *stmt.Tx, rows []zoneio.Entry) {
	latest := map[saved.InstanceID]*zoneio.Entry{}
	for i := range rows {
		if instance := rows[i].Instance; instance != nil {
			latest[instance.ID] = &rows[i]
		}
	}
	for _, id := range slices.Sorted(maps.Keys(latest)) {
		switch e := latest[id]; e.To.Kind {
		case zoneio.Nowhere, zoneio.Lost, zoneio.InTransit:
			tx.Add(stmt.New(`DELETE FROM instances WHERE id = ?`, string(id)))
		default:
			tx.Add(stmt.New(`INSERT INTO instances VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE
				SET item = excluded.item, holder_kind = excluded.holder_kind, holder_id = excluded.holder_id`,
				string(id), e.Item, e.To.Kind, e.To.ID))
		}
	}
}

// postTo is post for a node, with the balances that readGrounds gave.
func (l *ledger) postTo(tx *stmt.Tx, balances *Balances, node shard.NodeID, now world.Time, entries []zoneio.Entry) {
	var rows []zoneio.Entry
	for _, e := range entries {
		rows = balances.Post(rows, e)
	}
	for _, e := range rows {
		tx.Add(stmt.New(`INSERT INTO ledger (time, item, count, from_kind, from_id, to_kind, to_id, cause, instance)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			e.At, e.Item, e.Count, e.From.Kind, e.From.ID, e.To.Kind, e.To.ID, e.Cause, string(e.Instance.Identity())))
	}
	moveInstances(tx, rows)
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

// returningGoods ends the deletion of a character.
const returningGoods = `RETURNING gold, items, containers`

// deleteCharacter runs a deletion that returns what a character has, and records that as destroyed.
func (l *ledger) deleteCharacter(tx *stmt.Tx, id world.CharacterID, deletion stmt.Statement) error {
	c := world.Character{ID: id}
	if err := tx.Run(deletion.Into(&c.Bag.Gold, (*stacks)(&c.Bag.Stacks), (*containers)(&c.Containers))); err != nil {
		return err
	}
	noteDeletion(tx, id)
	now := l.clock.realmTime().now()
	return l.post(tx, now, FinalEntries(now, &c))
}
