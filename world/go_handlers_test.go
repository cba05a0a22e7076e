package world

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/game"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

// withGo is a scripted arena of one character, with handlers in Go too.
func withGo(t *testing.T, lua string, feature func(*game.Registry)) *scripted {
	w := worldtest.Sketch(t, workshop+lua)
	s := &scripted{arena: newArena(t, w, 1000, feature), answers: map[CharacterID][]*proto.Answer{}}
	s.join(1, nav.Cell{})
	s.run(1)
	s.logs = nil
	return s
}

func TestGoAndLuaShareOneTransaction(t *testing.T) {
	const lua = `game.on("message", function(e) if e.data then return false end print(game.get(e.id, "paid")) end)`
	s := withGo(t, lua, func(r *game.Registry) {
		game.On(r, "Buy", func(tx *game.Tx, e *event.Message) error {
			return cmp.Or(tx.Give(e.ID, "gold", 5), tx.Take(e.ID, "token", 2), tx.Set(e.ID, "paid", []int{2}))
		})
		game.On(r, "bug", func(tx *game.Tx, e *event.Message) error {
			return cmp.Or(tx.Give(e.ID, "gold", 5), tx.Give(e.ID, "tokn", 1))
		})
	})
	s.send(1, "buy", "true")
	s.send(1, "buy", "")
	s.send(1, "buy", "")
	s.send(1, "bug", "")
	s.run(1)
	var answers []string
	for _, a := range s.answers[1] {
		answers = append(answers, a.Refusal.String())
	}
	bag := s.Characters()[0].Bag
	got := fmt.Sprintln(answers, bag.Gold, bag.Count("token"), s.logs)
	const want = `[CANCELLED NONE NOT_ENOUGH SCRIPT_ERROR] 5 1 [{2} there is no item "tokn"; did you mean "token"?]`
	if got != want+"\n" {
		t.Errorf("got %s", got)
	}
}

func TestAGoHandlersAnswerCountsUnlessItFails(t *testing.T) {
	for want, answer := range map[int]error{7: nil, 5: game.Answered, 1: errors.New("no")} {
		const lua = `game.on("blow", function(e) return e.damage == 5 and 7 or 1 end)`
		s := withGo(t, lua, func(r *game.Registry) {
			game.On(r, "", func(_ *game.Tx, e *event.Blow) error {
				e.Damage = 5
				return answer
			})
			game.On(r, "", func(tx *game.Tx, e *event.Message) error {
				rat, err := tx.Spawn("rat", 0, 0)
				return cmp.Or(err, tx.Attack(rat, e.ID))
			})
		})
		health := s.Characters()[0].Health
		s.send(1, "m", "")
		s.run(1)
		if got := health - s.Characters()[0].Health; got != want {
			t.Errorf("with %v the blow dealt %d", answer, got)
		}
	}
}

func TestAGoTimerRingsOnceThroughAReload(t *testing.T) {
	s := withGo(t, "", func(r *game.Registry) {
		set := func(tx *game.Tx) error {
			_, err := tx.After(100*time.Millisecond, "beat", "data")
			return err
		}
		game.On(r, "", func(tx *game.Tx, _ *event.Start) error { return set(tx) })
		game.On(r, "beat", func(tx *game.Tx, e *event.Timer) error {
			tx.Log(string(e.Data))
			return set(tx)
		})
	})
	s.order(0, zoneio.Reload{World: s.z.World, Map: s.z.Map})
	s.run(50)
	if want := slices.Repeat([]string{`"data"`}, 5); !slices.Equal(s.logs, want) {
		t.Errorf("it logged %q", s.logs)
	}
}

func TestGoCannotRaiseEventsWithoutEnd(t *testing.T) {
	s := withGo(t, "", func(r *game.Registry) {
		game.On(r, "", func(tx *game.Tx, e *event.Message) error { return tx.Hurt(e.ID, 0, 0) })
		game.On(r, "", func(tx *game.Tx, e *event.Damage) error { return tx.Hurt(e.Target, 0, 0) })
	})
	s.send(1, "m", "")
	s.run(1)
	if len(s.logs) != 1 || !strings.Contains(s.logs[0], "the event was dropped") {
		t.Errorf("it logged %q", s.logs)
	}
}

func TestATxIsOfNoUseAfterItsHandler(t *testing.T) {
	var kept *game.Tx
	withGo(t, "", func(r *game.Registry) {
		game.On(r, "", func(tx *game.Tx, _ *event.Enter) error {
			kept = tx
			return nil
		})
	})
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.Contains(cause, "after its handler returned") {
			t.Errorf("it ended in %s", cause)
		}
	}()
	kept.Characters()
}

func TestARequestInGoIsKeptOnlyIfItIsAccepted(t *testing.T) {
	for _, c := range []struct {
		err  error
		want string
	}{
		{errors.Join(nil, game.Answered), "NONE 100 1"},
		{fmt.Errorf("paid: %w", game.Answered), "NONE 100 1"},
		{errors.Join(game.ErrGone, game.Answered), "TARGET_GONE 0 2"},
		{errors.Join(game.Answered, errors.New("no")), "SCRIPT_ERROR 0 2"},
		{game.Refusal(proto.Reason_NONE), "CANCELLED 0 2"},
	} {
		s := withGo(t, "", func(r *game.Registry) {
			game.On(r, "potion", func(tx *game.Tx, e *event.Use) error {
				return errors.Join(tx.Give(e.ID, "gold", 100), c.err)
			})
		})
		s.do(1, worldtest.Command("use: 'potion'"))
		s.run(1)
		bag := s.Characters()[0].Bag
		if got := fmt.Sprint(s.answers[1][0].Refusal, bag.Gold, bag.Count("potion")); got != c.want {
			t.Errorf("with %q the answer, gold and potions are %s", c.err, got)
		}
	}
}

func TestARefusalOfWhatCannotBeRefusedStandsAlone(t *testing.T) {
	const lua = `game.on("before_death", function() print("dying") end) game.on("leave", function() print("going") end)`
	s := withGo(t, lua, func(r *game.Registry) {
		game.On(r, "", func(tx *game.Tx, e *event.BeforeDeath) error {
			e.Fate = event.Spare
			return tx.Take(e.ID, "token", 9)
		})
		game.On(r, "", func(tx *game.Tx, e *event.Leave) error { return tx.Take(e.ID, "token", 9) })
	})
	s.order(1, zoneio.Operation{Verb: zoneio.Kill})
	s.order(1, zoneio.Logout{Now: true})
	s.run(1)
	if want := []string{"dying", "going"}; !slices.Equal(s.logs, want) {
		t.Errorf("it logged %q", s.logs)
	}
}

func TestAWrongAnswerInLuaLeavesAnEarlierOne(t *testing.T) {
	s := withGo(t, `game.on("before_death", function() return "spar" end)`, func(r *game.Registry) {
		game.On(r, "", func(_ *game.Tx, e *event.BeforeDeath) error {
			e.Fate = event.Spare
			return nil
		})
	})
	s.order(1, zoneio.Operation{Verb: zoneio.Kill})
	s.run(1)
	if health := s.Characters()[0].Health; health != 1 {
		t.Errorf("it has %d health, and logged %q", health, s.logs)
	}
}

func TestASubjectThatCanNeverMatchIsAMistake(t *testing.T) {
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.Contains(cause, "event.Enter has no subject") {
			t.Errorf("it ended in %s", cause)
		}
	}()
	withGo(t, "", func(r *game.Registry) { game.On(r, "town", func(*game.Tx, *event.Enter) error { return nil }) })
}
