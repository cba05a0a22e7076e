package store

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/realmio"
)

// ErrKeyTaken means that a request with that key has begun already.
var ErrKeyTaken = errors.New("the key is taken")

// AdminRequests is the table admin_requests, by which a request that is repeated acts once.
type AdminRequests struct{ *shared }

// AdminRequest is a row of that.
type AdminRequest struct {
	Caller, KeyHash, Fingerprint string
	// Answer is empty until the request has ended.
	Answer string

	// The rest is only read.
	Age    time.Duration
	Ticket Ticket
	// RouteAnswer has the status 0 unless a game's route has answered.
	RouteAnswer realmio.RouteAnswer
}

// Submission is an operation, and on whose behalf it is made.
type Submission struct {
	Message realmio.Message
	For     realmio.Address
}

// callIsUnderWay matches the requests whose call of a game's route, or its answer, has yet to take effect.
var callIsUnderWay = fmt.Sprintf(`answer = '' AND route_answer = '' AND operation <> 0 AND EXISTS (
	SELECT 1 FROM (SELECT kind, data FROM deliveries UNION ALL SELECT kind, data FROM operations) AS waiting
	WHERE kind IN ('%s', '%s') AND data LIKE '%%' || key_hash || '%%')`,
	realmio.RouteCall{}.Kind(), realmio.RouteAnswer{}.Kind())

// Begin adds a request, and its operation if it has one, in one commit. Of any that race with a key, all but one fail
// with [ErrKeyTaken]. An operation may be refused as [realmio.Busy].
//
// No row goes before keep.Age, as a repeat would then act again. One whose call still waits then starts its age anew.
// A caller that has keep.Rows gets [ErrTooMany].
func (a *AdminRequests) Begin(ctx context.Context, r AdminRequest, op *Submission, keep Retention) error {
	now := a.clock.realmTime().now()
	return a.general.Transact(ctx, func(tx *stmt.Tx) error {
		waiting := fmt.Sprintf(a.dialect.inUnlocked, `SELECT id FROM admin_requests WHERE time < ? AND `+callIsUnderWay)
		tx.Add(stmt.New(`UPDATE admin_requests SET time = ? WHERE id `+waiting,
			now, a.clock.realmTime().before(now, keep.Age)))
		a.pruner.prune(tx, "admin_requests", Retention{Age: keep.Age, Rows: math.MaxInt}, now, 1)
		tx.Add(stmt.New(`INSERT INTO admin_requests (time, caller, key_hash, fingerprint, answer) VALUES (?, ?, ?, ?, ?)
			ON CONFLICT DO NOTHING`, now, r.Caller, r.KeyHash, r.Fingerprint, r.Answer).Or(ErrKeyTaken))
		var count int
		query := stmt.New(`SELECT COUNT(*) FROM admin_requests WHERE caller = ?`, r.Caller)
		switch err := tx.Run(query.Into(&count)); {
		case err != nil:
			return err
		case count > keep.Rows:
			return ErrTooMany
		case op == nil:
			return nil
		}
		ticket, err := submit(tx, op.Message, op.For)
		tx.Add(stmt.New(`UPDATE admin_requests SET operation = ? WHERE key_hash = ?`, ticket, r.KeyHash))
		return err
	})
}

// Find returns the request with a key, or [ErrNotFound].
func (a *AdminRequests) Find(ctx context.Context, keyHash string) (r AdminRequest, err error) {
	var began world.Time
	query := stmt.New(`SELECT time, caller, fingerprint, operation, COALESCE(NULLIF(route_answer, ''), '{}'), answer
		FROM admin_requests WHERE key_hash = ?`, keyHash).Or(ErrNotFound)
	err = a.general.Read(ctx,
		query.Into(&began, &r.Caller, &r.Fingerprint, &r.Ticket, jsonColumn{&r.RouteAnswer}, &r.Answer))
	r.KeyHash, r.Age = keyHash, a.clock.realmTime().now().Sub(began)
	return r, err
}

// HasCall reports whether a request's call of a game's route is under way, or has an answer that has yet to be sent.
func (a *AdminRequests) HasCall(ctx context.Context, keyHash string) (has bool, err error) {
	query := stmt.New(`SELECT EXISTS (SELECT 1 FROM admin_requests
		WHERE key_hash = ? AND (route_answer <> '' OR `+callIsUnderWay+`))`, keyHash)
	err = a.general.Read(ctx, query.Into(&has))
	return has, err
}

// End saves the answer to a request, unless that has one. It returns the one that counts.
func (a *AdminRequests) End(ctx context.Context, keyHash, answer string) (first string, err error) {
	update := stmt.New(`UPDATE admin_requests SET answer = COALESCE(NULLIF(answer, ''), ?), route_answer = ''
		WHERE key_hash = ? RETURNING answer`, answer, keyHash)
	err = a.general.Transact(ctx, update.Into(&first).Or(ErrNotFound).Run)
	return first, err
}

// Forget deletes a request that nobody can repeat.
func (a *AdminRequests) Forget(ctx context.Context, keyHash string) error {
	return a.general.Transact(ctx, stmt.New(`DELETE FROM admin_requests WHERE key_hash = ?`, keyHash).Run)
}
