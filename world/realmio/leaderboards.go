package realmio

import (
	"fmt"

	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/saved"
)

const (
	// TopSpace is the space, among the shared [Values], that has the first standings of each [Board] under its key.
	TopSpace = "leaderboard"
	// TopSize is how many standings that is.
	TopSize = 10
	// MaxStandings is the most that one page has, and that the end of a season reports.
	MaxStandings = 100
	// MaxAround is the most neighbours that a page has on each side of a character.
	MaxAround = 25
	// MaxScores is how many characters one board may rank.
	MaxScores = 2_000_000
	// MaxScore is the greatest size of a score.
	MaxScore = MaxSum
)

// LeaderboardFull refuses a character's first score on a board that has [MaxScores].
const LeaderboardFull Refusal = "leaderboard_full"

// Board names a leaderboard. Scores that were kept for one direction mean nothing for the other, so each direction is
// a board of its own.
type Board struct {
	Name          string
	LowerIsBetter bool `json:",omitempty"`
}

// BoardOf returns the name of a world's leaderboard.
func BoardOf(b *content.Leaderboard) Board { return Board{b.Kind, b.LowerIsBetter()} }

// Key returns the board's name in the database and among the shared values.
func (b Board) Key() string {
	if b.LowerIsBetter {
		return "lower:" + b.Name
	}
	return "higher:" + b.Name
}

// Standing is one character's place on a board. No two have the same rank, and the first has 1.
type Standing struct {
	Rank      int64             `json:"rank"`
	Character saved.CharacterID `json:"character"`
	Name      string            `json:"name"`
	Score     int64             `json:"score"`
}

// SubmitScore is the operation that gives a character a score. Its outcome has a [ScoreChange].
type SubmitScore struct {
	Board Board
	// Was has the board's earlier names, as the database may not know of a rename yet.
	Was []string `json:",omitempty"`
	// Keep is "best", "sum" or "latest".
	Keep  string
	Of    Address
	Score int64
	Reply Reply `json:",omitzero"`
}

// Kind implements [Message].
func (SubmitScore) Kind() string { return "submit_score" }

// ScoreChange is where a character stands after a [SubmitScore]. It has a rank only if that wants a reply.
type ScoreChange struct {
	Score, Rank int64
	// Changed is whether the score is its first, or differs from the one before.
	Changed bool
}

// RemoveScore is the operation that takes a character off a board.
type RemoveScore struct {
	Board Board
	// Was is as in [SubmitScore].
	Was []string `json:",omitempty"`
	Of  Address
}

// Kind implements [Message].
func (RemoveScore) Kind() string { return "remove_score" }

// ResetBoard is the operation that ends a board's season.
type ResetBoard struct {
	Board Board
	// Was is as in [SubmitScore].
	Was     []string `json:",omitempty"`
	Winners int
}

// Kind implements [Message].
func (ResetBoard) Kind() string { return "reset_board" }

// SeasonEnded is the delivery that gives the realm the final standings of a season.
type SeasonEnded struct {
	Board        string
	Season, Size int64
	Standings    []Standing
}

// Kind implements [Message].
func (SeasonEnded) Kind() string { return "season_ended" }

// SeasonWon is the delivery that each of a season's winners gets.
type SeasonWon struct {
	Board               string
	Season, Rank, Score int64
}

// Kind implements [Message].
func (SeasonWon) Kind() string { return "season_won" }

// ReadBoard is the question for a part of a board. Its outcome has a [BoardPage].
type ReadBoard struct {
	Board Board
	// It asks for Count standings, from the rank From on.
	From, Count int64
	// With Of, it also asks for that character's, and for Around neighbours on each side.
	Of     Address `json:",omitzero"`
	Around int64
	// The answer is the event in Reply. Without one, it is for the client that has sent the command Seq.
	Reply Reply  `json:",omitzero"`
	Seq   uint32 `json:",omitempty"`
}

// Kind implements [Message].
func (ReadBoard) Kind() string { return "read_board" }

// Check returns an error if the question is beyond its limits.
func (q ReadBoard) Check() error {
	switch {
	case q.From < 1 || q.From > MaxScores:
		return fmt.Errorf(`"from" must be from 1 to %d, not %d`, MaxScores, q.From)
	case q.Count < 0 || q.Count > MaxStandings:
		return fmt.Errorf(`"count" must be from 0 to %d, not %d`, MaxStandings, q.Count)
	case q.Around < 0 || q.Around > MaxAround:
		return fmt.Errorf(`"around" must be from 0 to %d, not %d`, MaxAround, q.Around)
	}
	return nil
}

// BoardPage is a part of a board, all as it was at one moment.
type BoardPage struct {
	// Season counts from 1, and Size is how many characters have a score in it.
	Season, Size int64
	// Ends is 0 unless a schedule ends the season.
	Ends      clock.Time
	Standings []Standing
	// Own is nil if the character has no score. Around has it among its neighbours.
	Own    *Standing
	Around []Standing
}
