package tune

import "slices"

const (
	// growth is how many times as many bots each step has as the last.
	growth = 1.5
	// closeEnough is how many times as many bots a step may have as the last that held, with none tried between.
	closeEnough = 1.3
)

// ladder chooses the load of each trial. It climbs with one trial a step, narrows the gap in which the
// server stopped holding, and repeats the steps on both sides. One that then differs moves the knee, and
// it goes on from there.
type ladder struct {
	from, most, repeats int
}

// next returns how many bots to try with a count of shards, or 0 once its capacity is known.
func (l ladder) next(trials []Trial, shards int) int {
	fewer := slices.DeleteFunc(slices.Clone(trials), func(t Trial) bool { return t.Shards == shards })
	_, record := bestKnee(fewer)
	steps := Steps(trials, shards)
	if len(steps) == 0 {
		return max(l.from, record.held.Bots, record.next.Bots) // the first load that fewer shards did not carry
	}
	k, heaviest := kneeOf(steps), steps[len(steps)-1].Bots
	halfway := (k.held.Bots + k.next.Bots) / 2
	anyBroke := slices.ContainsFunc(trials, func(t Trial) bool { return !t.Held() })
	switch {
	case k.broke.Bots == 0 && heaviest < l.most:
		return min(max(int(float64(heaviest)*growth), heaviest+1), l.most)
	case k.held.Bots > 0 && halfway > k.held.Bots && float64(k.next.Bots) > closeEnough*float64(k.held.Bots):
		return halfway
	case k.broke.Bots > 0 && len(k.broke.Trials) < l.repeats:
		return k.broke.Bots
	case k.held.Bots > 0 && len(k.held.Trials) < l.repeats && anyBroke:
		return k.held.Bots
	case k.held.Bots == 0 && record.held.Bots > 0 && record.held.Bots < steps[0].Bots:
		return record.held.Bots // to see whether it does as well as fewer shards
	}
	return 0
}

// counts returns the counts of shards that were tried, the least first.
func counts(trials []Trial) (all []int) {
	for _, t := range trials {
		all = append(all, t.Shards)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// bestKnee returns the fewest shards that held the most bots, and their knee. It is 0 shards if none held.
func bestKnee(trials []Trial) (shards int, best knee) {
	for _, count := range counts(trials) {
		if k := kneeOf(Steps(trials, count)); k.held.Bots > best.held.Bots {
			shards, best = count, k
		}
	}
	return shards, best
}
