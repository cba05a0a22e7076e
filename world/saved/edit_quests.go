package saved

import (
	"cmp"
	"slices"

	"github.com/tickhold/tickhold/world/content"
)

// StepChange is a character's move to another step because of an edit.
type StepChange struct {
	// Progress is the outcome.
	Progress
	// From is the step that it was on, and HadKills what it had there.
	From     content.StepMark
	HadKills int
	// Gone is set if the quest no longer has that step. Otherwise the step now asks for no more than was done.
	Gone bool
}

// Fits reports whether p counts in the steps that q has. If not, it is from a later edition, and waits for that.
func (p Progress) Fits(q *content.Quest) bool {
	return p.Plan == q.Plan || p.Plan != nil && slices.Equal(p.Plan.Steps, q.Plan.Steps)
}

// following returns the numbers of the steps after p's own, in the order in which they are to be done.
func (p Progress) following() (numbers []int) {
	if len(p.Plan.Next) > 0 {
		return p.Plan.Next
	}
	for n := p.Step + 1; n <= len(p.Plan.Steps); n++ {
		numbers = append(numbers, n)
	}
	return numbers
}

// at returns p at the first of some steps of q, with the others to follow.
func (p Progress) at(q *content.Quest, steps []int) Progress {
	p.Step, p.Plan = steps[0], q.Plan
	if !slices.Equal(p.following(), steps[1:]) {
		p.Plan = &content.Plan{Steps: q.Plan.Steps, Next: steps[1:]}
	}
	return p
}

// Advanced returns p at the start of its next step, which it must have.
func (p Progress) Advanced(q *content.Quest) Progress {
	p.Kills = 0
	return p.at(q, p.following())
}

// withPlan takes progress that has only the number of its step to be from q as it is now.
func (p Progress) withPlan(q *content.Quest) Progress {
	p.Step, p.Plan = min(p.Step, len(q.Steps)), q.Plan
	if p.Kills == 0 || q.Step(p.Step).Kill != "" {
		return p
	}
	// Its kills show that the steps have moved, and that it was on the nearest one that takes so many.
	nearest, away := 0, func(step int) int { return max(step-p.Step, p.Step-step) }
	for i, s := range q.Steps {
		if s.Kill != "" && s.Count > p.Kills && (nearest == 0 || away(i+1) < away(nearest)) {
			nearest = i + 1
		}
	}
	if nearest == 0 {
		p.Kills = 0
	} else {
		p.Step = nearest
	}
	return p
}

// followSteps returns p, whose steps had these marks, on the steps that q has now. It keeps its step and its
// kills, does no step twice, and skips none that it had yet to do. Of new steps it gets those after its own.
func (p Progress) followSteps(q *content.Quest, old []content.StepMark) (Progress, *StepChange) {
	if slices.Equal(old, q.Plan.Steps) {
		return p.at(q, append([]int{p.Step}, p.following()...)), nil
	}
	now := content.MatchSteps(old, q.Plan.Steps)
	steps := p.stepsLeft(now, len(q.Steps))
	if p.Step > len(old) { // it was on the quest's Return
		return p.at(q, steps), nil
	}
	change := &StepChange{From: old[p.Step-1], HadKills: p.Kills, Gone: now[p.Step] == 0}
	p = p.at(q, steps)
	switch s := q.Step(p.Step); {
	case change.Gone:
		p.Kills = 0
	case s.Kill != "" && p.Kills >= s.Count:
		p = p.Advanced(q)
	default:
		return p, nil
	}
	change.Progress = p
	return p, change
}

// stepsLeft returns the steps that p has to do of a quest that now has so many, the current one first. now has the
// new number of each old step. The list ends at an NPC: with the last step, or else with the quest's Return.
func (p Progress) stepsLeft(now []int, count int) (steps []int) {
	isNew := func(n int) bool { return n <= count && !slices.Contains(now, n) }
	own := 0
	if p.Step < len(now) {
		own = now[p.Step]
	}
	first := own + 1 // of the new steps that are to be done
	if own == 0 {
		// It goes on after the nearest step that is still there. New steps take the places of gone ones in order.
		before, replaced := min(p.Step, len(now))-1, 0
		for ; before > 0 && now[before] == 0; before-- {
			replaced++
		}
		for first = now[before] + 1; replaced > 0 && isNew(first); replaced-- {
			first++
		}
	}
	for n := first; n <= count; n++ {
		if isNew(n) {
			steps = append(steps, n)
		}
	}
	for _, n := range p.following() {
		if n < len(now) && now[n] != 0 {
			steps = append(steps, now[n])
		}
	}
	slices.Sort(steps)
	if own != 0 {
		steps = slices.Insert(steps, 0, own)
	}
	if len(steps) == 0 || steps[len(steps)-1] != count {
		steps = append(steps, count+1)
	}
	return steps
}

// followQuests gives c's quests the names and the steps that they have in w.
func (c *Character) followQuests(w *content.World) (changes []StepChange) {
	quests := c.renamedQuests(w)
	for i, p := range quests {
		q := w.Quest(p.Quest)
		if q == nil || p.Step == 0 || p.Plan == q.Plan {
			if p.Plan != nil && q == nil { // its names must keep up, in case the quest comes back
				quests[i].Plan = &content.Plan{Steps: w.CurrentMarks(p.Plan.Steps, c.Edition), Next: p.Plan.Next}
			}
			continue
		}
		if p.Plan == nil {
			quests[i] = p.withPlan(q)
			continue
		}
		var change *StepChange
		quests[i], change = p.followSteps(q, w.CurrentMarks(p.Plan.Steps, c.Edition))
		if change != nil {
			changes = append(changes, *change)
		}
	}
	c.Quests = quests
	return changes
}

// renamedQuests returns a copy of c's quests with the names that they have in w. Two that have become one are merged.
func (c *Character) renamedQuests(w *content.World) (quests []Progress) {
	index := make(map[string]int, len(c.Quests))
	for _, p := range c.Quests {
		p.Quest = w.CurrentName(content.QuestThing, p.Quest, c.Edition)
		at, twice := index[p.Quest]
		if !twice {
			index[p.Quest], quests = len(quests), append(quests, p)
			continue
		}
		finished := p.Finished + quests[at].Finished
		if q := w.Quest(p.Quest); finished > 0 && q != nil && !q.Repeatable {
			p = Progress{Quest: p.Quest}
		} else if cmp.Or(quests[at].Step-p.Step, quests[at].Kills-p.Kills) > 0 {
			p = quests[at]
		}
		p.Finished = finished
		quests[at] = p
	}
	return quests
}
