package world

import (
	"fmt"
	"testing"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

// BenchmarkLargeWorld has the work that quests add to ordinary play, with the journal that each change sends.
// It is for a new character, and for one that has finished all quests but the last.
func BenchmarkLargeWorld(b *testing.B) {
	for _, quests := range []int{500, 2000} {
		w := worldtest.Sketch(b, worldtest.Saga(quests))
		for _, finished := range []int{0, quests - 1} {
			for _, job := range []string{"bag", "begin", "talk", "login", "reload"} {
				b.Run(fmt.Sprintf("%s/quests=%d/finished=%d", job, quests, finished), func(b *testing.B) {
					zone, inputs := newHero(w, finished, job)
					for b.Loop() {
						if out := zone.Step(1_000_000, inputs); len(out.Frames) == 0 || out.ScriptFaults > 0 {
							b.Fatalf("the step did %+v", out)
						}
					}
				})
			}
		}
	}
}

// newHero returns a zone with a character on the quest that follows those it has finished, and the inputs of a job.
func newHero(w *content.World, finished int, job string) (*Zone, []zoneio.Input) {
	m, quest := w.Map("land"), w.Quest(fmt.Sprint("q", finished))
	c := saved.NewCharacter(w, "hero", *quest.Source.Place)
	for i := range finished {
		c.Quests = append(c.Quests, Progress{Quest: fmt.Sprint("q", i), Finished: 1})
	}
	c.ID, c.Quests = 1, append(c.Quests, Progress{Quest: quest.Kind, Step: 2, Plan: quest.Plan})
	feature := func(r *game.Registry) {
		game.On(r, "bag", func(tx *game.Tx, e *event.Message) error {
			if item := quest.Steps[1].Collect; tx.Take(e.ID, item, 1) != nil {
				return tx.Give(e.ID, item, 1)
			}
			return nil
		})
		game.On(r, "begin", func(tx *game.Tx, e *event.Message) error { return tx.Begin(e.ID, quest.Kind) })
	}
	extensions := Extensions{Features: []func(*game.Registry){feature}}
	zone := NewZone(Config{World: w, Map: m, ViewRate: 10, Extensions: extensions})
	admit := zoneio.Input{Character: 1, Order: zoneio.Admit{Handoff: zoneio.Handoff{Character: c}}}
	zone.Step(1_000_000, []zoneio.Input{admit})
	do := func(action string, arg any) zoneio.Input {
		return zoneio.Input{Character: 1, Command: worldtest.Command(action, arg)}
	}
	return zone, map[string][]zoneio.Input{
		"bag":    {do("message {name: %q}", "bag")},
		"begin":  {do("abandon: %q", quest.Kind), do("message {name: %q}", "begin")},
		"talk":   {do("talk: %d", zone.Inspect(quest.Source.Name)[0].ID)},
		"login":  {{Character: 1, Order: zoneio.Logout{}}, admit},
		"reload": {{Order: zoneio.Reload{World: w, Map: m}}},
	}[job]
}
