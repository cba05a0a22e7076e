package store

import (
	"context"
	"database/sql"
	"slices"

	"github.com/tickhold/tickhold/world"
)

// Deed is something that an operator or a game master did, or tried to.
type Deed struct {
	At world.Time `json:"time"`
	// Via is "api", and Actor then an address; or "chat", and Actor an account.
	Actor string `json:"actor"`
	Via   string `json:"via"`
	// Request and Body are as the admin API has them.
	Request string `json:"request"`
	Body    string `json:"body"`
	// Outcome is "ok", or why it was refused.
	Outcome string `json:"outcome"`
}

// Record adds a deed to the table staff_log.
func (db *DB) Record(ctx context.Context, d Deed) error {
	return db.transact(ctx, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO staff_log (time, actor, via, request, body, outcome) VALUES (?, ?, ?, ?, ?, ?)`,
			d.At, d.Actor, d.Via, d.Request, d.Body, d.Outcome)
		if err != nil || db.keep.StaffLog == (Retention{}) {
			return err
		}
		return prune(ctx, tx, "staff_log", db.keep.StaffLog, d.At, 1)
	})
}

// Deeds returns the latest, the oldest of them first.
func (db *DB) Deeds(ctx context.Context, count int) ([]Deed, error) {
	all := []Deed{}
	err := db.reader.query(ctx, `SELECT time, actor, via, request, body, outcome FROM staff_log ORDER BY id DESC LIMIT ?`, []any{count}, func(row *sql.Rows) error {
		all = append(all, Deed{})
		d := &all[len(all)-1]
		return row.Scan(&d.At, &d.Actor, &d.Via, &d.Request, &d.Body, &d.Outcome)
	})
	slices.Reverse(all)
	return all, err
}
