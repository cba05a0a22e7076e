package world

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/script"
)

// maxTasks is how many quests a character may be on at once.
const maxTasks = 12

// task is a quest that is under way.
type task struct {
	Progress
	quest *content.Quest
	step  *content.Step
}

// tasks yields e's quests that are under way. One that the world no longer has is kept,
// and does nothing.
func (z *Zone) tasks(e *entity) func(yield func(task) bool) {
	return func(yield func(task) bool) {
		for _, p := range e.player.Quests {
			if p.Step == 0 { // most are, in a long history
				continue
			}
			if q := z.world.Quest(p.Quest); q != nil && p.Fits(q) && !yield(task{p, q, q.Step(p.Step)}) {
				return
			}
		}
	}
}

// last reports whether t's step ends its quest.
func (t task) last() bool { return t.Step >= len(t.quest.Steps) && len(t.Plan.Next) == 0 }

func (z *Zone) task(e *entity, quest string) (task, bool) {
	for t := range z.tasks(e) {
		if t.Quest == quest {
			return t, true
		}
	}
	return task{}, false
}

// setProgress is the only way that a character's quests change.
func (z *Zone) setProgress(e *entity, to Progress) {
	p := e.player
	quests := slices.Clone(p.Quests)
	if at := slices.IndexFunc(quests, func(q Progress) bool { return q.Quest == to.Quest }); at >= 0 {
		quests[at] = to
	} else {
		quests = append(quests, to)
	}
	p.Quests = slices.DeleteFunc(quests, func(q Progress) bool { return q.Step+q.Finished == 0 })
	z.changedJournal(e)
	z.save(e)
}

// moveQuest puts e at another step of a quest, or at none, and tells the scripts.
func (z *Zone) moveQuest(e *entity, p Progress, state string) {
	z.setProgress(e, p)
	z.notify(script.Quest, p.Quest, func() script.Table {
		return script.Table{"id", idValue(e.id), "quest", p.Quest, "state", state, "step", p.Step}
	})
}

func (e *entity) mayBegin(q *content.Quest) bool {
	p := e.player.Progress(q.Kind)
	return p.Step == 0 && (p.Finished == 0 || q.Repeatable)
}

func (z *Zone) begin(e *entity, q *content.Quest) refusal {
	switch {
	case !e.mayBegin(q):
		return refuse(proto.Reason_INVALID)
	case e.player.Edition > z.world.Edition(): // it may have finished q under a name that this node has yet to load
		return refuse(proto.Reason_BUSY)
	case len(slices.Collect(z.tasks(e))) >= maxTasks:
		return refuse(proto.Reason_TOO_MANY_QUESTS)
	}
	p := e.player.Progress(q.Kind).Ended()
	p.Step, p.Plan = 1, q.Plan
	z.moveQuest(e, p, "active")
	return accepted
}

func (z *Zone) abandon(e *entity, quest string) refusal {
	t, ok := z.task(e, quest)
	if !ok {
		return refuse(proto.Reason_INVALID)
	}
	z.moveQuest(e, t.Ended(), "abandoned")
	return accepted
}

func (z *Zone) creditKill(e *entity, kind *content.Mob) {
	for t := range z.tasks(e) {
		if t.step.Kill != kind.Kind {
			continue
		}
		if t.Kills++; t.Kills < t.step.Count {
			z.setProgress(e, t.Progress)
		} else {
			z.moveQuest(e, t.Advanced(t.quest), "active") // the last step is always at an NPC
		}
	}
}

// ready reports whether all that t's step lacks is a word with an NPC.
func (e *entity) ready(t task) bool {
	return t.step.Talk != "" && (t.step.Collect == "" || e.player.Bag.Count(t.step.Collect) >= int64(t.step.Count))
}

// handIn ends a step at its NPC. What it takes, what it gives and the progress are one change.
func (z *Zone) handIn(e *entity, t task) refusal {
	var less, more []Goods
	if t.step.Collect != "" {
		less = []Goods{{t.step.Collect, int64(t.step.Count)}}
	}
	last := t.last()
	if last {
		for _, share := range t.quest.Rewards {
			more = append(more, Goods{share.Item, int64(share.Count)})
		}
	}
	switch refused := z.barter(e, less, more, "quest"); {
	case refused != accepted:
		return refused
	case last:
		t.Finished++
		z.moveQuest(e, t.Ended(), "finished")
		z.reward(e, t.quest.Experience)
	default:
		z.moveQuest(e, t.Advanced(t.quest), "active")
	}
	return accepted
}
