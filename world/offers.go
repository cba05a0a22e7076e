package world

import (
	"slices"

	"github.com/tickhold/tickhold/world/content"
)

// leadCache has the quests that a character's journal offers, and what they were computed from. Most changes
// of a journal, such as an item or a kill more, leave them as they are.
type leadCache struct {
	world    *content.World
	level    int
	progress []Progress // which is never changed in place
	quests   []*content.Quest
}

func (c *leadCache) get(w *content.World, e *entity) []*content.Quest {
	same := func(a, b Progress) bool { return a.Quest == b.Quest && a.Status() == b.Status() }
	if c.world != w || c.level != e.level || !slices.EqualFunc(c.progress, e.player.Quests, same) {
		c.world, c.level, c.quests = w, e.level, e.offers(w, "")
	}
	c.progress = e.player.Quests
	return c.quests
}

// offers returns the quests that a giver offers to e, or with "" that any does.
func (e *entity) offers(w *content.World, giver string) []*content.Quest {
	history := make(map[string]content.QuestStatus, len(e.player.Quests))
	for _, p := range e.player.Quests {
		history[p.Quest] = p.Status()
	}
	return w.Offers(giver, e.level, history, maxLeads)
}
