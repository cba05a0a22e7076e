package store

import (
	"context"
	"slices"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/realmio"
)

const (
	// readySchedules leaves out those whose last delivery still waits, so that a handler that fails piles nothing up.
	readySchedules = ` FROM schedules WHERE NOT EXISTS (SELECT 1 FROM deliveries WHERE deliveries.id = delivery)`
	nextSchedule   = `SELECT MIN(due)` + readySchedules
)

// storedSchedule is a row of the table schedules. It has its rule, so that any node can fire it.
type storedSchedule struct {
	content.Schedule
	due world.Time
}

func selectSchedules(into *[]storedSchedule, from string, args ...any) stmt.Statement {
	fields := func(s *storedSchedule) []any { return []any{jsonColumn{&s.Schedule}, &s.due} }
	return stmt.New(`SELECT rule, due`+from, args...).Each(stmt.Collect(into, fields))
}

func (s *SharedState) schedulesDiffer(ctx context.Context, declared []content.Schedule) (bool, error) {
	var stored []storedSchedule
	err := s.rounds.Read(ctx, selectSchedules(&stored, ` FROM schedules`))
	undeclared := func(s storedSchedule) bool { return !slices.Contains(declared, s.Schedule) }
	return len(stored) != len(declared) || slices.ContainsFunc(stored, undeclared), err
}

// declareSchedules replaces the realm's schedules. One whose rule has changed still fires for a time that has passed.
func declareSchedules(r *round, declared []content.Schedule) error {
	var stored []storedSchedule
	if err := r.tx.Run(selectSchedules(&stored, ` FROM schedules`)); err != nil {
		return err
	}
	for _, old := range stored {
		if !slices.ContainsFunc(declared, func(s content.Schedule) bool { return s.Name == old.Name }) {
			r.tx.Add(stmt.New(`DELETE FROM schedules WHERE name = ?`, old.Name))
		}
	}
	for _, s := range declared {
		calendar, _, err := s.Calendar()
		if err != nil {
			return err
		}
		r.tx.Add(stmt.New(`INSERT INTO schedules (name, rule, due) VALUES (?, ?, ?) ON CONFLICT (name) DO UPDATE
			SET rule = excluded.rule, due = CASE WHEN schedules.due <= ? THEN schedules.due ELSE excluded.due END
			WHERE schedules.rule <> excluded.rule`, s.Name, jsonColumn{s}, calendar.Next(r.now), r.now))
	}
	return nil
}

func fireSchedules(r *round) error {
	var due []storedSchedule
	if err := r.tx.Run(selectSchedules(&due, readySchedules+` AND due <= ? ORDER BY due, name`, r.now)); err != nil {
		return err
	}
	for _, s := range due {
		calendar, _, err := s.Calendar()
		if err != nil {
			return err
		}
		latest, missed := calendar.CatchUp(s.due, r.now)
		delivery, err := r.deliver(0, realmio.ScheduleDue{Name: s.Name, Due: latest, Missed: missed})
		if err != nil {
			return err
		}
		r.tx.Add(stmt.New(`UPDATE schedules SET due = ?, delivery = ? WHERE name = ?`,
			calendar.Next(r.now), delivery, s.Name))
	}
	return nil
}

// rewindSharedState corrects the times that shared state has from a wrong clock.
func rewindSharedState(tx *stmt.Tx, j jump) {
	// The next start declares them again, from the right time.
	tx.Add(stmt.New(`DELETE FROM schedules WHERE due >= ?`, j.threshold()))
	rewindSeasons(tx, j)
}
