package store

import (
	"context"
	"slices"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
)

// StaffAction is something that an operator or a game master did, or tried to.
type StaffAction struct {
	At world.Time `json:"time"`
	// Via is "api", and Actor then an address; "token", and Actor "token:NAME"; or "chat", and Actor an account.
	Actor string `json:"actor"`
	Via   string `json:"via"`
	// Request and Body are as the admin API has them.
	Request string `json:"request"`
	Body    string `json:"body"`
	// Outcome is "ok", or why it was refused.
	Outcome string `json:"outcome"`
}

// StaffLog is the table staff_log.
type StaffLog struct{ *shared }

// Record adds an action to the table staff_log, unless that has one with the same time, actor and
// request. So it is safe to repeat when the outcome of a commit is unknown.
func (l *StaffLog) Record(ctx context.Context, a StaffAction) error {
	return l.general.Transact(ctx, func(tx *stmt.Tx) error {
		tx.Add(stmt.New(`INSERT INTO staff_log (time, actor, via, request, body, outcome) SELECT ?, ?, ?, ?, ?, ?
			WHERE NOT EXISTS (SELECT 1 FROM staff_log WHERE time = ? AND actor = ? AND request = ?)`,
			a.At, a.Actor, a.Via, a.Request, a.Body, a.Outcome, a.At, a.Actor, a.Request))
		l.pruner.prune(tx, "staff_log", l.pruner.policy.StaffLog, min(a.At, l.clock.realmTime().now()), 1)
		return nil
	})
}

// Latest returns the last count actions, the oldest first.
func (l *StaffLog) Latest(ctx context.Context, count int) ([]StaffAction, error) {
	all := []StaffAction{}
	query := stmt.New(`SELECT time, actor, via, request, body, outcome FROM staff_log ORDER BY id DESC LIMIT ?`, count)
	fields := func(a *StaffAction) []any { return []any{&a.At, &a.Actor, &a.Via, &a.Request, &a.Body, &a.Outcome} }
	err := l.general.Read(ctx, query.Each(stmt.Collect(&all, fields)))
	slices.Reverse(all)
	return all, err
}
