package loader

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"

	"github.com/tickhold/tickhold/world/content"
)

// questLinker resolves the mobs, items, NPCs and places that quests refer to.
type questLinker struct {
	*state
	targets targets
}

func (l questLinker) linkQuests() {
	for _, q := range l.world.Quests {
		at, written := l.names.sources[q], slices.Clone(q.Steps)
		if q.Giver != "" {
			q.Source = l.npcTarget(&q.Giver, at("giver"))
		}
		for i := range q.After {
			l.names.checkReference("quest", &q.After[i], at("after"))
		}
		for i := range q.Rewards {
			l.names.checkReference("item", &q.Rewards[i].Item, at("rewards", strconv.Itoa(i+1), "item"))
		}
		for i := range q.Steps {
			l.linkStep(q, &q.Steps[i], func(path ...string) source {
				return at(append([]string{"steps", strconv.Itoa(i + 1)}, path...)...)
			})
		}
		if n := len(q.Steps); n == 0 || q.Steps[n-1].Talk == "" {
			if q.Giver == "" {
				l.report.add(Error, at("steps"),
					"%s has no giver to return to, so its last step must be to talk or to collect", q.Kind)
			}
			q.Steps = append(q.Steps, returnTo(q.Giver, q.Source))
		}
		markSteps(q, written)
	}
	inCycle := questsInCycles(l.world)
	for _, q := range l.world.Quests {
		if inCycle[q] {
			l.report.add(Error, l.names.sources[q]("after"), "%s comes after itself, so it can never begin", q.Kind)
		}
	}
}

func (l questLinker) linkStep(q *content.Quest, s *content.Step, at locator) {
	l.report.checkLength(s.Text, content.MaxLine, at("text"))
	l.report.checkLength(s.Says, content.MaxSpeech, at("says"))
	switch goals := min(len(s.Kill), 1) + min(len(s.Collect), 1) + min(len(s.Talk), 1); {
	case goals > 1:
		l.report.add(Error, at("kill"), "a step has only one of kill, collect and talk; make it two steps")
	case s.To != "" && s.Collect == "":
		l.report.add(Error, at("to"), `only a step with "collect" can have "to"`)
	case s.Kill != "":
		l.names.checkReference("mob", &s.Kill, at("kill"))
		s.Quarry = l.targets.mobs[s.Kill]
		s.Text = cmp.Or(s.Text, clipped("Kill "+s.Quarry.Name, content.MaxLine))
	case s.Collect != "":
		l.linkCollection(q, s, at)
	case s.Talk != "":
		s.Listener = l.npcTarget(&s.Talk, at("talk"))
		s.Text = cmp.Or(s.Text, "Talk to "+s.Listener.Name)
	case s.Text == "":
		l.report.add(Error, at("count"), "a step needs kill, collect or talk, or a text if a script ends it")
	}
	if s.At.Map == "" {
		return
	}
	if place, ok := l.maps.require(s.At, at("at"), "the step"); ok {
		s.Quarry.Place = &place
	}
}

func (l questLinker) linkCollection(q *content.Quest, s *content.Step, at locator) {
	l.names.checkReference("item", &s.Collect, at("collect"))
	s.Talk, s.Listener = q.Giver, q.Source
	if s.To != "" {
		s.Listener = l.npcTarget(&s.To, at("to"))
		s.Talk = s.To
	} else if q.Giver == "" {
		l.report.add(Error, at("collect"), `%s has no giver, so the step needs "to"`, q.Kind)
	}
	s.Quarry = l.targets.items[s.Collect]
	name := s.Collect
	if item := l.world.Item(s.Collect); item != nil {
		name = item.Name
	}
	s.Text = cmp.Or(s.Text, "Bring "+name+" to "+s.Listener.Name)
}

func (l questLinker) npcTarget(kind *string, at source) content.Target {
	l.names.checkReference("npc", kind, at)
	npc := l.world.NPCs[*kind]
	if npc == nil {
		return content.Target{}
	}
	return content.Target{Name: npc.Name, Place: l.npcPlaces[npc]}
}

// returnTo makes a step that only leads back to an NPC.
func returnTo(kind string, npc content.Target) content.Step {
	return content.Step{Talk: kind, Count: 1, Text: "Return to " + npc.Name, Listener: npc}
}

// markSteps gives a linked quest its Plan and its Return. written has the steps as they were before linking.
func markSteps(q *content.Quest, written []content.Step) {
	q.Plan = &content.Plan{}
	for i, s := range q.Steps {
		mark := content.StepMark{
			Kill: s.Kill, Collect: s.Collect, Talk: s.Talk, Count: s.Count, Added: i >= len(written),
		}
		if !mark.Added {
			mark.Text = written[i].Text
		}
		if s.Says != "" || s.At.Map != "" {
			mark.Details = crc32.ChecksumIEEE(fmt.Append(nil, s.Says, s.At))
		}
		q.Plan.Steps = append(q.Plan.Steps, mark)
	}
	last := q.Steps[len(q.Steps)-1]
	q.Return = returnTo(last.Talk, last.Listener)
}

// questsInCycles returns the quests that come after themselves, however indirectly. They are the strongly
// connected components of After, which Tarjan's algorithm finds in one pass.
func questsInCycles(w *content.World) map[*content.Quest]bool {
	var (
		inCycle, closed = map[*content.Quest]bool{}, map[*content.Quest]bool{}
		position        = map[*content.Quest]int{} // in open
		open            []*content.Quest
		visit           func(q *content.Quest) int
	)
	// visit returns the lowest position of an open quest that q needs, or else q's own.
	visit = func(q *content.Quest) int {
		if at, seen := position[q]; seen {
			return at
		}
		own := len(open)
		position[q], open = own, append(open, q)
		lowest := own
		for _, kind := range q.After {
			if before := w.Quest(kind); before == q {
				inCycle[q] = true
			} else if before != nil && !closed[before] {
				lowest = min(lowest, visit(before))
			}
		}
		if lowest == own {
			for _, member := range open[own:] {
				closed[member], inCycle[member] = true, inCycle[member] || len(open) > own+1
			}
			open = open[:own]
		}
		return lowest
	}
	for _, q := range w.Quests {
		visit(q)
	}
	return inCycle
}
