package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"

	"github.com/tickhold/tickhold/world"
)

// post writes entries to the ledger, and brings the totals and the grounds up to date.
func (db *DB) post(ctx context.Context, tx *sql.Tx, now world.Time, entries []world.Entry) error {
	if len(entries) == 0 {
		return nil
	}
	books, err := readGrounds(ctx, tx, entries)
	if err != nil {
		return err
	}
	var rows []world.Entry
	for _, e := range entries {
		rows = books.Post(rows, e)
	}
	err = each(ctx, tx, `INSERT INTO ledger (time, item, count, from_kind, from_id, to_kind, to_id, cause) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`, rows,
		func(e world.Entry) []any {
			return []any{e.At, e.Item, e.Count, e.From.Kind, e.From.ID, e.To.Kind, e.To.ID, e.Cause}
		})
	if err != nil {
		return err
	}
	if err := writeBooks(ctx, tx, books); err != nil {
		return err
	}
	return prune(ctx, tx, "ledger", db.keep.Ledger, now, len(rows))
}

// readGrounds returns books with no totals, and the grounds that entries touch.
func readGrounds(ctx context.Context, tx *sql.Tx, entries []world.Entry) (*Books, error) {
	books := &Books{Grounds: map[int64]map[string]int64{}}
	for _, e := range entries {
		for _, holder := range []world.Holder{e.From, e.To} {
			if holder.Kind != world.OnGround || books.Grounds[holder.ID] != nil {
				continue
			}
			var text []byte
			ground := map[string]int64{}
			if err := tx.QueryRowContext(ctx, `SELECT json_group_object(item, count) FROM ground WHERE shard = ?`, holder.ID).Scan(&text); err != nil {
				return nil, err
			}
			if err := json.Unmarshal(text, &ground); err != nil {
				return nil, err
			}
			books.Grounds[holder.ID] = ground
		}
	}
	return books, nil
}

func writeBooks(ctx context.Context, tx *sql.Tx, books *Books) error {
	var shards, heaps, totals [][]any
	for shard, ground := range books.Grounds {
		shards = append(shards, []any{shard})
		for item, count := range ground {
			heaps = append(heaps, []any{shard, item, count})
		}
	}
	for item, t := range books.Totals {
		totals = append(totals, []any{item, t.Made, t.Destroyed, t.Lost})
	}
	if err := each(ctx, tx, `DELETE FROM ground WHERE shard = ?`, shards, same); err != nil {
		return err
	}
	if err := each(ctx, tx, `INSERT INTO ground VALUES (?, ?, ?)`, heaps, same); err != nil {
		return err
	}
	return each(ctx, tx, `INSERT INTO ledger_totals VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
		SET made = made + excluded.made, destroyed = destroyed + excluded.destroyed, lost = lost + excluded.lost`, totals, same)
}

// writeOffGrounds gives up for lost what lay on the ground when the realm last ran.
func (db *DB) writeOffGrounds(ctx context.Context) error {
	return db.transact(ctx, func(ctx context.Context, tx *sql.Tx) error {
		var (
			text    []byte
			shards  []int64
			entries []world.Entry
		)
		if err := tx.QueryRowContext(ctx, `SELECT json_group_array(DISTINCT shard) FROM ground`).Scan(&text); err != nil {
			return err
		}
		if err := json.Unmarshal(text, &shards); err != nil {
			return err
		}
		for _, shard := range shards {
			entries = append(entries, world.WriteOff(db.lastCommit, shard, "restart"))
		}
		return db.post(ctx, tx, db.lastCommit, entries)
	})
}

// auditQuery is one statement, so that it sees one commit while a realm runs.
const auditQuery = `SELECT item, SUM(made), SUM(destroyed), SUM(lost), SUM(held), SUM(ground), MIN(least) FROM (
	SELECT item, made, destroyed, lost, 0 AS held, 0 AS ground, 0 AS least FROM ledger_totals
	UNION ALL SELECT item, 0, 0, 0, 0, count, count FROM ground
	UNION ALL SELECT 'gold', 0, 0, 0, COALESCE(SUM(gold), 0), 0, COALESCE(MIN(gold), 0) FROM characters
	UNION ALL SELECT value ->> 'item', 0, 0, 0, value ->> 'count', 0, value ->> 'count' FROM characters, json_each(items)
) GROUP BY item ORDER BY item`

// Audit returns the books of the database in a data folder, whether or not a
// server is running there, and what is wrong with them.
func Audit(ctx context.Context, dir string) (books []Balance, faults []string, err error) {
	err = read(ctx, dir, auditQuery, func(rows *sql.Rows) error {
		for rows.Next() {
			var (
				b     Balance
				least int64
			)
			if err := rows.Scan(&b.Item, &b.Made, &b.Destroyed, &b.Lost, &b.Held, &b.Ground, &least); err != nil {
				return err
			}
			if books = append(books, b); b.Excess() > 0 {
				faults = append(faults, fmt.Sprintf("%s: %d more exist than the ledger accounts for", b.Item, b.Excess()))
			} else if b.Excess() < 0 {
				faults = append(faults, fmt.Sprintf("%s: %d are missing", b.Item, -b.Excess()))
			}
			if least < 0 {
				faults = append(faults, fmt.Sprintf("%s: a bag or a ground holds %d", b.Item, least))
			}
		}
		return nil
	})
	return books, faults, err
}
