package store

import (
	"fmt"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world/realmio"
)

// leaderboardChecks has a query for each kind of fault, which counts the rows that have it.
var leaderboardChecks = []struct{ fault, query string }{
	{"leaderboards: %d do not have as many scores as they say", `SELECT COUNT(*) FROM leaderboards
		WHERE size <> (SELECT COUNT(*) FROM leaderboard_scores WHERE board = id)`},
	{"leaderboards: %d have no first range", `SELECT COUNT(*) FROM leaderboards
		WHERE NOT EXISTS (SELECT 1 FROM leaderboard_ranges WHERE board = id AND start = '')`},
	// Every place sorts before 'z'.
	{"leaderboard_ranges: %d do not have as many scores as they say, so ranks are wrong", `SELECT COUNT(*)
		FROM (SELECT board, start, size, LEAD(start, 1, 'z') OVER (PARTITION BY board ORDER BY start) AS bound
			FROM leaderboard_ranges WHERE board IN (SELECT id FROM leaderboards WHERE name IS NOT NULL)) AS ranges
		WHERE size <> (SELECT COUNT(*) FROM leaderboard_scores AS s
			WHERE s.board = ranges.board AND place >= start AND place < bound)`},
	{"leaderboard_scores: %d are on no board", `SELECT COUNT(*) FROM leaderboard_scores
		WHERE NOT EXISTS (SELECT 1 FROM leaderboards WHERE id = board)`},
	{"leaderboard_scores: %d are of characters that do not exist", `SELECT COUNT(*) FROM leaderboard_scores
		WHERE board IN (SELECT id FROM leaderboards WHERE name IS NOT NULL)
		AND NOT EXISTS (SELECT 1 FROM characters WHERE id = character_id)
		AND NOT EXISTS (SELECT 1 FROM operations WHERE kind = '` + realmio.CharacterDeleted{}.Kind() + `')`},
}

func (a *audit) checkLeaderboards(d *dialect, read func(stmt.Statement) error) error {
	var tables int
	if err := read(stmt.New(d.hasLeaderboards).Into(&tables)); err != nil || tables == 0 {
		return err
	}
	for _, check := range leaderboardChecks {
		var count int64
		if err := read(stmt.New(check.query).Into(&count)); err != nil {
			return err
		}
		if count > 0 {
			a.faults = append(a.faults, fmt.Sprintf(check.fault, count))
		}
	}
	rules := stmt.New(`SELECT 'leaderboards', CAST(id AS TEXT), rule FROM leaderboards ORDER BY id`)
	return read(rules.Each(a.checkJSON))
}
