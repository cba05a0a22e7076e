package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/realmio"
)

const (
	// sweptAtOnce is how many scores of ended seasons one round deletes. It is more than a round can add.
	sweptAtOnce = 4 * operationsAtOnce
	// keptUndeclared is how many boards keep their scores although the world no longer has them.
	keptUndeclared = 100
	// readySeasons leaves out those whose last standings still wait, so that a handler that fails piles nothing up.
	readySeasons = `NOT EXISTS (SELECT 1 FROM deliveries WHERE deliveries.id = delivery)`
	nextSeason   = `SELECT MIN(due) FROM leaderboards WHERE ` + readySeasons
)

// boardRule is what a round must know of a world's leaderboard. It is the zero value if the world no longer has that.
type boardRule struct {
	Board   realmio.Board    `json:",omitzero"`
	Was     []string         `json:",omitempty"`
	Winners int              `json:",omitempty"`
	Reset   content.Schedule `json:",omitzero"`
}

func boardRules(request shard.Sync) (rules []boardRule) {
	for _, b := range request.Leaderboards {
		rule := boardRule{Board: realmio.BoardOf(&b), Was: b.Was, Winners: b.Winners}
		i := slices.IndexFunc(request.Schedules, func(s content.Schedule) bool { return s.Name == b.Reset })
		if i >= 0 {
			rule.Reset = request.Schedules[i]
		}
		rules = append(rules, rule)
	}
	return rules
}

func (b boardRule) equal(other boardRule) bool {
	return b.Board == other.Board && slices.Equal(b.Was, other.Was) && b.Winners == other.Winners &&
		b.Reset == other.Reset
}

// had reports whether the board had a key before it was renamed.
func (b boardRule) had(key string) bool {
	return slices.ContainsFunc(b.Was, func(old string) bool {
		return realmio.Board{Name: old, LowerIsBetter: b.Board.LowerIsBetter}.Key() == key
	})
}

func (b boardRule) nextEnd(now world.Time) (world.Time, error) {
	if b.Reset.Name == "" {
		return world.Never, nil
	}
	calendar, _, err := b.Reset.Calendar()
	if err != nil {
		return 0, err
	}
	return calendar.Next(now), nil
}

// season is a row of the table leaderboards. Its name is "" once it has ended.
type season struct {
	id, number, size, serial int64
	name                     string
	rule                     boardRule
	due                      world.Time
}

func selectSeasons(into *[]season, where string, args ...any) stmt.Statement {
	fields := func(s *season) []any {
		return []any{&s.id, &s.number, &s.size, &s.serial, &s.name, jsonColumn{&s.rule}, &s.due}
	}
	return stmt.New(`SELECT id, season, size, serial, COALESCE(name, ''), rule, due FROM leaderboards WHERE `+where+
		` ORDER BY id`, args...).Each(stmt.Collect(into, fields))
}

// openSeason returns a board's present season. An operation may be older or newer than the world that was last
// declared, so it follows a rename, and begins the first season of a board that it does not know.
func openSeason(r *round, board realmio.Board, was []string) (season, error) {
	var found []season
	if err := r.tx.Run(selectSeasons(&found, `name = ?`, board.Key())); err != nil {
		return season{}, err
	} else if len(found) > 0 {
		return found[0], nil
	}
	if err := r.tx.Run(selectSeasons(&found, `name IS NOT NULL`)); err != nil {
		return season{}, err
	}
	renamed := func(s season) bool { return s.rule.had(board.Key()) || boardRule{Board: board, Was: was}.had(s.name) }
	if i := slices.IndexFunc(found, renamed); i >= 0 {
		return found[i], nil
	}
	return beginSeason(r, season{name: board.Key(), number: 1, due: world.Never}, 0)
}

func beginSeason(r *round, s season, delivery int64) (season, error) {
	err := r.tx.Run(stmt.New(`INSERT INTO leaderboards (name, season, rule, due, delivery, size, serial)
		VALUES (?, ?, ?, ?, ?, 0, 0) RETURNING id`, s.name, s.number, jsonColumn{s.rule}, s.due, delivery).Into(&s.id))
	r.tx.Add(stmt.New(`INSERT INTO leaderboard_ranges VALUES (?, '', 0)`, s.id))
	return s, err
}

// retireSeason takes the same time for any number of scores, as later rounds delete those.
func retireSeason(r *round, s season) {
	r.tx.Add(stmt.New(`UPDATE leaderboards SET name = NULL, due = 0, delivery = 0 WHERE id = ?`, s.id))
	r.changedBoards[s.name] = true
}

func resetBoard(r *round, op realmio.ResetBoard) (any, error) {
	s, err := openSeason(r, op.Board, op.Was)
	if err != nil {
		return nil, err
	}
	if room, err := r.hasRoomToDeliver(0); !room {
		return nil, cmp.Or(err, error(realmio.Busy))
	}
	return nil, endSeason(r, s, op.Board.Name, op.Winners)
}

// endSeason delivers the final standings, and begins the next season, which is due when s is.
func endSeason(r *round, s season, board string, winners int) error {
	top, err := ranking{r.tx, s.id}.top(realmio.MaxStandings)
	if err != nil {
		return err
	}
	delivery, err := r.deliver(0, realmio.SeasonEnded{Board: board, Season: s.number, Size: s.size, Standings: top})
	if err != nil {
		return err
	}
	for _, winner := range top[:min(winners, len(top))] {
		room, err := r.hasRoomToDeliver(winner.Character)
		if room {
			won := realmio.SeasonWon{Board: board, Season: s.number, Rank: winner.Rank, Score: winner.Score}
			_, err = r.deliver(winner.Character, won)
		} else if err == nil {
			r.faults = append(r.faults, fmt.Errorf("character %d is not told of its rank %d on the leaderboard %q, "+
				"as too many results wait for it", winner.Character, winner.Rank, board))
		}
		if err != nil {
			return err
		}
	}
	retireSeason(r, s)
	_, err = beginSeason(r, season{name: s.name, number: s.number + 1, rule: s.rule, due: s.due}, delivery)
	return err
}

// tendSeasons ends those that are due, and deletes some of what has ended before. It comes after the operations.
func tendSeasons(r *round) error {
	var due []season
	if err := r.tx.Run(selectSeasons(&due, readySeasons+` AND due <= ?`, r.now)); err != nil {
		return err
	}
	left := int64(sweptAtOnce)
	for _, s := range due {
		if s.name == "" {
			left -= sweepSeason(r, s, left)
			continue
		}
		var err error
		if s.due, err = s.rule.nextEnd(r.now); err != nil {
			return err
		}
		if err := endSeason(r, s, s.rule.Board.Name, s.rule.Winners); err != nil {
			return err
		}
	}
	return shareTops(r)
}

// sweepSeason deletes at most so many scores, and returns how many.
func sweepSeason(r *round, s season, most int64) int64 {
	switch {
	case s.size <= most:
		r.tx.Add(stmt.New(`DELETE FROM leaderboard_scores WHERE board = ?`, s.id))
		r.tx.Add(stmt.New(`DELETE FROM leaderboard_ranges WHERE board = ?`, s.id))
		r.tx.Add(stmt.New(`DELETE FROM leaderboards WHERE id = ?`, s.id))
	case most > 0:
		r.tx.Add(stmt.New(`DELETE FROM leaderboard_scores WHERE board = ? AND place <
			(SELECT place FROM leaderboard_scores WHERE board = ? ORDER BY place LIMIT 1 OFFSET ?)`, s.id, s.id, most))
		r.tx.Add(stmt.New(`UPDATE leaderboards SET size = size - ? WHERE id = ?`, most, s.id))
	}
	return min(s.size, most)
}

func (s *SharedState) leaderboardsDiffer(ctx context.Context, request shard.Sync) (bool, error) {
	var stored []season
	err := s.rounds.Read(ctx, selectSeasons(&stored, `name IS NOT NULL AND rule <> '{}'`))
	rules := boardRules(request)
	undeclared := func(s season) bool { return !slices.ContainsFunc(rules, s.rule.equal) }
	return len(stored) != len(rules) || slices.ContainsFunc(stored, undeclared), err
}

// declareLeaderboards replaces the realm's boards. One that the world no longer has keeps its scores, and is not reset.
func declareLeaderboards(r *round, request shard.Sync) error {
	var others []season
	if err := r.tx.Run(selectSeasons(&others, `name IS NOT NULL`)); err != nil {
		return err
	}
	for _, rule := range boardRules(request) {
		i := slices.IndexFunc(others, func(s season) bool { return s.name == rule.Board.Key() })
		if i < 0 {
			i = slices.IndexFunc(others, func(s season) bool { return rule.had(s.name) })
		}
		var old season
		if i >= 0 {
			old = others[i]
			others = slices.Delete(others, i, i+1)
		}
		if err := declareLeaderboard(r, old, rule); err != nil {
			return err
		}
	}
	for i, s := range others {
		if i < len(others)-keptUndeclared {
			retireSeason(r, s)
		} else {
			r.tx.Add(stmt.New(`UPDATE leaderboards SET rule = '{}', due = ? WHERE id = ?`, world.Never, s.id))
		}
	}
	return nil
}

// declareLeaderboard gives a rule to a season, or with the zero value to a new board. A season whose time has passed
// still ends.
func declareLeaderboard(r *round, old season, rule boardRule) error {
	name := rule.Board.Key()
	due, err := rule.nextEnd(r.now)
	switch {
	case err != nil:
		return err
	case old.id == 0:
		_, err := beginSeason(r, season{name: name, number: 1, rule: rule, due: due}, 0)
		return err
	case old.due <= r.now:
		due = old.due
	}
	r.changedBoards[old.name], r.changedBoards[name] = true, true
	r.tx.Add(stmt.New(`UPDATE leaderboards SET name = ?, rule = ?, due = ? WHERE id = ?`,
		name, jsonColumn{rule}, due, old.id))
	return nil
}

// rewindSeasons has the next start declare again those whose ends were set by a wrong clock.
func rewindSeasons(tx *stmt.Tx, j jump) {
	tx.Add(stmt.New(`UPDATE leaderboards SET rule = '{}', due = ? WHERE due >= ?`, world.Never, j.threshold()))
}
