package quests

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/saved"
)

// maxLeads is how many quests are on offer at once, in a journal or a dialogue.
const maxLeads = 12

func (r *Rules) journalChanged(e *entity.Entity) {
	if len(r.z.World.Quests) > 0 {
		r.journal.Flush(e)
	}
}

func (r *Rules) bagChanged(e *entity.Entity) {
	for t := range r.Tasks(e) {
		if t.Step.Collect != "" {
			r.journalChanged(e)
		}
	}
}

func (r *Rules) journalOf(e *entity.Entity) *proto.Journal {
	j := new(proto.Journal)
	for t := range r.Tasks(e) {
		if len(j.Tasks) < MaxActive { // a reload may have brought more back
			j.Tasks = append(j.Tasks, r.taskMessage(e, t))
		}
	}
	for _, q := range r.leadsOf(e) {
		j.Leads = append(j.Leads, r.withGoal(&proto.Task{Quest: q.Kind, Name: q.Name}, proto.Task_TALK, q.Source))
	}
	for _, p := range e.Player.Quests {
		j.Finished += uint32(p.Finished)
	}
	return j
}

func (r *Rules) taskMessage(e *entity.Entity, t Task) *proto.Task {
	s := t.Step
	m := &proto.Task{Quest: t.Progress.Quest, Name: t.Quest.Name, Text: s.Text, Item: s.Collect}
	if s.Kill != "" || s.Collect != "" {
		have := int64(t.Progress.Kills) + e.Player.Bag.Count(s.Collect)
		m.Have, m.Need = uint32(min(have, int64(s.Count))), uint32(s.Count)
	}
	switch {
	case t.Ready(e):
		return r.withGoal(m, proto.Task_TALK, s.Listener)
	case s.Collect != "":
		return r.withGoal(m, proto.Task_COLLECT, s.Quarry)
	case s.Kill != "":
		return r.withGoal(m, proto.Task_KILL, s.Quarry)
	}
	return r.withGoal(m, proto.Task_OTHER, s.Quarry)
}

func (r *Rules) withGoal(m *proto.Task, goal proto.Task_Goal, at content.Target) *proto.Task {
	m.Goal, m.Target = goal, at.Name
	if at.Place != nil {
		m.Place = r.z.World.Named(*at.Place)
	}
	return m
}

// Offers returns the quests that a giver offers to e, or with "" that any does.
func (r *Rules) Offers(e *entity.Entity, giver string) []*content.Quest {
	history := make(map[string]content.QuestStatus, len(e.Player.Quests))
	for _, p := range e.Player.Quests {
		history[p.Quest] = p.Status()
	}
	return r.z.World.Offers(giver, e.Level, history, maxLeads)
}

// leadCache has the quests that a character's journal offers, and what they were computed from. Most changes of a
// journal, such as an item or a kill more, leave them as they are.
type leadCache struct {
	world    *content.World
	level    int
	progress []saved.Progress
	quests   []*content.Quest
}

func (r *Rules) leadsOf(e *entity.Entity) []*content.Quest {
	c := r.leads.Of(e)
	same := func(a, b saved.Progress) bool { return a.Quest == b.Quest && a.Status() == b.Status() }
	if c.world != r.z.World || c.level != e.Level || !slices.EqualFunc(c.progress, e.Player.Quests, same) {
		c.world, c.level, c.quests = r.z.World, e.Level, r.Offers(e, "")
	}
	c.progress = e.Player.Quests
	return c.quests
}
