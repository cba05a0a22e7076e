package world

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
)

// maxLeads is how many quests are on offer at once, in a journal or a dialogue.
const maxLeads = 12

func (z *Zone) changedJournal(e *entity) {
	if len(z.world.Quests) > 0 {
		e.player.newJournal = true
		z.hurry(e)
	}
}

// collects reports whether e's journal depends on its bag.
func (z *Zone) collects(e *entity) bool {
	for t := range z.tasks(e) {
		if t.step.Collect != "" {
			return true
		}
	}
	return false
}

func (z *Zone) journal(e *entity) *proto.Journal {
	j := new(proto.Journal)
	for t := range z.tasks(e) {
		if len(j.Tasks) < maxTasks { // a reload may have brought more back
			j.Tasks = append(j.Tasks, z.taskNotice(e, t))
		}
	}
	for _, q := range e.player.leads.get(z.world, e) {
		j.Leads = append(j.Leads, z.aimed(&proto.Task{Quest: q.Kind, Name: q.Name}, proto.Task_TALK, q.Source))
	}
	for _, p := range e.player.Quests {
		j.Finished += uint32(p.Finished)
	}
	return j
}

func (z *Zone) taskNotice(e *entity, t task) *proto.Task {
	s, notice := t.step, &proto.Task{Quest: t.Quest, Name: t.quest.Name, Text: t.step.Text, Item: t.step.Collect}
	if s.Kill != "" || s.Collect != "" {
		notice.Have, notice.Need = uint32(min(int64(t.Kills)+e.player.Bag.Count(s.Collect), int64(s.Count))), uint32(s.Count)
	}
	switch {
	case e.ready(t):
		return z.aimed(notice, proto.Task_TALK, s.Listener)
	case s.Collect != "":
		return z.aimed(notice, proto.Task_COLLECT, s.Quarry)
	case s.Kill != "":
		return z.aimed(notice, proto.Task_KILL, s.Quarry)
	}
	return z.aimed(notice, proto.Task_OTHER, s.Quarry)
}

func (z *Zone) aimed(t *proto.Task, goal proto.Task_Goal, at content.Target) *proto.Task {
	if t.Goal, t.Target = goal, at.Name; at.Place != nil {
		t.Place = z.world.Named(*at.Place)
	}
	return t
}
