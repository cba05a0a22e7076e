package shard_test

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tickhold/tickhold/world/game"
	"github.com/tickhold/tickhold/world/game/event"
)

func TestGoHasLeaderboardsToo(t *testing.T) {
	r, logged := withFeature(t, func(r *game.Registry) {
		game.On(r, "", func(tx *game.Tx, e *event.Enter) error {
			return tx.LeaderboardSubmit("kills", game.Entrant{ID: e.ID}, 4, game.Reply{Event: "scored", ID: e.ID})
		})
		game.On(r, "scored", func(tx *game.Tx, e *event.LeaderboardResult) error {
			top, err := tx.LeaderboardTop("kills")
			tx.Log(fmt.Sprint("scored ", e.Rank, top))
			query := game.LeaderboardQuery{Of: game.Entrant{Name: "ADA"}}
			return cmp.Or(err, tx.LeaderboardRead("kills", query, game.Reply{Event: "page"}))
		})
		game.On(r, "page", func(tx *game.Tx, e *event.LeaderboardPage) error {
			tx.Log(fmt.Sprint("read ", *e.Own))
			return tx.LeaderboardReset("kills")
		})
		game.On(r, "kills", func(tx *game.Tx, e *event.LeaderboardEnded) error {
			tx.Log(fmt.Sprint("ended ", e.Standings))
			return nil
		})
	})
	r.Wait(time.Second / 2)
	want := []string{"scored 1 [{1 1 Ada 4}]", "read {1 1 Ada 4}", "ended [{1 1 Ada 4}]"}
	if !slices.Equal(logged(), want) {
		t.Errorf("the log has %q", logged())
	}
}
