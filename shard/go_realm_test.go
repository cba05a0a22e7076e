package shard_test

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tickhold/tickhold/shard/internal/rig"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/game"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
)

// withFeature returns a realm in which Ada has logged in, and what its feature has logged.
func withFeature(t *testing.T, feature func(*game.Registry)) (r *rig.Realm, logged func() []string) {
	w := worldtest.Sketch(t, "-- world.toml --\n[schedule.beat]\nevery = '1s'\n[leaderboard.kills]\n-- town --\n..")
	r = rig.Open(t, w, rig.Config{
		Size:       roster.Size{Count: 1, Max: 1, Capacity: 9},
		Extensions: func() world.Extensions { return world.Extensions{Features: []func(*game.Registry){feature}} },
	})
	t.Cleanup(r.SharedState.Close)
	r.Login(r.Create(saved.NewCharacter(w, "Ada", w.Start)))
	return r, func() (texts []string) {
		for _, l := range r.ScriptLogs {
			texts = append(texts, l.Text)
		}
		return texts
	}
}

func TestGoHasTheWholeRealmToo(t *testing.T) {
	type reign struct{ Year, King int64 }
	r, logged := withFeature(t, func(r *game.Registry) {
		game.On(r, "", func(tx *game.Tx, e *event.Enter) error {
			const king = 1<<62 + 1 // which no float holds
			return cmp.Or(tx.RealmSet("reign", reign{1, king}, game.Reply{}), tx.RealmAdd("visits", 2, game.Reply{}),
				tx.RealmCompareAndSet("reign", map[string]int64{"King": king, "Year": 1}, reign{2, king},
					game.Reply{Event: "Crown", ID: e.ID}))
		})
		game.On(r, "crown", func(tx *game.Tx, e *event.RealmResult) error {
			var now reign
			err := tx.RealmGet("reign", &now)
			tx.Log(fmt.Sprint(e.OK, now))
			return cmp.Or(err, tx.SignalCharacter("ada", "bell", 7))
		})
		game.On(r, "bell", func(tx *game.Tx, e *event.Signal) error {
			return tx.FindCharacter("ADA", game.Reply{Event: "found", Data: e.Data})
		})
		game.On(r, "found", func(tx *game.Tx, e *event.CharacterFound) error {
			tx.Log(e.CharacterName + " " + string(e.Data))
			return nil
		})
		game.On(r, "beat", func(tx *game.Tx, e *event.Schedule) error {
			tx.Log(fmt.Sprint(e.Due))
			return nil
		})
	})
	r.Wait(1500 * time.Millisecond)
	if want := []string{"true {2 4611686018427387905}", "Ada 7", "1001"}; !slices.Equal(logged(), want) {
		t.Errorf("it logged %q", logged())
	}
}

func TestFloodsOfOperationsAndQuestionsAreBounded(t *testing.T) {
	var sent, results int
	answers := map[string]int{}
	r, _ := withFeature(t, func(r *game.Registry) {
		game.On(r, "", func(tx *game.Tx, e *event.Enter) error {
			for tx.RealmAdd("n", 1, game.Reply{Event: "added"}) == nil {
				sent++
			}
			for range 10 {
				_ = tx.FindCharacter("Ada", game.Reply{Event: "found", ID: e.ID}) // the answers are counted
			}
			return nil
		})
		game.On(r, "added", func(_ *game.Tx, e *event.RealmResult) error {
			results++
			if string(e.Value) != fmt.Sprint(results) {
				t.Errorf("result %d has the value %s", results, e.Value)
			}
			return nil
		})
		game.On(r, "found", func(_ *game.Tx, e *event.CharacterFound) error {
			answers[e.Refusal]++
			return nil
		})
	})
	r.Wait(500 * time.Millisecond)
	if got := fmt.Sprint(sent, results, answers); got != "2000 2000 map[:4 busy:6]" {
		t.Errorf("the operations, the results and the answers are %s", got)
	}
}
