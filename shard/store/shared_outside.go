package store

import (
	"context"
	"fmt"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/shard/store/postgres"
	"github.com/tickhold/tickhold/world/realmio"
)

// MaxFromOutside is how many deliveries may wait for a character, or for the realm, before it takes no more from
// outside. It is below their own limits, so that no caller can crowd out the results of the game's scripts.
const MaxFromOutside = maxDeliveries / 2

// excludeRounds has a transaction wait for any round, and for any other that calls it. All do so on SQLite.
func (s *shared) excludeRounds(tx *stmt.Tx) {
	if s.dialect.leases {
		tx.Add(stmt.New(`SELECT pg_advisory_xact_lock(?, ?)`, postgres.LockKey, roundLock))
	}
}

// checkRoomFromOutside refuses an operation whose addressee has too many deliveries.
func (r *round) checkRoomFromOutside() error {
	_, err := r.hasRoomToDeliver(r.character) // which counts them
	if err == nil && r.deliveries[r.character] >= MaxFromOutside {
		return realmio.Busy
	}
	return err
}

// deliverFromOutside makes a delivery of an operation, and returns its id.
func deliverFromOutside[M realmio.Message](r *round, m M) (any, error) {
	if err := r.checkRoomFromOutside(); err != nil {
		return nil, err
	}
	id, err := r.deliver(r.character, m)
	if err == nil && id == 0 {
		return nil, realmio.NoSuchCharacter
	}
	return id, err
}

// keepRouteAnswer starts the key's age anew, as the call may have waited long and its caller has yet to ask again.
func keepRouteAnswer(r *round, answer realmio.RouteAnswer) (any, error) {
	request := answer.Request
	answer.Request = ""
	r.tx.Add(stmt.New(`UPDATE admin_requests SET route_answer = ?, time = ? WHERE key_hash = ? AND answer = ''`,
		jsonColumn{answer}, r.now, request))
	return nil, nil
}

// Waits reports whether a delivery has yet to take effect. One that has is saved with its effects.
func (s *SharedState) Waits(ctx context.Context, delivery int64) (waits bool, err error) {
	err = s.general.Read(ctx, stmt.New(`SELECT EXISTS (SELECT 1 FROM deliveries WHERE id = ?)`, delivery).Into(&waits))
	return waits, err
}

// checkOutside finds the tokens and the requests that no server would have written.
func (a *audit) checkOutside(d *dialect, read func(stmt.Statement) error) error {
	var tables int
	if err := read(stmt.New(d.hasOutside).Into(&tables)); err != nil || tables == 0 {
		return err
	}
	var badHashes, badRequests int
	err := read(stmt.New(`SELECT (SELECT COUNT(*) FROM admin_tokens WHERE LENGTH(hash) <> 64),
		(SELECT COUNT(*) FROM admin_requests WHERE LENGTH(key_hash) <> 64 OR route_answer <> '' AND operation = 0)`).
		Into(&badHashes, &badRequests))
	if err != nil {
		return err
	}
	if badHashes > 0 {
		a.faults = append(a.faults, fmt.Sprintf("admin_tokens: %d have no valid hash", badHashes))
	}
	if badRequests > 0 {
		a.faults = append(a.faults, fmt.Sprintf("admin_requests: %d are damaged", badRequests))
	}
	return read(stmt.New(`SELECT 'admin_tokens', name, scopes FROM admin_tokens
		UNION ALL SELECT 'admin_requests', CAST(id AS TEXT), route_answer FROM admin_requests WHERE route_answer <> ''
		UNION ALL SELECT 'http_requests', CAST(id AS TEXT), data FROM http_requests ORDER BY 1, 2`).Each(a.checkJSON))
}

func rewindOutside(tx *stmt.Tx, j jump) {
	tx.Add(stmt.New(`UPDATE http_requests SET due = 0 WHERE due >= ?`, j.threshold()))
	tx.Add(stmt.New(`UPDATE admin_tokens SET made = ? WHERE made >= ?`, j.now, j.threshold()))
}
