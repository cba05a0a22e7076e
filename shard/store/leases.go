package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/shard/store/postgres"
	"github.com/tickhold/tickhold/world"
)

// Each transaction of a node takes a shared advisory lock on the node's id, and an eviction takes that lock
// exclusively. No two nodes' commits write the same row, so a frozen node blocks no other node's commit.
// All other rows are locked in this order: the node, an account or a character, the realm's row,
// and then the totals by item.

// Leases is what the nodes of a realm in PostgreSQL share: their leases, the plan of maps, and who owns each character.
type Leases struct {
	*shared
	// Renewals have an engine of their own, so that they never wait for a claim.
	renewals, claims stmt.Engine

	characters *Characters
	takeovers  stmt.Coalescer[takeover]
}

// lastCommit is the realm time of the latest commit of any node.
const lastCommit = `GREATEST((SELECT time FROM realm), (SELECT MAX(time) FROM commits))`

// databaseTime is the time on the database's machine.
const databaseTime = `(extract(epoch FROM clock_timestamp()) * 1000)::bigint`

// fence makes a transaction fail with [ErrEvicted] if its node has no lease, and makes an eviction wait for it.
func fence(tx *stmt.Tx, node shard.NodeID) {
	tx.Add(stmt.New(`SELECT pg_advisory_xact_lock_shared(?, ?)`, postgres.LockKey, node))
	tx.Add(stmt.New(`SELECT FROM nodes WHERE id = ?`, node).Or(ErrEvicted))
}

func readMembers(members *[]Member) stmt.Statement {
	return stmt.New(`SELECT id, name, address, websocket, version, maps, alone, draining, lease_ms, renewals
		FROM nodes ORDER BY id`).Each(func(r stmt.Row) error {
		var m Member
		var lease int64
		err := r.Scan(&m.ID, &m.Name, &m.Address, &m.WebSocket, &m.Version, &m.Maps,
			&m.Alone, &m.Draining, &lease, &m.Renewals)
		m.Lease = time.Duration(lease) * time.Millisecond
		*members = append(*members, m)
		return err
	})
}

// Join gives m a lease and a new id, unless it conflicts with a member.
func (l *Leases) Join(ctx context.Context, m Member) (joined JoinResult, err error) {
	err = l.claims.Transact(ctx, func(tx *stmt.Tx) error {
		var members []Member
		tx.Add(stmt.New(`SELECT FROM realm FOR UPDATE`))
		// If the database's clock has jumped under the nodes that are running, a new one takes their time.
		var now, offset world.Time
		tx.Add(stmt.New(`SELECT `+databaseTime+`, COALESCE(MAX(clock_offset), 0) FROM nodes`).Into(&now, &offset))
		if err := tx.Run(readMembers(&members)); err != nil {
			return err
		}
		for _, other := range members {
			if m.Conflict(other) != nil {
				joined.Conflicts = append(joined.Conflicts, other)
			}
		}
		if len(joined.Conflicts) > 0 {
			return nil
		}
		joined.ClockStart, err = l.clock.start(tx, now+offset, len(members) == 0)
		if err != nil {
			return err
		}
		joined.Ahead = joined.Now.Sub(now)
		tx.Add(stmt.New(`UPDATE realm SET starts = starts + 1 RETURNING starts`).Into(&joined.ID))
		tx.Add(stmt.New(`INSERT INTO nodes
			(id, name, address, websocket, version, maps, alone, draining, lease_ms, clock_offset)
			SELECT starts, ?, ?, ?, ?, ?, ?, ?, ?, ? FROM realm`,
			m.Name, m.Address, m.WebSocket, m.Version, m.Maps, m.Alone, m.Draining,
			m.Lease.Milliseconds(), joined.Now-now))
		tx.Add(stmt.New(`INSERT INTO commits (node) SELECT starts FROM realm`))
		return l.settleEvicted(tx)
	})
	if err != nil {
		return JoinResult{}, err
	}
	return joined, nil
}

// settleEvicted merges the totals of nodes with no lease into the realm's, and writes off their
// grounds. The realm's row must be locked.
func (l *Leases) settleEvicted(tx *stmt.Tx) error {
	const gone = ` NOT IN (SELECT id FROM nodes)`
	var at world.Time
	if err := tx.Run(stmt.New(`SELECT ` + lastCommit).Into(&at)); err != nil {
		return err
	}
	// Lock every total first, in order of item. Two statements that each locked their own could deadlock.
	tx.Add(stmt.New(`INSERT INTO ledger_totals (item)
		SELECT item FROM ledger_totals WHERE node <> 0 AND node` + gone + `
		UNION SELECT item FROM ground WHERE shard >> 32` + gone + `
		ORDER BY item ON CONFLICT (node, item) ` + sumTotals))
	tx.Add(stmt.New(`WITH closed AS (DELETE FROM ledger_totals WHERE node <> 0 AND node` + gone + ` RETURNING *)
		INSERT INTO ledger_totals SELECT item, SUM(made), SUM(destroyed), SUM(lost) FROM closed GROUP BY item
		ON CONFLICT (node, item) ` + sumTotals))
	return l.ledger.writeOffGrounds(tx, at, `shard >> 32`+gone)
}

// Renew counts a renewal, and writes m's Draining and Maps. It may fail with [ErrEvicted].
func (l *Leases) Renew(ctx context.Context, m Member) (renewal Renewal, err error) {
	err = l.renewals.Transact(ctx, func(tx *stmt.Tx) error {
		fence(tx, m.ID)
		tx.Add(stmt.New(`UPDATE nodes SET renewals = renewals + 1, draining = ?, maps = ?,
			clock_offset = ? - `+databaseTime+` WHERE id = ?`, m.Draining, m.Maps, l.clock.realmTime().now(), m.ID))
		tx.Add(readMembers(&renewal.Members))
		plan := stmt.New(`SELECT plan, ` + databaseTime + ` FROM cluster`)
		tx.Add(plan.Into(jsonColumn{&renewal.Plan}, &renewal.DatabaseTime))
		return tx.Run(readArrivals(m.ID, &renewal.Arrivals))
	})
	if err != nil {
		return Renewal{}, err
	}
	return renewal, nil
}

// errRenewed rolls back an eviction that has nothing to do.
var errRenewed = errors.New("the lease has been renewed, or is gone")

// Evict ends m's lease, unless it has made more renewals than m says. It waits for or aborts
// the node's running commit, frees its characters, and writes off its grounds.
func (l *Leases) Evict(ctx context.Context, m Member) error {
	err := l.claims.Transact(ctx, func(tx *stmt.Tx) error {
		const lapsed = ` FROM nodes WHERE id = ? AND renewals <= ?`
		if err := tx.Run(stmt.New(`SELECT`+lapsed, m.ID, m.Renewals).Or(errRenewed)); err != nil {
			return err
		}
		// A frozen node would never release its lock.
		tx.Add(stmt.New(`SELECT pg_terminate_backend(pid) FROM pg_locks
			WHERE locktype = 'advisory' AND mode = 'ShareLock'
			AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
			AND classid::bigint = ? AND objid::bigint = ? AND objsubid = 2`, postgres.LockKey, m.ID))
		tx.Add(stmt.New(`SELECT pg_advisory_xact_lock(?, ?)`, postgres.LockKey, m.ID))
		tx.Add(stmt.New(`UPDATE realm SET time = GREATEST(time, (SELECT time FROM commits WHERE node = ?))`, m.ID))
		// Its characters stay as they are: an owner with no lease counts as no owner.
		tx.Add(stmt.New(`DELETE`+lapsed, m.ID, m.Renewals).Or(errRenewed))
		return l.settleEvicted(tx)
	})
	if errors.Is(err, errRenewed) {
		return nil
	}
	return err
}

// SetPlan does nothing unless the node holds a lease.
func (l *Leases) SetPlan(ctx context.Context, by shard.NodeID, plan shard.Plan) error {
	err := l.claims.Transact(ctx, func(tx *stmt.Tx) error {
		fence(tx, by)
		const update = `UPDATE cluster SET plan = ? WHERE EXISTS (SELECT FROM nodes WHERE id = ?)`
		return tx.Run(stmt.New(update, jsonColumn{plan}, by))
	})
	if errors.Is(err, ErrEvicted) {
		return nil
	}
	return err
}

var (
	// ErrEvicted means that a node's lease is gone, and with it all that it owned.
	ErrEvicted = errors.New("the other nodes have ended this one's lease")
	// ErrOwnedElsewhere means that another node owns a character.
	ErrOwnedElsewhere = errors.New("another node has the character")
)

// Member is a node that holds a lease.
type Member struct {
	ID   shard.NodeID
	Name string
	// Address and WebSocket are where clients reach it.
	Address, WebSocket string
	// Version is that of the protocol between nodes. Maps is a digest of the node's maps.
	Version int
	Maps    string
	// Alone marks a node with no NATS, which shares its realm with no other.
	Alone    bool
	Draining bool
	// Lease is how long the lease lasts after a renewal. Renewals counts the renewals.
	Lease    time.Duration
	Renewals int64
}

// Conflict returns why m cannot join a realm that has another member, or nil.
func (m Member) Conflict(other Member) error {
	switch {
	case m.Alone || other.Alone:
		return fmt.Errorf("the node %q is running on this database; to share a realm, set nats.url on both", other.Name)
	case m.Name == other.Name:
		return fmt.Errorf("a node called %q is running already; give this one another cluster.name", other.Name)
	case m.Version != other.Version:
		return fmt.Errorf("the node %q has cluster protocol %d, and this one has %d; stop all nodes to upgrade",
			other.Name, other.Version, m.Version)
	case m.Maps != other.Maps:
		return fmt.Errorf("the node %q runs other maps than this one; give all nodes the same world", other.Name)
	}
	return nil
}

// JoinResult is the answer to a node that asks to join.
type JoinResult struct {
	// ID is 0 if it was refused, because of those in Conflicts.
	ID        shard.NodeID
	Conflicts []Member
	ClockStart
}

// Renewal is what a node reads as it renews its lease.
type Renewal struct {
	// Members has the oldest first.
	Members []Member
	Plan    shard.Plan
	// Arrivals is the characters that have been committed to the node and still have a passage.
	Arrivals []shard.Custody
	// DatabaseTime is the time on the database's machine, near the end of the renewal.
	DatabaseTime world.Time
}
