package store

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
)

// Realm time is set once, when a server starts, and from then on ignores the machine's clock.
// A start cannot tell a long stop from a clock that is far ahead. So it takes both as downtime,
// which retention does not count, and a later start undoes a downtime that turns out not to have happened.

const (
	// shortestDowntime is the shortest stop that is recorded.
	shortestDowntime = time.Minute
	// maxDowntimes is how many are kept. The shortest are forgotten first.
	maxDowntimes = 1000
	// ClockTolerance is how far realm time may be ahead of the machine's clock without being set back.
	// The next stop makes up for that much.
	ClockTolerance = time.Hour
)

// ClockStart is what a server found when it set realm time.
type ClockStart struct {
	// Now is realm time.
	Now world.Time
	// Ahead is how far that is ahead of the machine's clock. On PostgreSQL, that is the database's machine.
	Ahead time.Duration
	// Downtime is how long ago the last save was. It is 0 for a new realm.
	Downtime time.Duration
	// Rewind is set if the start undid a jump of the clock.
	Rewind *Rewind
}

// downtime is a row of the table of that name.
type downtime struct{ began, ended world.Time }

// realmClock is realm time as the database's own writes need it. It does not change once made.
type realmClock struct {
	start     world.Time
	started   time.Time
	downtimes []downtime // the latest first
}

func (c *realmClock) now() world.Time { return c.start.Add(time.Since(c.started)) }

// before returns the time since which the realm has been running for age.
func (c *realmClock) before(now world.Time, age time.Duration) world.Time {
	at := now.Add(-age)
	for _, d := range c.downtimes {
		if d.ended > at && d.ended <= now {
			at -= d.ended - d.began
		}
	}
	return at
}

// Clock sets and corrects realm time.
type Clock struct {
	engine  stmt.Engine
	dialect *dialect
	current atomic.Pointer[realmClock]
}

// Start sets the time of a realm in SQLite, given that of the machine. [Leases.Join] does it on PostgreSQL.
func (c *Clock) Start(ctx context.Context, machine time.Time) (start ClockStart, err error) {
	err = c.engine.Transact(ctx, func(tx *stmt.Tx) error {
		start, err = c.start(tx, world.Time(machine.UnixMilli()), true)
		return err
	})
	return start, err
}

// start sets realm time to the machine's, or to that of the last save if that is later.
// It undoes a jump only for a server that is alone in the realm.
func (c *Clock) start(tx *stmt.Tx, machine world.Time, alone bool) (start ClockStart, err error) {
	started := time.Now()
	var last world.Time
	var jumps int
	// If the machine's time lies within a downtime, then the clock that ended that downtime was wrong.
	tx.Add(stmt.New(`SELECT COUNT(*) FROM downtime WHERE began <= ? AND ended > ?`, machine, machine).Into(&jumps))
	if err := tx.Run(stmt.New(`SELECT ` + c.dialect.lastCommit + ` FROM realm`).Into(&last)); err != nil {
		return start, err
	}
	if alone && jumps > 0 && last.Sub(machine) > ClockTolerance {
		rewind, err := c.rewind(tx, last, machine)
		if err != nil {
			return start, err
		}
		start.Rewind, last = &rewind, machine
	}
	start.Now = max(machine, last)
	start.Ahead = start.Now.Sub(machine)
	if last > 0 {
		start.Downtime = start.Now.Sub(last)
	}
	if start.Downtime >= shortestDowntime {
		recordDowntime(tx, downtime{last, start.Now})
	}
	clock := &realmClock{start: start.Now, started: started}
	collect := stmt.Collect(&clock.downtimes, func(d *downtime) []any { return []any{&d.began, &d.ended} })
	err = tx.Run(stmt.New(`SELECT began, ended FROM downtime ORDER BY ended DESC`).Each(collect))
	c.current.Store(clock)
	return start, err
}

func recordDowntime(tx *stmt.Tx, d downtime) {
	tx.Add(stmt.New(`INSERT INTO downtime VALUES (?, ?)`, d.began, d.ended))
	tx.Add(stmt.New(`UPDATE realm SET time = ?`, d.ended))
	tx.Add(stmt.New(`DELETE FROM downtime
		WHERE ended NOT IN (SELECT ended FROM downtime ORDER BY ended - began DESC LIMIT ?)`,
		maxDowntimes))
}

// realmTime returns the clock that the server set at its start, or the machine's if it has set none.
func (c *Clock) realmTime() *realmClock {
	if clock := c.current.Load(); clock != nil {
		return clock
	}
	now := time.Now()
	return &realmClock{start: world.Time(now.UnixMilli()), started: now}
}
