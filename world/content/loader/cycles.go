package loader

import "github.com/tickhold/tickhold/world/content"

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
