package node

import (
	"math"
	"slices"
	"time"

	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/clock"
)

// windowSeconds is how far back [RecentTicks] goes.
const windowSeconds = 10

// RecentTicks describes a shard's ticks in the last 10 whole seconds or, if it had none there, in this second.
type RecentTicks struct {
	Ticks int `json:"ticks"`
	// Late counts those that were skipped, or that ended after the next was due.
	Late    int     `json:"late"`
	P99MS   float64 `json:"p99_ms"`
	WorstMS float64 `json:"worst_ms"`
	// PhaseMS is the mean time of each phase in a tick.
	PhaseMS map[string]float64 `json:"phase_ms"`
}

// tickWindow keeps the ticks of the last seconds. An exact p99 needs only the slowest 1% of them.
type tickWindow struct {
	keep    int // how many of its slowest ticks each second keeps
	seconds [windowSeconds + 1]windowSecond
}

type windowSecond struct {
	number      world.Time
	ticks, late int
	phases      phaseTimes
	slowest     []time.Duration // in rising order
}

func newTickWindow(rate clock.Rate) tickWindow {
	return tickWindow{keep: (int(rate)*windowSeconds+maxCatchUp)/100 + 1}
}

func (w *tickWindow) add(now world.Time, took time.Duration, phases *phaseTimes, late int) {
	s := &w.seconds[now/1000%(windowSeconds+1)]
	if s.number != now/1000 {
		*s = windowSecond{number: now / 1000, slowest: s.slowest[:0]}
	}
	s.ticks, s.late = s.ticks+1, s.late+late
	for p, d := range phases {
		s.phases[p] += d
	}
	if len(s.slowest) == w.keep {
		if took <= s.slowest[0] {
			return
		}
		s.slowest = slices.Delete(s.slowest, 0, 1)
	}
	at, _ := slices.BinarySearch(s.slowest, took)
	s.slowest = slices.Insert(s.slowest, at, took)
}

// summary returns nil if there were no ticks.
func (w *tickWindow) summary(now world.Time) *RecentTicks {
	if whole := w.between(now/1000-windowSeconds, now/1000-1); whole != nil {
		return whole
	}
	return w.between(now/1000, now/1000)
}

func (w *tickWindow) between(firstSecond, lastSecond world.Time) *RecentTicks {
	var all windowSecond
	for i := range w.seconds {
		s := &w.seconds[i]
		if s.number < firstSecond || s.number > lastSecond {
			continue
		}
		all.ticks, all.late, all.slowest = all.ticks+s.ticks, all.late+s.late, append(all.slowest, s.slowest...)
		for p, d := range s.phases {
			all.phases[p] += d
		}
	}
	if all.ticks == 0 {
		return nil
	}
	slices.Sort(all.slowest)
	last := len(all.slowest) - 1
	recent := &RecentTicks{
		Ticks: all.ticks, Late: all.late, PhaseMS: map[string]float64{},
		P99MS: milliseconds(all.slowest[max(0, last-all.ticks/100)]), WorstMS: milliseconds(all.slowest[last]),
	}
	for p, d := range all.phases {
		recent.PhaseMS[phaseName(p)] = milliseconds(d / time.Duration(all.ticks))
	}
	return recent
}

// milliseconds rounds to four decimals, which keeps the status of many shards short.
func milliseconds(d time.Duration) float64 { return math.Round(float64(d)/100) / 10_000 }
