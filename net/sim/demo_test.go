package sim

import (
	"slices"
	"testing"
	"time"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/demo"
	"github.com/tickhold/tickhold/world/worldtest"
)

// The bot has only what a client is sent, and no test command. It is the clock that is fake.
func TestABotFinishesTheDemosQuests(t *testing.T) {
	w := worldtest.Load(t, demo.Files())
	for seed, name := range []string{"ada", "bo", "cy"} {
		s := newSim([]*content.World{w}, uint64(seed), false)
		hero := &player{sim: s, name: name, scenario: bot.Quest, memory: new(bot.Memory)}
		s.tick, s.players = 50*time.Millisecond, []*player{hero}
		for s.tally["quests"] < len(w.Quests) && s.now.Sub(start) < time.Hour {
			s.round()
		}
		s.settle()
		saved := s.disk.characters[hero.id()]
		t.Logf("%s took %v, and died %d times", name, s.now.Sub(start), saved.Death.Number)
		if !slices.Contains(saved.Quests, world.Progress{Quest: "warden", Finished: 1}) {
			t.Errorf("%s is saved as %+v", name, saved)
		}
		made, taken := s.disk.books.Totals["ember"], s.disk.books.Totals["wardens_ring"]
		if made.Made != 1 || made.Destroyed != 1 || taken.Made == 0 {
			t.Errorf("the ledger has %+v of the ember, and %+v of the Warden's ring", made, taken)
		}
	}
}
