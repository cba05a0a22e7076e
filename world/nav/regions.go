package nav

// regions tells which free cells no wall separates. It keeps a label for each run of free cells in a row.
type regions struct {
	starts rankedSet // the first node of each run
	labels []int32   // by run
}

func (r *regions) of(node int32) int32 { return r.labels[r.starts.rank(node)] }

// findRegions joins the runs that touch from one row to the next. Diagonal steps join nothing more, as they cut no
// corners.
func findRegions(g *Grid) regions {
	starts := newBitset(len(g.nodes))
	for i, n := range g.nodes {
		if n.flags&isFree != 0 && n.steps&(1<<west) == 0 {
			starts.add(int32(i))
		}
	}
	r := regions{starts: starts.ranked()}
	r.labels = make([]int32, r.starts.size)
	for run := range r.labels {
		r.labels[run] = int32(run)
	}
	for i, n := range g.nodes {
		// Where the step to the north-west is possible, the cell to the west has already joined the same two runs.
		if n.steps&(1<<north|1<<northWest) == 1<<north {
			a, b := r.root(r.starts.rank(int32(i))), r.root(r.starts.rank(int32(i)-g.width))
			r.labels[max(a, b)] = min(a, b)
		}
	}
	for run, earlier := range r.labels {
		r.labels[run] = r.labels[earlier]
	}
	return r
}

// root returns the first of the runs that are so far joined to a run.
func (r *regions) root(run int32) int32 {
	for r.labels[run] != run {
		r.labels[run] = r.labels[r.labels[run]]
		run = r.labels[run]
	}
	return run
}
