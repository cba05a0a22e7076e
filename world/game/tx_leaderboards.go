package game

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/realmio"
)

// Entrant is a character on a leaderboard: one of this shard by its ID, or any, online or not, by its Name.
type Entrant struct {
	ID   ID
	Name string
}

// LeaderboardQuery says what to read of a leaderboard.
type LeaderboardQuery struct {
	// It asks for Count standings, at most 100, from the rank From on. A From of 0 means 1.
	From, Count int64
	// With Of, it also asks for that character's standing, and for Around neighbours on each side, at most 25.
	Of     Entrant
	Around int64
}

func (r *Registry) leaderboard(kind string) (*content.Leaderboard, error) {
	if board := r.z.World.Leaderboard(kind); board != nil {
		return board, nil
	}
	kindOf := func(b content.Leaderboard) string { return b.Kind }
	return nil, unknown("leaderboard", content.Key(kind), r.z.World.Leaderboards, kindOf)
}

func (r *Registry) entrant(who Entrant) (realmio.Address, error) {
	if who == (Entrant{}) {
		return realmio.Address{}, errors.New("give a character's id or its name")
	}
	return r.address(who.ID, who.Name)
}

// LeaderboardSubmit gives a character a score, which the board keeps or adds as its world says. The score is saved in
// the same commit as all else that the handler does, and applied once. The reply is an [event.LeaderboardResult].
// It refuses as [Tx.RealmSet] does.
func (tx *Tx) LeaderboardSubmit(kind string, who Entrant, score int64, reply Reply) error {
	r := tx.open()
	board, err := r.leaderboard(kind)
	if err != nil {
		return err
	}
	if score < -realmio.MaxScore || score > realmio.MaxScore {
		return fmt.Errorf("the score must be from -%d to %[1]d, not %d", int64(realmio.MaxScore), score)
	}
	of, entrantErr := r.entrant(who)
	encoded, replyErr := r.encodeReply(event.LeaderboardResult{}, reply)
	to, addressErr := r.address(reply.ID, reply.Name)
	if err := cmp.Or(replyErr, entrantErr, addressErr); err != nil {
		return err
	}
	submit := realmio.SubmitScore{
		Board: realmio.BoardOf(board), Was: board.Was, Keep: board.Keep, Of: of, Score: score, Reply: encoded,
	}
	op := realmio.Operation{Payload: realmio.Pack(submit), For: to, WantsResult: reply.Event != ""}
	return errorOf(r.features.Realm.Submit(op))
}

// LeaderboardRemove takes a character's score off a board. It refuses as [Tx.RealmSet] does.
func (tx *Tx) LeaderboardRemove(kind string, who Entrant) error {
	r := tx.open()
	board, boardErr := r.leaderboard(kind)
	of, entrantErr := r.entrant(who)
	if err := cmp.Or(boardErr, entrantErr); err != nil {
		return err
	}
	remove := realmio.RemoveScore{Board: realmio.BoardOf(board), Was: board.Was, Of: of}
	return errorOf(r.features.Realm.Submit(realmio.Operation{Payload: realmio.Pack(remove)}))
}

// LeaderboardReset ends a board's season, which raises [event.LeaderboardEnded] and [event.LeaderboardWon], and begins
// an empty one. It refuses as [Tx.RealmSet] does.
func (tx *Tx) LeaderboardReset(kind string) error {
	r := tx.open()
	board, err := r.leaderboard(kind)
	if err != nil {
		return err
	}
	reset := realmio.ResetBoard{Board: realmio.BoardOf(board), Was: board.Was, Winners: board.Winners}
	return errorOf(r.features.Realm.Submit(realmio.Operation{Payload: realmio.Pack(reset)}))
}

// LeaderboardTop returns a board's first ten standings. It reads the shard's copy, as [Tx.RealmGet] does.
func (tx *Tx) LeaderboardTop(kind string) (top []event.Standing, err error) {
	r := tx.open()
	board, err := r.leaderboard(kind)
	if err != nil {
		return nil, err
	}
	if value := r.features.Realm.Value(realmio.TopSpace, realmio.BoardOf(board).Key()); value != "" {
		tx.work += len(value) / 2
		err = json.Unmarshal([]byte(value), &top)
	}
	return top, err
}

// LeaderboardRead asks the database for a part of a board. The reply is an [event.LeaderboardPage], for a character of
// this shard or else for this shard. A crash may lose it.
func (tx *Tx) LeaderboardRead(kind string, query LeaderboardQuery, reply Reply) error {
	r := tx.open()
	board, err := r.leaderboard(kind)
	if err != nil {
		return err
	}
	q := realmio.ReadBoard{
		Board: realmio.BoardOf(board), From: cmp.Or(query.From, 1), Count: query.Count, Around: query.Around,
	}
	var entrantErr error
	q.Of, entrantErr = r.address(query.Of.ID, query.Of.Name)
	asker, encoded, replyErr := r.questionReply(event.LeaderboardPage{}, reply)
	if err := cmp.Or(q.Check(), replyErr, entrantErr); err != nil {
		return err
	}
	q.Reply = encoded
	return errorOf(r.features.Realm.Ask(asker, q))
}
