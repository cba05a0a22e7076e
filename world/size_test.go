package world

import (
	"fmt"
	"testing"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/worldtest"
)

// hero is a character in the zone of a saga's NPCs and mobs, who is on the quest that follows those it has finished.
type hero struct {
	*Zone
	e, giver *entity
	quest    *content.Quest
}

func newHero(w *content.World, finished int) hero {
	m := w.Map("land")
	z := NewZone(Config{World: w, Map: m, ViewRate: 10})
	c := NewCharacter(w, "hero", nav.Place{Map: m.Index})
	for i := range finished {
		c.Quests = append(c.Quests, Progress{Quest: fmt.Sprint("q", i), Finished: 1})
	}
	c.ID = 1
	z.Step(1_000_000, []Input{{Character: c.ID, Order: Admit{Handoff: Handoff{Character: c}}}})
	h := hero{Zone: z, quest: w.Quest(fmt.Sprint("q", finished))}
	for e := range z.entities.all {
		if e.player != nil {
			h.e = e
		} else if e.npc != nil && e.npc.Kind == h.quest.Giver {
			h.giver = e
		}
	}
	z.begin(h.e, h.quest)
	z.creditKill(h.e, w.Mobs[h.quest.Steps[0].Kill])
	return h
}

// BenchmarkLargeWorld has the work that quests add to ordinary play, with the journal that each change sends.
// It is for a new character, and for one that has finished all quests but the last.
func BenchmarkLargeWorld(b *testing.B) {
	jobs := []struct {
		name string
		do   func(h hero)
	}{
		{"bag", func(h hero) {
			goods := []Goods{{h.quest.Steps[1].Collect, 1}}
			if h.e.player.Bag.Count(goods[0].Item) == 0 {
				h.barter(h.e, nil, goods, "test")
			} else {
				h.barter(h.e, goods, nil, "test")
			}
		}},
		{"begin and kill", func(h hero) {
			h.abandon(h.e, h.quest.Kind)
			h.begin(h.e, h.quest)
			h.creditKill(h.e, h.world.Mobs[h.quest.Steps[0].Kill])
		}},
		{"talk", func(h hero) {
			h.greet(h.e, h.giver, content.Page{})
			h.e.player.pending = nil
		}},
		{"level", func(h hero) { h.setLevel(h.e, h.e.level%2+1) }},
		{"first journal", func(h hero) { h.e.player.leads = leadCache{} }},
		{"reload", func(h hero) { h.reload(Reload{World: h.world, Map: h.area}) }},
	}
	for _, quests := range []int{500, 2000} {
		w := worldtest.Sketch(b, worldtest.Saga(quests))
		for _, finished := range []int{0, quests - 1} {
			for _, job := range jobs {
				b.Run(fmt.Sprintf("%s/quests=%d/finished=%d", job.name, quests, finished), func(b *testing.B) {
					h := newHero(w, finished)
					for b.Loop() {
						job.do(h)
						h.journal(h.e)
					}
				})
			}
		}
	}
}
