package store

import (
	"database/sql"
	"slices"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/realmio"
)

// The parts of a page. Each row of its query begins with one.
const (
	seasonPart = iota
	standingPart
	abovePart
	ownAndBelowPart
)

const (
	pageBoard = `(SELECT id FROM present)`
	ownPlace  = `(SELECT place FROM own)`
	// pageScores begins a query of the board's scores in order.
	pageScores = `SELECT place, character_id, score FROM leaderboard_scores WHERE board = ` + pageBoard
)

// These find where to start counting for a rank, which is their argument: a range, and the scores to skip in it.
const (
	nearTheTop = `SELECT '' AS start, CAST(? AS BIGINT) - 1 AS skipped`
	furtherOn  = `SELECT start, CAST(wanted - 1 - ahead AS BIGINT) AS skipped
		FROM (SELECT start, SUM(size) OVER (ORDER BY start) - size AS ahead FROM leaderboard_ranges
			WHERE board = ` + pageBoard + `) AS sums, (SELECT CAST(? AS BIGINT) AS wanted) AS argument
		WHERE ahead < wanted ORDER BY start DESC LIMIT 1`
)

// pageQuery is one statement, so that no round can come between its parts. The row of the season has its number and
// its size in the columns of the character and the score.
func pageQuery(q realmio.ReadBoard) stmt.Statement {
	origin := nearTheTop
	if q.From > maxRange {
		origin = furtherOn
	}
	who, arg := characterAt(q.Of)
	return stmt.New(`WITH present AS MATERIALIZED (SELECT id, season, size, due FROM leaderboards WHERE name = ?),
		origin AS MATERIALIZED (`+origin+`),
		own AS MATERIALIZED (SELECT place FROM leaderboard_scores
			WHERE character_id = (SELECT id FROM characters WHERE `+who+`) AND board = `+pageBoard+`),
		own_range AS MATERIALIZED (SELECT `+rangeStart(pageBoard, ownPlace)+` AS start)
		SELECT 1, place, character_id, score, `+scorerName+`, CAST(0 AS BIGINT), CAST(0 AS BIGINT) FROM (`+pageScores+`
			AND place >= (SELECT start FROM origin) ORDER BY place
			LIMIT ? OFFSET COALESCE((SELECT skipped FROM origin), 0)) AS standings
		UNION ALL SELECT 2, place, character_id, score, `+scorerName+`, 0, 0
			FROM (`+pageScores+` AND place < `+ownPlace+` ORDER BY place DESC LIMIT ?) AS above
		UNION ALL SELECT 3, place, character_id, score, `+scorerName+`, 0, 0
			FROM (`+pageScores+` AND place >= `+ownPlace+` ORDER BY place LIMIT ?) AS below
		UNION ALL SELECT 0, '', season, size, '', due, `+rankOf(pageBoard, `(SELECT start FROM own_range)`, ownPlace)+`
			FROM present
		ORDER BY 1, 2`, q.Board.Key(), q.From, arg, q.Count, q.Around, q.Around+1)
}

// readBoard answers with an empty first season for a board that no round has heard of.
func readBoard(r reader, q realmio.ReadBoard) (any, error) {
	var (
		page    = realmio.BoardPage{Season: 1}
		parts   [ownAndBelowPart + 1][]realmio.Standing
		ownRank int64
	)
	err := r.read(pageQuery(q).Each(func(row stmt.Row) error {
		var (
			part, rank int64
			place      string
			s          realmio.Standing
			name       sql.NullString
			due        world.Time
		)
		if err := row.Scan(&part, &place, &s.Character, &s.Score, &name, &due, &rank); err != nil {
			return err
		}
		s.Name = name.String
		parts[part] = append(parts[part], s)
		if part == seasonPart {
			page.Season, page.Size, ownRank = int64(s.Character), s.Score, rank
			if due != world.Never {
				page.Ends = due
			}
		}
		return nil
	}))
	if below := parts[ownAndBelowPart]; len(below) > 0 {
		page.Own, below[0].Rank = &below[0], ownRank
		page.Around = ranked(slices.Concat(parts[abovePart], below), ownRank-int64(len(parts[abovePart])))
	}
	page.Standings = ranked(parts[standingPart], q.From)
	return page, err
}

// ranked numbers some standings, and leaves out a character whose deletion no round has seen yet.
func ranked(all []realmio.Standing, from int64) []realmio.Standing {
	for i := range all {
		all[i].Rank = from + int64(i)
	}
	return slices.DeleteFunc(all, func(s realmio.Standing) bool { return s.Name == "" })
}
