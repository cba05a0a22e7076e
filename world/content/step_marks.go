package content

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// StepMark is what a save keeps of a step, so that the step can be found again after its quest is edited.
type StepMark struct {
	Kill    string `json:"kill,omitempty"`
	Collect string `json:"collect,omitempty"`
	Talk    string `json:"talk,omitempty"`
	Count   int    `json:"count,omitempty"`
	// Text is empty unless the author wrote it.
	Text string `json:"text,omitempty"`
	// Details is a checksum of "says" and "at", or 0 if the step has neither.
	Details uint32 `json:"details,omitempty"`
	// Added marks the return to the giver that ends a quest whose own steps do not end at an NPC.
	Added bool `json:"added,omitempty"`
}

// Plan is the steps of a quest as they were when a character was last on it. It is never changed in place.
type Plan struct {
	Steps []StepMark `json:"steps"`
	// Next lists the steps after the character's own, from 1, if an edit has made those other than all that
	// follow it. The number after the quest's last is its [Quest.Return].
	Next []int `json:"next,omitempty"`
}

// Step returns the step with a number from 1, or after the last one, the quest's Return.
func (q *Quest) Step(number int) *Step {
	if number > len(q.Steps) {
		return &q.Return
	}
	return &q.Steps[number-1]
}

// CurrentMarks returns marks from an earlier edition with the names that w has. It does not change the original.
func (w *World) CurrentMarks(marks []StepMark, edition int) []StepMark {
	marks = slices.Clone(marks)
	for i := range marks {
		m := &marks[i]
		m.Kill, m.Collect = w.CurrentName(MobThing, m.Kill, edition), w.CurrentName(ItemThing, m.Collect, edition)
		m.Talk = w.CurrentName(NPCThing, m.Talk, edition)
	}
	return marks
}

func (m StepMark) scripted() bool { return m.Kill == "" && m.Collect == "" && m.Talk == "" }

// similarity is 0 if two steps have different goals, and otherwise higher the more they share.
func similarity(a, b StepMark) int {
	if a.Kill != b.Kill || a.Collect != b.Collect || a.Collect == "" && a.Talk != b.Talk {
		return 0
	}
	score := 1 + sharedWords(a.Text, b.Text)
	for _, same := range []bool{a.Talk == b.Talk, a.Count == b.Count, a.Details == b.Details, a.Added == b.Added} {
		if same {
			score += 20
		}
	}
	return score
}

// sharedWords returns the percentage of their words that two texts share.
func sharedWords(a, b string) int {
	if a == b {
		return 100
	}
	ours, theirs := words(a), words(b)
	shared := 0
	for _, word := range ours {
		if slices.Contains(theirs, word) {
			shared++
		}
	}
	return 100 * shared / max(len(ours), len(theirs), 1)
}

// stepMatch pairs the steps of two versions of a quest. Steps are numbered from 1, and 0 is no partner.
type stepMatch struct {
	old, now     []StepMark
	toNow, toOld []int
}

// MatchSteps returns, by the number of each old step, the number that it has now, or 0 if it is gone.
func MatchSteps(old, now []StepMark) []int {
	m := stepMatch{old, now, make([]int, len(old)+1), make([]int, len(now)+1)}
	m.pairUnique(func(s StepMark) StepMark { return s })
	m.pairUnique(func(s StepMark) StepMark { return StepMark{Kill: s.Kill, Collect: s.Collect, Text: s.Text} })
	m.pairInOrder()
	m.pairMoved()
	return m.toNow
}

func (m *stepMatch) pair(i, j int) { m.toNow[i], m.toOld[j] = j, i }

// score is the similarity of two steps, or 0 if either has a partner.
func (m *stepMatch) score(i, j int) int {
	if m.toNow[i] != 0 || m.toOld[j] != 0 {
		return 0
	}
	return similarity(m.old[i-1], m.now[j-1])
}

// pairUnique pairs, wherever they stand, the steps that are alone in each version in having some trait.
func (m *stepMatch) pairUnique(trait func(StepMark) StepMark) {
	index := func(steps []StepMark) map[StepMark][]int {
		numbers := map[StepMark][]int{}
		for i, s := range steps {
			numbers[trait(s)] = append(numbers[trait(s)], i+1)
		}
		return numbers
	}
	now := index(m.now)
	for key, old := range index(m.old) {
		if len(old) == 1 && len(now[key]) == 1 && m.score(old[0], now[key][0]) > 0 {
			m.pair(old[0], now[key][0])
		}
	}
}

// pairInOrder pairs the rest as a diff would, so that steps which are alike are told apart by their neighbours.
func (m *stepMatch) pairInOrder() {
	const pairedAlready = 1000 // above any similarity
	worth := func(i, j int) int {
		if m.toNow[i] == j {
			return pairedAlready
		}
		return m.score(i, j)
	}
	// best[i][j] is the most that the steps from i and from j on can be worth.
	best := make([][]int, len(m.old)+2)
	for i := len(m.old) + 1; i > 0; i-- {
		best[i] = make([]int, len(m.now)+2)
		for j := len(m.now); j > 0 && i <= len(m.old); j-- {
			best[i][j] = max(best[i+1][j], best[i][j+1], best[i+1][j+1]+worth(i, j))
		}
	}
	for i, j := 1, 1; i <= len(m.old) && j <= len(m.now); {
		switch gain := worth(i, j); {
		case gain > 0 && best[i][j] == best[i+1][j+1]+gain:
			m.pair(i, j)
			i, j = i+1, j+1
		case best[i][j] == best[i+1][j]:
			i++
		default:
			j++
		}
	}
}

// pairMoved pairs the steps that were both moved and changed. One that a script ends has no goal to go by,
// so it must have kept half of its words.
func (m *stepMatch) pairMoved() {
	var pairs [][3]int
	for i, old := range m.old {
		for j, now := range m.now {
			if score := m.score(i+1, j+1); score > 0 && (!old.scripted() || sharedWords(old.Text, now.Text) >= 50) {
				pairs = append(pairs, [3]int{score, i + 1, j + 1})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b [3]int) int { return cmp.Compare(b[0], a[0]) })
	for _, p := range pairs {
		if m.score(p[1], p[2]) > 0 {
			m.pair(p[1], p[2])
		}
	}
}

// words splits a text or a name at spaces and punctuation.
func words(text string) []string {
	return strings.FieldsFunc(Key(text), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) })
}
