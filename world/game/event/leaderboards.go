package event

import (
	"encoding/json"

	"github.com/tickhold/tickhold/world/realmio"
)

// Standing is one character's place on a leaderboard.
type Standing = realmio.Standing

// LeaderboardResult says where a character stands after a score. Its subject is the Name that the reply gave.
// It succeeds exactly once, as a [RealmResult] does.
type LeaderboardResult struct {
	// ID is the character that the reply is for, or 0 for the realm.
	ID          ID              `lua:"id"`
	Name        string          `lua:"name"`
	Data        json.RawMessage `lua:"data"`
	Leaderboard string          `lua:"leaderboard"`
	// Refusal says why it is not OK.
	OK      bool   `lua:"ok"`
	Refusal string `lua:"refusal"`
	// Score is what the board has kept. Changed is whether that is the character's first, or differs from its last.
	Score   int64 `lua:"score"`
	Rank    int64 `lua:"rank"`
	Changed bool  `lua:"changed"`
}

// Topic implements [Event].
func (e LeaderboardResult) Topic() Topic {
	return Topic{"leaderboard_result", e.Name, HasSubject | Refusable}
}

// LeaderboardPage answers the reading of a leaderboard. Its subject is the Name that the reply gave.
type LeaderboardPage struct {
	// ID is the character that the answer is for, or 0.
	ID          ID              `lua:"id"`
	Name        string          `lua:"name"`
	Data        json.RawMessage `lua:"data"`
	Leaderboard string          `lua:"leaderboard"`
	// With a Refusal, the rest is empty.
	Refusal string `lua:"refusal"`
	Season  int64  `lua:"season"`
	// Size is how many characters have a score.
	Size int64 `lua:"size"`
	// Ends is when a schedule ends the season, in seconds since 1970, or 0.
	Ends      float64    `lua:"ends"`
	Standings []Standing `lua:"standings"`
	// Own is that of the character that was asked about, or nil. Around has it among its neighbours.
	Own    *Standing  `lua:"own"`
	Around []Standing `lua:"around"`
}

// Topic implements [Event].
func (e LeaderboardPage) Topic() Topic { return Topic{"leaderboard_page", e.Name, HasSubject} }

// LeaderboardEnded comes in one shard of the realm when a season of a leaderboard, which is its subject, has ended.
// It succeeds exactly once, as a [RealmResult] does.
type LeaderboardEnded struct {
	Leaderboard string `lua:"leaderboard"`
	Season      int64  `lua:"season"`
	// Size is how many characters had a score, and Standings the first 100 of those.
	Size      int64      `lua:"size"`
	Standings []Standing `lua:"standings"`
}

// Topic implements [Event].
func (e LeaderboardEnded) Topic() Topic {
	return Topic{"leaderboard_ended", e.Leaderboard, HasSubject | Refusable}
}

// LeaderboardWon comes to each winner of a season, wherever it is or at its next login. Its subject is the leaderboard.
// It succeeds exactly once, as a [RealmResult] does.
type LeaderboardWon struct {
	ID          ID     `lua:"id"`
	Leaderboard string `lua:"leaderboard"`
	Season      int64  `lua:"season"`
	Rank        int64  `lua:"rank"`
	Score       int64  `lua:"score"`
}

// Topic implements [Event].
func (e LeaderboardWon) Topic() Topic {
	return Topic{"leaderboard_won", e.Leaderboard, HasSubject | Refusable}
}
