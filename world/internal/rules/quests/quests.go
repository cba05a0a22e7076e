// Package quests is each character's progress through the world's quests, and its journal.
package quests

import (
	"fmt"
	"iter"
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/credit"
	"github.com/tickhold/tickhold/world/internal/rules/items"
	"github.com/tickhold/tickhold/world/internal/rules/stats"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
)

// MaxActive is how many quests a character may be on at once.
const MaxActive = 12

// Rules is the quests of one zone's characters.
type Rules struct {
	z       *rules.Zone
	stats   *stats.Rules
	items   *items.Rules
	journal view.Section
	leads   *entity.Component[leadCache]
}

// New adds quests to a zone.
func New(z *rules.Zone, stats *stats.Rules, items *items.Rules, credit *credit.Rules) *Rules {
	r := &Rules{z: z, stats: stats, items: items, leads: entity.NewComponent[leadCache](z.Entities)}
	r.journal = z.Views.NewSection(func(f view.Frame) { f.Add(&proto.View{Journal: r.journalOf(f.Entity)}) })
	command.Handle(z.Commands, r.abandon, command.Always)
	credit.Credited.Subscribe(r.creditKill)
	stats.LevelGained.Subscribe(r.journalChanged)
	items.BagChanged.Subscribe(r.bagChanged)
	z.On.ClientAttached.Subscribe(r.journalChanged)
	z.On.EntityReloaded.Subscribe(func(reload zone.EntityReload) {
		if reload.Entity.Player != nil && len(reload.From.Quests)+len(z.World.Quests) > 0 {
			r.journal.Resend(reload.Entity)
		}
	})
	return r
}

// Task is a quest that is under way.
type Task struct {
	Progress saved.Progress
	Quest    *content.Quest
	Step     *content.Step
}

// Last reports whether t's step ends its quest.
func (t Task) Last() bool {
	return t.Progress.Step >= len(t.Quest.Steps) && len(t.Progress.Plan.Next) == 0
}

// Ready reports whether all that t's step lacks is a word with an NPC.
func (t Task) Ready(e *entity.Entity) bool {
	s := t.Step
	return s.Talk != "" && (s.Collect == "" || e.Player.Bag.Count(s.Collect) >= int64(s.Count))
}

// Tasks yields e's quests that are under way. One that the world no longer has is kept, and does nothing.
func (r *Rules) Tasks(e *entity.Entity) iter.Seq[Task] {
	return func(yield func(Task) bool) {
		for _, p := range e.Player.Quests {
			if p.Step == 0 { // most are, in a long history
				continue
			}
			if q := r.z.World.Quest(p.Quest); q != nil && p.Fits(q) && !yield(Task{p, q, q.Step(p.Step)}) {
				return
			}
		}
	}
}

// Task returns a quest of e's, if it is under way.
func (r *Rules) Task(e *entity.Entity, quest string) (Task, bool) {
	for t := range r.Tasks(e) {
		if t.Progress.Quest == quest {
			return t, true
		}
	}
	return Task{}, false
}

// setProgress is the only way that a character's quests change.
func (r *Rules) setProgress(e *entity.Entity, to saved.Progress) {
	quests := slices.Clone(e.Player.Quests)
	if at := slices.IndexFunc(quests, func(p saved.Progress) bool { return p.Quest == to.Quest }); at >= 0 {
		quests[at] = to
	} else {
		quests = append(quests, to)
	}
	e.Player.Quests = slices.DeleteFunc(quests, func(p saved.Progress) bool { return p.Step+p.Finished == 0 })
	r.journalChanged(e)
	r.z.Saves.ThisStep(e)
}

// move puts e at another step of a quest, or at none, and tells the handlers.
func (r *Rules) move(e *entity.Entity, p saved.Progress, state string) {
	r.setProgress(e, p)
	dispatch.Notify(r.z.Handlers, event.Quest{ID: e.ID, Quest: p.Quest, State: state, Step: p.Step})
}

// Begin puts e on the first step of a quest.
func (r *Rules) Begin(e *entity.Entity, q *content.Quest) zone.Refusal {
	p := e.Player.Progress(q.Kind)
	switch {
	case p.Step > 0 || p.Finished > 0 && !q.Repeatable:
		return zone.Refuse(proto.Reason_INVALID)
	case e.Player.Edition > r.z.World.Edition(): // it may have finished q under a name that this node has yet to load
		return zone.Refuse(proto.Reason_BUSY)
	case len(slices.Collect(r.Tasks(e))) >= MaxActive:
		return zone.Refuse(proto.Reason_TOO_MANY_QUESTS)
	}
	p = p.Ended()
	p.Step, p.Plan = 1, q.Plan
	r.move(e, p, "active")
	return zone.Accepted
}

// Advance ends a step that is not a quest's last.
func (r *Rules) Advance(e *entity.Entity, t Task) { r.move(e, t.Progress.Advanced(t.Quest), "active") }

func (r *Rules) abandon(by command.Request, c *proto.Command_Abandon) zone.Refusal {
	t, ok := r.Task(by.Actor, c.Abandon)
	if !ok {
		return zone.Refuse(proto.Reason_INVALID)
	}
	r.move(by.Actor, t.Progress.Ended(), "abandoned")
	return zone.Accepted
}

func (r *Rules) creditKill(earned credit.Credit) {
	for t := range r.Tasks(earned.Earner) {
		if t.Step.Kill != earned.Mob.Kind {
			continue
		}
		t.Progress.Kills++
		if t.Progress.Kills < t.Step.Count {
			r.setProgress(earned.Earner, t.Progress)
		} else {
			r.Advance(earned.Earner, t) // the last step is always at an NPC
		}
	}
}

// HandIn ends a step at its NPC. What it takes, what it gives and the progress are one change.
func (r *Rules) HandIn(e *entity.Entity, t Task) zone.Refusal {
	var less, more []saved.Goods
	if t.Step.Collect != "" {
		less = []saved.Goods{{Item: t.Step.Collect, Count: int64(t.Step.Count)}}
	}
	if t.Last() {
		for _, reward := range t.Quest.Rewards {
			more = append(more, saved.Goods{Item: reward.Item, Count: int64(reward.Count)})
		}
	}
	if refused := r.items.Exchange(e, less, more, "quest"); refused != zone.Accepted {
		return refused
	}
	if !t.Last() {
		r.Advance(e, t)
		return zone.Accepted
	}
	t.Progress.Finished++
	r.move(e, t.Progress.Ended(), "finished")
	r.stats.Reward(e, t.Quest.Experience)
	return zone.Accepted
}

// AnnounceEdit tells a character and the handlers that an edit of the world has put it on another step.
func (r *Rules) AnnounceEdit(e *entity.Entity, p saved.Progress) {
	q := r.z.World.Quest(p.Quest)
	r.z.Views.Notice(e, fmt.Sprintf("The quest %s has changed. Your next step: %s", q.Name, q.Step(p.Step).Text))
	r.move(e, p, "active")
}
