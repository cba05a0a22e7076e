package load

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/proto"
)

// Quest is how the bots fared with one quest.
type Quest struct {
	Started  int `json:"started"`
	Finished int `json:"finished"`
	// Stuck is the bots of those Steps that are stuck.
	Stuck int `json:"stuck"`
	// Steps is where the bots were at the end: the stuck first, and then the most bots first.
	Steps []QuestStep `json:"steps,omitempty"`
}

// QuestStep is the bots that were at the same point of a quest, for the same reason.
type QuestStep struct {
	Step string `json:"step"`
	// Map is where the step is to be done, if the journal says.
	Map  string `json:"map,omitempty"`
	Bots int    `json:"bots"`
	// Setback is why they last left it for a while, and Stuck says that trying again is unlikely to help.
	Setback string `json:"setback,omitempty"`
	Stuck   bool   `json:"stuck"`
	// Seconds is the longest that one of them has got no further.
	Seconds float64 `json:"seconds"`
}

// String says where the bots were, and what had stopped them.
func (s QuestStep) String() string {
	text := fmt.Sprintf("%d at %q", s.Bots, s.Step)
	if s.Map != "" {
		text += " in " + s.Map
	}
	if s.Setback != "" {
		return text + ": each " + s.Setback
	}
	return text + fmt.Sprintf(", for up to %.0f s", s.Seconds)
}

// Plus returns the sum of two sets of bots.
func (q Quest) Plus(other Quest) Quest {
	sum := Quest{q.Started + other.Started, q.Finished + other.Finished, q.Stuck + other.Stuck, slices.Clone(q.Steps)}
	for _, step := range other.Steps {
		at := slices.IndexFunc(sum.Steps, func(s QuestStep) bool {
			return s.Step == step.Step && s.Map == step.Map && s.Setback == step.Setback
		})
		if at < 0 {
			sum.Steps = append(sum.Steps, step)
			continue
		}
		sum.Steps[at].Bots += step.Bots
		sum.Steps[at].Seconds = max(sum.Steps[at].Seconds, step.Seconds)
	}
	stuck := func(s QuestStep) int {
		if s.Stuck {
			return s.Bots
		}
		return 0
	}
	slices.SortFunc(sum.Steps, func(a, b QuestStep) int {
		return cmp.Or(stuck(b)-stuck(a), b.Bots-a.Bots, cmp.Compare(a.Step, b.Step), cmp.Compare(a.Setback, b.Setback))
	})
	return sum
}

// AllQuests returns the sum of all quests.
func (r *Report) AllQuests() (sum Quest) {
	for _, name := range sortedKeys(r.QuestsByName) {
		sum = sum.Plus(r.QuestsByName[name])
	}
	return sum
}

// questProblem says why the scenario quest finished none, if so. It is certain if no bot was getting anywhere.
func (r *Report) questProblem() (problem string, certain bool) {
	if r.QuestBots == 0 || r.Quests > 0 {
		return "", false
	}
	steps := r.AllQuests().Steps
	switch {
	case len(steps) == 0:
		return "no bot had a quest to do, as the world has none or these bots have done all; " +
			"another --name gives new bots", false
	case slices.ContainsFunc(steps, func(s QuestStep) bool { return !s.Stuck }):
		return fmt.Sprintf("no bot finished a quest in %.0f s, though some were still trying", r.Seconds), false
	}
	return "no bot can finish a quest, with " + steps[0].String(), true
}

// questLog follows one bot's quests, across its connections.
type questLog struct {
	journal *proto.Journal
	// open has the bot's tasks, and the quests that it has set out to start, by quest.
	open map[string]openTask
}

type openTask struct {
	*proto.Task
	since   time.Time
	setback string
	stuck   bool
}

func sameStep(a, b *proto.Task) bool {
	return a.Quest == b.Quest && a.Text == b.Text && a.Goal == b.Goal && a.Have == b.Have
}

func hasQuest(tasks []*proto.Task, quest string) bool {
	return slices.ContainsFunc(tasks, func(t *proto.Task) bool { return t.Quest == quest })
}

// noteJournal counts what has been started and finished since the bot's last journal.
func (l *questLog) noteJournal(r *Report, j *proto.Journal) {
	if l.journal != nil {
		countQuests(r, l.journal, j)
	}
	l.journal = j
	maps.DeleteFunc(l.open, func(_ string, old openTask) bool { return !l.lists(old.Task) })
	for _, t := range j.Tasks {
		l.begin(t)
	}
}

func countQuests(r *Report, before, now *proto.Journal) {
	add := func(quest string, q Quest) { r.QuestsByName[quest] = r.QuestsByName[quest].Plus(q) }
	finished := max(0, int(now.Finished)-int(before.Finished))
	r.Quests += finished
	for _, t := range now.Tasks {
		if !hasQuest(before.Tasks, t.Quest) {
			add(t.Quest, Quest{Started: 1})
		}
	}
	// A journal says only how many were finished. They are those that have left it.
	for _, t := range before.Tasks {
		if finished > 0 && !hasQuest(now.Tasks, t.Quest) {
			add(t.Quest, Quest{Finished: 1})
			finished--
		}
	}
}

// lists reports whether the latest journal has the task, at the same point.
func (l *questLog) lists(task *proto.Task) bool {
	same := func(t *proto.Task) bool { return sameStep(t, task) }
	return slices.ContainsFunc(l.journal.GetTasks(), same) || slices.ContainsFunc(l.journal.GetLeads(), same)
}

func (l *questLog) begin(t *proto.Task) {
	if l.open == nil {
		l.open = map[string]openTask{}
	}
	if _, begun := l.open[t.Quest]; !begun {
		l.open[t.Quest] = openTask{Task: t, since: time.Now()}
	}
}

// noteTask takes a note of the kind [bot.Questing]. A setback stands until the quest moves.
func (l *questLog) noteTask(n bot.Note) {
	if !l.lists(n.Task) {
		return
	}
	if n.Detail == "" { // it is no longer on its way to start any other
		maps.DeleteFunc(l.open, func(quest string, t openTask) bool {
			return quest != n.Task.Quest && t.setback == "" && !hasQuest(l.journal.Tasks, quest)
		})
	}
	l.begin(n.Task)
	if t := l.open[n.Task.Quest]; n.Detail != "" && (n.Failed || !t.stuck) {
		t.setback, t.stuck = n.Detail, n.Failed
		l.open[n.Task.Quest] = t
	}
}

// addSteps adds where the bot is now.
func (l *questLog) addSteps(quests map[string]Quest) {
	for name, t := range l.open {
		one := Quest{Steps: []QuestStep{{
			Step: l.describe(t.Task), Map: t.Place.GetMap(), Bots: 1,
			Setback: t.setback, Stuck: t.stuck, Seconds: time.Since(t.since).Seconds(),
		}}}
		if t.stuck {
			one.Stuck = 1
		}
		quests[name] = quests[name].Plus(one)
	}
}

func (l *questLog) describe(t *proto.Task) string {
	switch {
	case !hasQuest(l.journal.Tasks, t.Quest):
		return "get it from " + cmp.Or(t.Target, "its giver")
	case t.Goal == proto.Task_TALK:
		return "talk to " + t.Target
	case t.Goal == proto.Task_KILL && t.Target != "":
		return fmt.Sprintf("kill %d %s", t.Need, t.Target)
	case t.Goal == proto.Task_COLLECT:
		return fmt.Sprintf("collect %d %s", t.Need, t.Item)
	}
	return t.Text
}
