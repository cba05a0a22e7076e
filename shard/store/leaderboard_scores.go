package store

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/saved"
)

// entrant is a character, and its row of one board. place is "" if it has none.
type entrant struct {
	id    world.CharacterID
	place string
	score int64
}

// findEntrant returns the zero value if there is no such character.
func findEntrant(r *round, board int64, who realmio.Address) (e entrant, err error) {
	condition, arg := characterAt(who)
	err = r.tx.Run(stmt.New(`SELECT id, COALESCE(place, ''), COALESCE(score, 0) FROM characters
		LEFT JOIN leaderboard_scores ON character_id = id AND board = ? WHERE `+condition,
		board, arg).Into(&e.id, &e.place, &e.score))
	return e, err
}

// characterAt returns a condition on the table characters, and its argument.
func characterAt(who realmio.Address) (condition string, arg any) {
	if who.Name != "" {
		return `name_key = ?`, saved.NameKey(who.Name)
	}
	return `id = ?`, who.Character
}

func submitScore(r *round, op realmio.SubmitScore) (any, error) {
	b, err := openSeason(r, op.Board, op.Was)
	if err != nil {
		return nil, err
	}
	e, err := findEntrant(r, b.id, op.Of)
	switch {
	case err != nil:
		return nil, err
	case e.id == 0 && op.Of.Name == "" && op.Reply.Event == "":
		return nil, nil // it has been deleted since it scored, which is nobody's mistake
	case e.id == 0:
		return nil, realmio.NoSuchCharacter
	case e.place == "" && b.size >= realmio.MaxScores:
		return nil, realmio.LeaderboardFull
	}
	change := realmio.ScoreChange{Score: keptScore(e, op)}
	if max(change.Score, -change.Score) > realmio.MaxScore {
		return nil, realmio.SumTooLarge
	}
	if change.Changed = e.place == "" || change.Score != e.score; change.Changed {
		if err := removeEntrant(r, b.id, e.place); err != nil {
			return nil, err
		}
		e.place = scorePlace(op.Board.LowerIsBetter, change.Score, b.serial)
		r.tx.Add(stmt.New(`UPDATE leaderboards SET size = size + 1, serial = serial + 1 WHERE id = ?`, b.id))
		r.changedBoards[b.name] = true
		err = ranking{r.tx, b.id}.insert(e.place, realmio.Standing{Character: e.id, Score: change.Score})
	}
	if err == nil && op.Reply.Event != "" {
		change.Rank, err = ranking{r.tx, b.id}.rank(e.place)
	}
	return change, err
}

func keptScore(e entrant, op realmio.SubmitScore) int64 {
	switch {
	case e.place == "" || op.Keep == "latest":
		return op.Score
	case op.Keep == "sum":
		return e.score + op.Score
	case op.Board.LowerIsBetter:
		return min(e.score, op.Score)
	}
	return max(e.score, op.Score)
}

func removeEntrant(r *round, board int64, place string) error {
	if place == "" {
		return nil
	}
	r.tx.Add(stmt.New(`UPDATE leaderboards SET size = size - 1 WHERE id = ?`, board))
	return ranking{r.tx, board}.remove(place)
}

func removeScore(r *round, op realmio.RemoveScore) (any, error) {
	b, err := openSeason(r, op.Board, op.Was)
	if err != nil {
		return nil, err
	}
	e, err := findEntrant(r, b.id, op.Of)
	if err != nil {
		return nil, err
	}
	if e.id == 0 && op.Of.Name != "" {
		return nil, realmio.NoSuchCharacter
	}
	r.changedBoards[b.name] = true
	return nil, removeEntrant(r, b.id, e.place)
}

// forgetScores takes a deleted character off all boards. Its scores of ended seasons are about to be deleted anyway.
func forgetScores(r *round, id world.CharacterID) error {
	type row struct {
		board       int64
		name, place string
	}
	var rows []row
	fields := func(s *row) []any { return []any{&s.board, &s.name, &s.place} }
	query := stmt.New(`SELECT board, name, place FROM leaderboard_scores JOIN leaderboards ON id = board
		WHERE character_id = ? AND name IS NOT NULL ORDER BY board`, id)
	if err := r.tx.Run(query.Each(stmt.Collect(&rows, fields))); err != nil {
		return err
	}
	for _, s := range rows {
		r.changedBoards[s.name] = true
		if err := removeEntrant(r, s.board, s.place); err != nil {
			return err
		}
	}
	return nil
}

// shareTops gives the zones the first standings of each board that the round has changed.
func shareTops(r *round) error {
	for _, name := range slices.Sorted(maps.Keys(r.changedBoards)) {
		var board int64
		r.tx.Add(stmt.New(`SELECT id FROM leaderboards WHERE name = ?`, name).Into(&board))
		previous, err := r.value(realmio.TopSpace, name)
		if err != nil {
			return err
		}
		top, err := ranking{r.tx, board}.top(realmio.TopSize)
		var text []byte
		if err == nil && len(top) > 0 {
			text, err = json.Marshal(top)
		}
		if err != nil {
			return err
		}
		r.setValue(previous, realmio.Entry{Space: realmio.TopSpace, Name: name, Value: string(text)})
	}
	return nil
}
