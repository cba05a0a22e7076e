package content

// questsInCycles returns the quests that come after themselves, however indirectly. They are the strongly
// connected components of After, which Tarjan's algorithm finds in one pass.
func (w *World) questsInCycles() map[*Quest]bool {
	var (
		inCycle, closed = map[*Quest]bool{}, map[*Quest]bool{}
		position        = map[*Quest]int{} // in open
		open            []*Quest
		visit           func(q *Quest) int
	)
	// visit returns the lowest position of an open quest that q needs, or else q's own.
	visit = func(q *Quest) int {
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
