package store

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
)

// eventTables is the tables whose rows each have a time.
var eventTables = []string{"ledger", "bot_metrics", "staff_log", "admin_requests"}

// Rewind describes how realm time was set back, along with every stored time from the wrong clock.
type Rewind struct {
	From, To world.Time
	// Fields names the characters' fields that hold a number that looks like one of the wrong times.
	// Only the script that set it knows whether it is one, so it is left as it is.
	Fields []string
}

// Reset sets realm time back to the machine's, if it is ahead. No server may be running.
// On PostgreSQL it goes by the database's clock instead.
func (c *Clock) Reset(ctx context.Context, machine time.Time) (done Rewind, err error) {
	err = c.engine.Transact(ctx, func(tx *stmt.Tx) error {
		now := world.Time(machine.UnixMilli())
		if c.dialect.leases {
			running := errors.New("a node has a lease on the realm; stop all nodes first, " +
				"and if one crashed, start it and stop it again")
			tx.Add(stmt.New(`SELECT ` + databaseTime + ` FROM realm FOR UPDATE`).Into(&now))
			tx.Add(stmt.New(`SELECT WHERE NOT EXISTS (SELECT FROM nodes)`).Or(running))
		}
		var last world.Time
		if err := tx.Run(stmt.New(`SELECT ` + c.dialect.lastCommit + ` FROM realm`).Into(&last)); err != nil {
			return err
		}
		done = Rewind{From: now, To: now}
		if last > now {
			done, err = c.rewind(tx, last, now)
		}
		return err
	})
	return done, err
}

// jump is a span of wrong realm time. It began with first, and has come to last.
type jump struct {
	first, last world.Time
	// now is the right time, and before the latest time that was right until the jump.
	before, now world.Time
}

// threshold is the earliest time that counts as wrong. A deadline from before the jump may lie
// a little after now, and the jump may have begun a little before its first trace.
func (j jump) threshold() world.Time { return j.now + (j.first-j.now)/2 }

// correct returns the right value of a time. A deadline keeps its remaining time.
func (j jump) correct(t world.Time) world.Time {
	if t < j.threshold() || t == world.Never {
		return t
	}
	return max(t-(j.last-j.now), j.before)
}

func findJump(tx *stmt.Tx, last, now world.Time) (jump, error) {
	j := jump{first: last, last: last, now: now}
	note := func(r stmt.Row) error {
		var before, first sql.Null[world.Time]
		err := r.Scan(&before, &first)
		j.before = max(j.before, before.V)
		if first.Valid {
			j.first = min(j.first, first.V)
		}
		return err
	}
	tx.Add(stmt.New(`SELECT (SELECT MAX(began) FROM downtime WHERE began <= ?),
		(SELECT MIN(ended) FROM downtime WHERE ended > ?)`,
		now, now).Each(note))
	for _, table := range eventTables {
		tx.Add(stmt.New(`SELECT (SELECT MAX(time) FROM `+table+` WHERE time <= ?),
			(SELECT MIN(time) FROM `+table+` WHERE time > ?)`,
			now, now).Each(note))
	}
	err := tx.Run()
	return j, err
}

// rewind sets realm time back from last to now.
func (c *Clock) rewind(tx *stmt.Tx, last, now world.Time) (Rewind, error) {
	j, err := findJump(tx, last, now)
	if err != nil {
		return Rewind{}, err
	}
	rewindSanctions(tx, j)
	rewindSharedState(tx, j)
	rewindOutside(tx, j)
	rewindHoldings(tx, j)
	for _, table := range eventTables {
		if err := rewindEvents(tx, table, j); err != nil {
			return Rewind{}, err
		}
	}
	tx.Add(stmt.New(`DELETE FROM downtime WHERE began > ?`, now))
	tx.Add(stmt.New(`UPDATE downtime SET ended = ? WHERE ended > ?`, now, now))
	tx.Add(stmt.New(`UPDATE realm SET time = ?`, now))
	fields, err := rewindCharacters(tx, j)
	return Rewind{From: last, To: now, Fields: fields}, err
}

// rewindSanctions moves the bans and mutes that were given by the wrong clock. It reads the staff log's wrong times.
func rewindSanctions(tx *stmt.Tx, j jump) {
	for column, verb := range map[string]string{"banned_until": "ban", "muted_until": "mute"} {
		tx.Add(stmt.New(`UPDATE accounts SET `+column+` = `+column+` - ? WHERE `+column+` >= ? AND `+column+` <> ?
			AND EXISTS (SELECT 1 FROM staff_log WHERE time >= ? AND request LIKE ? AND outcome = 'ok')`,
			int64(j.last-j.now)/1000, int64(j.first)/1000, int64(Permanent), j.threshold(), "%/"+verb))
	}
}

// rewindAtOnce is how many rows one statement of a rewind reads or changes, which keeps it within its timeout.
const rewindAtOnce = 10_000

func rewindEvents(tx *stmt.Tx, table string, j jump) error {
	shift := j.last - j.now
	for {
		var left int
		tx.Add(stmt.New(`UPDATE `+table+`
			SET time = CASE WHEN time - ? < ? THEN ? WHEN time > ? THEN ? ELSE time - ? END
			WHERE id IN (SELECT id FROM `+table+` WHERE time > ? LIMIT ?)`,
			shift, j.before, j.before, j.last, j.now, shift, j.now, rewindAtOnce))
		wrong := stmt.New(`SELECT COUNT(*) FROM (SELECT 1 FROM `+table+` WHERE time > ? LIMIT 1) AS wrong`, j.now)
		err := tx.Run(wrong.Into(&left))
		if err != nil || left == 0 {
			return err
		}
	}
}

// rewindCharacters corrects every character's times, and returns the fields that may hold wrong ones.
func rewindCharacters(tx *stmt.Tx, j jump) ([]string, error) {
	suspects := map[string]bool{}
	err := eachCharacter(func(s stmt.Statement) error { return tx.Run(s) }, func(c *world.Character) {
		if j.correctAll(c.Times()) {
			saveCharacters(tx, rowsOf([]world.Character{*c}), updateCharacter)
		}
		for _, field := range c.Fields {
			if j.looksLikeWrongTime(field.Value) {
				suspects[field.Name] = true
			}
		}
	})
	return slices.Sorted(maps.Keys(suspects)), err
}

// correctAll reports whether it has changed any of the times.
func (j jump) correctAll(times []*world.Time) (changed bool) {
	for _, t := range times {
		right := j.correct(*t)
		*t, changed = right, changed || right != *t
	}
	return changed
}

// looksLikeWrongTime reports whether a field's value is a number that game.now() gave during the jump, or up to
// a year more.
func (j jump) looksLikeWrongTime(value string) bool {
	seconds, err := strconv.ParseFloat(value, 64)
	return err == nil && seconds*1000 >= float64(j.threshold()) && seconds*1000 <= float64(j.last.Add(365*24*time.Hour))
}
