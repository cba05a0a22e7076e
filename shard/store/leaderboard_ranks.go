package store

import (
	"fmt"
	"strconv"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world/realmio"
)

// To count all who are ahead would take time in proportion to the rank. So a board's scores are cut, in their order,
// into ranges that each know their size. A rank is the sum of the ranges before its own, and a count within that one.
// A range is split or merged to stay within these sizes, so the work does not depend on what the scores are.
// Only a board's first range may be smaller.
const minRange, maxRange = 512, 2048

// scorerName is SQL for the name that goes with a score. A join would let a planner sort the whole board.
const scorerName = `(SELECT name FROM characters WHERE id = character_id)`

// scorePlace returns text that sorts as the ranks do. It is one column and not two, because PostgreSQL does not end an
// index scan at the second column of a comparison of rows, and so would read through all who are tied.
func scorePlace(lowerIsBetter bool, score, serial int64) string {
	if !lowerIsBetter {
		score = -score
	}
	return fmt.Sprintf("%014x%012x", score+realmio.MaxScore, serial)
}

// rangeStart is SQL for the start of the range that has a place. Its arguments are SQL too.
func rangeStart(board, place string) string {
	return `(SELECT start FROM leaderboard_ranges WHERE board = ` + board + ` AND start <= ` + place +
		` ORDER BY start DESC LIMIT 1)`
}

// rankOf is SQL for the rank of a place, which lies in the range that has some start.
func rankOf(board, start, place string) string {
	return `CAST((SELECT COALESCE(SUM(size), 0) FROM leaderboard_ranges WHERE board = ` + board + ` AND start < ` +
		start + `) + (SELECT COUNT(*) FROM leaderboard_scores WHERE board = ` + board + ` AND place >= ` + start +
		` AND place <= ` + place + `) AS BIGINT)`
}

// ranking changes the scores of one board, and keeps its ranges true.
type ranking struct {
	tx    *stmt.Tx
	board int64
}

func (k ranking) insert(place string, s realmio.Standing) error {
	k.tx.Add(stmt.New(`INSERT INTO leaderboard_scores VALUES (?, ?, ?, ?)`, k.board, place, s.Character, s.Score))
	return k.resize(place, 1)
}

func (k ranking) remove(place string) error {
	k.tx.Add(stmt.New(`DELETE FROM leaderboard_scores WHERE board = ? AND place = ?`, k.board, place))
	return k.resize(place, -1)
}

// resize adds to the size of the range that has a place.
func (k ranking) resize(place string, by int64) error {
	var (
		start string
		size  int64
	)
	update := stmt.New(`UPDATE leaderboard_ranges SET size = size + ? WHERE board = ? AND start = `+
		rangeStart("?", "?")+` RETURNING start, size`, by, k.board, k.board, place)
	if err := k.tx.Run(update.Into(&start, &size)); err != nil {
		return err
	}
	switch {
	case size > maxRange:
		k.tx.Add(stmt.New(`INSERT INTO leaderboard_ranges SELECT board, place, ? FROM leaderboard_scores
			WHERE board = ? AND place >= ? ORDER BY place LIMIT 1 OFFSET ?`, size-size/2, k.board, start, size/2))
		k.tx.Add(stmt.New(`UPDATE leaderboard_ranges SET size = ? WHERE board = ? AND start = ?`,
			size/2, k.board, start))
	case size < minRange && start != "":
		k.tx.Add(stmt.New(`DELETE FROM leaderboard_ranges WHERE board = ? AND start = ?`, k.board, start))
		return k.resize(start, size)
	}
	return nil
}

func (k ranking) rank(place string) (rank int64, err error) {
	var start string
	if err := k.tx.Run(stmt.New(`SELECT `+rangeStart("?", "?"), k.board, place).Into(&start)); err != nil {
		return 0, err
	}
	err = k.tx.Run(stmt.New(`SELECT `+rankOf("?", "?", "?"), k.board, start, k.board, start, place).Into(&rank))
	return rank, err
}

// top returns the first standings. It passes over a character whose deletion no round has seen yet.
func (k ranking) top(count int) (all []realmio.Standing, err error) {
	fields := func(s *realmio.Standing) []any { return []any{&s.Character, &s.Name, &s.Score} }
	query := stmt.New(`SELECT character_id, `+scorerName+`, score FROM leaderboard_scores
		WHERE board = ? AND `+scorerName+` IS NOT NULL ORDER BY place LIMIT `+strconv.Itoa(count), k.board)
	err = k.tx.Run(query.Each(stmt.Collect(&all, fields)))
	for i := range all {
		all[i].Rank = int64(i + 1)
	}
	return all, err
}
