package world

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/game"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

// scripted is an arena whose world has a script. It gathers what that logs, and the answers.
type scripted struct {
	*arena
	logs    []string
	answers map[CharacterID][]*proto.Answer
}

func newScripted(t testing.TB, characters int, lua string) *scripted {
	w := worldtest.Sketch(t, "-- items.toml --\n[medal]\n[potion]\n-- a.lua --\n"+lua+"\n-- town --\n....")
	s := &scripted{arena: newArena(t, w, 1000), answers: map[CharacterID][]*proto.Answer{}}
	for id := range CharacterID(characters) {
		s.join(id+1, nav.Cell{})
	}
	s.run(1)
	return s
}

func (s *scripted) run(ticks int) {
	for range ticks {
		out, heard := s.tick(10)
		for _, l := range out.ScriptLogs {
			s.logs = append(s.logs, l.Text)
		}
		for id, messages := range heard {
			for _, m := range messages {
				s.answers[id] = append(s.answers[id], m.GetView().GetAnswers()...)
			}
		}
	}
}

func (s *scripted) send(id CharacterID, name, data string) {
	s.do(id, worldtest.Command("message {name: %q json: %q}", name, data))
}

const heavyAndLight = `
game.on("message", "heavy", function() for i = 1, 60000 do end end)
game.on("message", "light", function() end)
game.on("start", function() game.after(0, "beat") end)
game.on("timer", "beat", function() print("beat") game.after(0, "beat") end)`

func TestFloodsOfMessagesStarveNobody(t *testing.T) {
	const flooders, honest, ticks = 8, 9, 90
	s := newScripted(t, honest, heavyAndLight)
	for tick := range ticks {
		for id := range CharacterID(flooders) {
			for range id + 1 { // some flood harder than others
				s.send(id+1, "heavy", "")
			}
		}
		s.send(honest, "light", "")
		s.run(1)
		if spent := s.z.Handlers.Budget.Clients.Total; spent > 2*script.Budget {
			t.Fatalf("messages took %d instructions in one step", spent)
		}
		if got := len(s.answers[honest]); tick > flooders && got != tick+1 {
			t.Fatalf("the honest client has %d answers to %d messages", got, tick+1)
		}
	}
	if len(s.logs) != ticks {
		t.Errorf("the world's timer rang in %d of %d steps", len(s.logs), ticks)
	}
	served := func(id CharacterID) (n int) {
		for _, a := range s.answers[id] {
			if a.Refusal == proto.Reason_NONE {
				n++
			}
		}
		return n
	}
	for id := CharacterID(1); id <= flooders; id++ {
		if got, first := served(id), served(1); got == 0 || got < first-2 || got > first+2 {
			t.Errorf("client %d was served %d times, and the first %d", id, got, first)
		}
		if n := int(s.sent[id]) - len(s.answers[id]); n > command.MaxQueued {
			t.Errorf("client %d has %d commands waiting", id, n)
		}
	}
	if served(honest) != ticks {
		t.Errorf("%d of the honest client's %d messages were handled", served(honest), ticks)
	}
}

func TestCommandsThatWaitAreAnsweredOnceAndInOrder(t *testing.T) {
	for name, end := range map[string]func(*scripted){
		"in time":     func(s *scripted) { s.run(int(command.MaxQueueTime.Milliseconds()/10) + 1) },
		"at a logout": func(s *scripted) { s.order(1, zoneio.Logout{Now: true}); s.run(1) },
		"at a logout in a fight": func(s *scripted) {
			s.combat.FightUntil(s.z.Character(1), s.time+5000)
			s.order(1, zoneio.Logout{})
			s.run(1)
		},
	} {
		s := newScripted(t, 9, heavyAndLight)
		for id := CharacterID(1); id <= 9; id++ {
			for range command.MaxQueued {
				s.send(id, "heavy", "")
				s.do(id, worldtest.Command("face {x: 1}"))
			}
		}
		end(s)
		for i, a := range s.answers[1] {
			if int(a.Seq) != i+1 || a.Refusal != proto.Reason_NONE && a.Refusal != proto.Reason_BUSY {
				t.Fatalf("%s: answer %d is %v", name, i+1, a)
			}
		}
		if got := len(s.answers[1]); got != 2*command.MaxQueued {
			t.Errorf("%s: %d of %d commands were answered", name, got, 2*command.MaxQueued)
		}
	}
}

const rewardAll = `
game.on("message", "win", function()
  for _, id in ipairs(game.characters()) do
    game.give(id, "medal") game.give(id, "potion") game.give(id, "gold", 50)
    game.reward(id, 7)
    game.set(id, "wins", (game.get(id, "wins") or 0) + 1)
    game.tell(id, "Well done, " .. game.entity(id).name .. "!")
    game.send(id, "won", { gold = 50 })
    game.hurt(id, 1)
  end
end)
game.on("damage", function(e) game.give(e.target, "gold") end)
game.on("message", "spin", function(e) while true do game.entity(e.id) end end)`

func TestAHandlerRewardsAThousandCharacters(t *testing.T) {
	s := newScripted(t, 1000, rewardAll)
	gold := s.z.Character(1).Player.Bag.Count("gold")
	s.send(1, "win", "")
	s.run(1)
	for _, c := range s.Characters() {
		if c.Bag.Count("medal") != 1 || c.Bag.Count("gold") != gold+51 || c.Experience != 7 || len(c.Fields) != 1 {
			t.Fatalf("%s has %+v and %d experience; the log has %q", c.Name, c.Bag, c.Experience, s.logs)
		}
	}
	s.send(1, "spin", "")
	s.run(1)
	if spent := s.z.Handlers.Budget.Clients.Total; spent != script.Budget+dispatch.PerCharacter {
		t.Errorf("a loop with no end that deals with one character took %d instructions", spent)
	}
}

func TestDataHasOneLimitOnEveryPath(t *testing.T) {
	calls := []string{`game.set(e.id, "f", %s)`, `game.send(e.id, "m", %s)`, `game.after(1, "t", %s)`}
	// Each of these takes n bytes as JSON.
	values := []string{`("x"):rep(n - 2)`, `{ ("x"):rep(n - 4) }`, `{ [("x"):rep(n - 6)] = 1 }`}
	for _, call := range calls {
		for _, value := range values {
			code := fmt.Sprintf(call, value)
			s := newScripted(t, 1, `game.on("timer", function() end)
				game.on("message", function(e) local n = e.data `+code+` end)`)
			s.send(1, "m", fmt.Sprint(game.MaxData))
			s.send(1, "m", fmt.Sprint(game.MaxData+1))
			s.run(1)
			if len(s.logs) != 1 || !strings.Contains(s.logs[0], "takes 8193 bytes as JSON, and may take 8192") {
				t.Errorf("%s logged %q", code, s.logs)
			}
		}
	}
	s := newScripted(t, 1, heavyAndLight)
	s.send(1, "light", `"`+strings.Repeat("x", game.MaxData-2)+`"`)
	s.send(1, "light", `"`+strings.Repeat("x", game.MaxData-1)+`"`)
	s.run(1)
	if got := s.answers[1]; got[0].Refusal != proto.Reason_NONE || got[1].Refusal != proto.Reason_INVALID {
		t.Errorf("a client's messages at the limit and beyond it were answered %v", got)
	}
}

// BenchmarkMessageFlood is a step in which one client's 40 heavy messages arrive.
func BenchmarkMessageFlood(b *testing.B) {
	s := newScripted(b, 1, strings.Replace(heavyAndLight, "60000", "190000", 1))
	for b.Loop() {
		for range 40 {
			s.send(1, "heavy", "")
		}
		s.run(1)
	}
}

func TestAScriptCanCatchManyMistakesInASmallWorld(t *testing.T) {
	s := newScripted(t, 1, `game.on("message", function(e)
		for i = 1, 100 do assert(not pcall(game.count, e.id, "relic" .. i)) end print("done") end)`)
	s.send(1, "m", "")
	s.run(1)
	if !slices.Equal(s.logs, []string{"done"}) {
		t.Errorf("it logged %q", s.logs)
	}
}

func TestATxReportsTheWorkOfItsSearches(t *testing.T) {
	var work []int
	s := withGo(t, `game.on("timer", function() end)`, func(r *game.Registry) {
		game.On(r, "work", func(tx *game.Tx, e *event.Message) error {
			note := func(...any) { work = append(work, tx.TakeWork()) }
			note(tx.Set(e.ID, "first", 1))
			note(tx.Set(e.ID, "second", 2))
			note(tx.After(time.Hour, "later", "no digit"))
			note(tx.After(time.Hour, "later", 12345678))
			note(tx.CancelAll("later")) // the workshop has a timer too
			note(tx.Near(e.ID, 9))
			note()
			return nil
		})
	})
	s.send(1, "work", "")
	s.run(1)
	if want := []int{0, 1, 0, 2, 3, 5 * s.z.Entities.Len(), 0}; !slices.Equal(work, want) {
		t.Errorf("the work is %v, and not %v", work, want)
	}
}

func TestAScriptIsChargedForAllThatNearLooksAt(t *testing.T) {
	spent := func(characters int) int {
		s := newScripted(t, characters, `game.on("message", function(e) game.near(e.id, 9) end)`)
		s.send(1, "look", "")
		s.run(1)
		return s.z.Handlers.Budget.Clients.Total
	}
	if more := spent(11) - spent(1); more < 5*10 {
		t.Errorf("ten more characters cost %d instructions", more)
	}
}
