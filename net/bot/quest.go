package bot

import (
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/geom"
)

const (
	// talkingRange is a little less than the server allows for talking, in cells.
	talkingRange = 2.5
	// searchRadius is how many cells from a task's place a bot looks around for its target.
	searchRadius = 8
	// A quest that has not moved for stuckAfter, or has got the bot killed, is left for postponeFor.
	stuckAfter, postponeFor = 3 * time.Minute, time.Minute
	// wantedHealing is how many things that heal a bot likes to have.
	wantedHealing = 5
)

// quester is the behaviour of the scenario Quest. It knows only what the journal says, so it
// does any world's quests, and plays when there are none that it can.
type quester struct {
	player
	doing     progress
	current   *proto.Task    // the task that doing is of, or nil while it plays
	read      *proto.Journal // the latest that it has looked through for tasks with no place
	since     time.Time
	postponed map[string]time.Time
	answered  *proto.Dialogue // the latest that it has dealt with
}

// progress is what changes when a quest moves.
type progress struct {
	quest, text string
	have        uint32
	goal        proto.Task_Goal
}

func (q *quester) revived(b *Bot, n Note) {
	if q.doing.goal != proto.Task_TALK {
		q.postpone(b, "was killed", false)
	}
	q.player.revived(b, n)
}

func (q *quester) failed(b *Bot, seq uint32, reason proto.Reason) {
	switch reason {
	case proto.Reason_BAG_FULL, proto.Reason_TOO_MANY_QUESTS, proto.Reason_NOT_ENOUGH, proto.Reason_CANCELLED,
		proto.Reason_SCRIPT_ERROR, proto.Reason_NO_PATH:
		q.forgetWay()
		if q.foe == 0 && q.heap == 0 {
			lasting := reason == proto.Reason_NO_PATH || reason == proto.Reason_SCRIPT_ERROR
			q.postpone(b, "was refused with "+reason.Label(), lasting)
		}
	}
	q.player.failed(b, seq, reason)
}

// postpone leaves the present quest for a while. A lasting cause is likely to be there on its return.
func (q *quester) postpone(b *Bot, why string, lasting bool) {
	if q.current != nil {
		b.note(Note{Kind: Questing, Task: q.current, Detail: why, Failed: lasting})
	}
	q.postponed[q.doing.quest], q.doing, q.current = b.now.Add(postponeFor), progress{}, nil
}

func tasksAndLeads(journal *proto.Journal) iter.Seq[*proto.Task] {
	return func(yield func(*proto.Task) bool) {
		for _, list := range [...][]*proto.Task{journal.GetTasks(), journal.GetLeads()} {
			for _, t := range list {
				if !yield(t) {
					return
				}
			}
		}
	}
}

// noteTasksWithNoPlace reports the tasks that a bot cannot set out for.
func (q *quester) noteTasksWithNoPlace(b *Bot, journal *proto.Journal) {
	if journal == q.read {
		return
	}
	q.read = journal
	for t := range tasksAndLeads(journal) {
		if t.Place == nil {
			b.note(Note{Kind: Questing, Task: t, Detail: "was not told where to go", Failed: true})
		}
	}
}

// task returns what the bot is to do next, or nil.
func (q *quester) task(b *Bot) *proto.Task {
	journal := b.session.View.Journal
	q.noteTasksWithNoPlace(b, journal)
	for t := range tasksAndLeads(journal) {
		if t.Place == nil || b.now.Before(q.postponed[t.Quest]) {
			continue
		}
		q.current = t
		if now := (progress{t.Quest, t.Text, t.Have, t.Goal}); now != q.doing {
			q.doing, q.since = now, b.now
			q.forgetWay()
			b.note(Note{Kind: Questing, Task: t})
		} else if b.now.Sub(q.since) > stuckAfter {
			q.postpone(b, fmt.Sprintf("got no further in %.0f minutes", stuckAfter.Minutes()), true)
			continue
		}
		return t
	}
	q.current = nil
	return nil
}

func (q *quester) think(b *Bot) time.Duration {
	t := q.task(b)
	if t == nil {
		return q.player.think(b)
	}
	q.goal, q.leaveAt = nil, b.now // so it fights only what attacks it, and what the task wants
	busy := b.useBag() || q.loot(b) || q.answerDialogue(b, t)
	if busy {
		return thinkPause
	}
	me := b.session.View.Me()
	target := b.sight().nearest(func(e *client.Entity) bool {
		return e.Name == t.Target &&
			(e.Kind == proto.Kind_NPC || t.Goal != proto.Task_TALK && q.mayFight(b.session.View, e) && b.sight().canWalkTo(e))
	})
	foe := q.chooseFoe(b)
	switch {
	case foe != nil && t.Goal == proto.Task_TALK && foe.Level > me.Level+maxLevelGap:
		q.foe = 0
		q.seek(b, t) // it flees
	case foe != nil:
		q.fight(b, foe)
	case t.Goal != proto.Task_TALK && me.Health < me.MaxHealth*3/4: // it rests
	case target != nil && target.Kind == proto.Kind_MOB:
		q.engage(target)
	case target != nil && b.sight().position().Distance(b.sight().placeOf(target)) <= talkingRange*proto.UnitsPerCell:
		if b.session.Unanswered() == 0 {
			b.do(client.Talk(target.ID))
		}
	default:
		q.seek(b, t)
	}
	return thinkPause
}

// seek goes to a task's place, and looks around there.
func (q *quester) seek(b *Bot, t *proto.Task) {
	view, here, there := b.session.View, b.sight().position(), cellOf(t.Place)
	hunts := t.Goal == proto.Task_KILL || t.Goal == proto.Task_COLLECT
	underWay := q.followWay(b)
	switch {
	case underWay:
	case t.Place.Map != view.Map || !view.Area.Grid.Connected(here.Cell(), there):
		q.askWay(b, t.Place)
	case here.Cell() == there ||
		hunts && here.Distance(geom.Centre(there)) < searchRadius*proto.UnitsPerCell && b.random.IntN(2) == 0:
		q.roam(b)
	default:
		b.do(client.Walk(there))
	}
}

// answerDialogue answers a dialogue that is new, and reports whether it did.
func (q *quester) answerDialogue(b *Bot, t *proto.Task) bool {
	d := b.session.View.Dialogue
	if d == nil || d == q.answered {
		return false
	}
	q.answered = d
	q.shop(b, d, t)
	best := -1
	for i, c := range d.Choices {
		if c.Quest != "" && !b.now.Before(q.postponed[c.Quest]) && (best < 0 || c.Effect > d.Choices[best].Effect) {
			best = i
		}
	}
	if best >= 0 {
		b.do(client.Choose(d, best))
	}
	return true
}

// shop buys what a task wants, or else something that heals, and sells what fills a full bag.
func (q *quester) shop(b *Bot, d *proto.Dialogue, t *proto.Task) {
	bag, healing := b.session.View.Bag, uint32(0)
	for _, s := range bag.Stacks {
		healing += min(s.Heals, 1) * s.Count
		wanted := func(w *proto.Ware) bool { return w.Item.Item == s.Item }
		if len(bag.Stacks) > int(bag.Slots)/2 && !s.Worn && s.Heals == 0 && s.Item != t.Item &&
			slices.ContainsFunc(d.Buys, wanted) {
			b.do(client.Sell(s.Item, int64(s.Count)))
		}
	}
	need := func(w *proto.Ware) uint64 {
		if w.Item.Item == t.Item {
			return uint64(t.Need - t.Have)
		}
		return min(uint64(min(w.Item.Heals, 1)*(wantedHealing-min(healing, wantedHealing))), bag.Gold/w.Price)
	}
	wares := slices.DeleteFunc(slices.Clone(d.Sells), func(w *proto.Ware) bool { return need(w) == 0 })
	if len(wares) > 0 {
		ware := wares[max(slices.IndexFunc(wares, func(w *proto.Ware) bool { return w.Item.Item == t.Item }), 0)]
		b.do(client.Buy(ware.Item.Item, int64(need(ware))))
	}
}
