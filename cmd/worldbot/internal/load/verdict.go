package load

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Result is what a verdict comes to.
type Result string

// The results.
const (
	Passed Result = "passed"
	Failed Result = "failed"
	// Inconclusive says that nothing failed, but that the figures do not show that all is well.
	Inconclusive Result = "inconclusive"
)

// Verdict is the one value that the terminal, the page, the JSON and the exit status all show.
type Verdict struct {
	Result Result `json:"verdict"`
	Reason string `json:"reason"`
}

// NewVerdict is failed if there are failures, or else inconclusive if there are doubts, or else passed.
// A failure's reason has the doubts too, since they may explain it.
func NewVerdict(failures, doubts []string, whyPassed string) Verdict {
	switch reason := strings.Join(slices.Concat(failures, doubts), "; "); {
	case len(failures) > 0:
		return Verdict{Failed, reason}
	case len(doubts) > 0:
		return Verdict{Inconclusive, reason}
	}
	return Verdict{Passed, whyPassed}
}

// Sentence returns the verdict as people read it.
func (v Verdict) Sentence() string {
	word := map[Result]string{Passed: "Passed", Failed: "Failed", Inconclusive: "Inconclusive"}[v.Result]
	return word + ": " + v.Reason + "."
}

// minOverlap is the share of a merged report's time in which all its runs must have been playing.
const minOverlap = 0.8

// Judge checks the thresholds against the figures as they are now, and sets the verdict.
func (r *Report) Judge(thresholds []Threshold) {
	r.Thresholds = nil
	for _, t := range thresholds {
		r.Thresholds = append(r.Thresholds, t.check(r))
	}
	r.Verdict = r.Reach()
}

// Reach returns the verdict that the figures and the thresholds' outcomes come to.
func (r *Report) Reach() Verdict {
	why := "no bot was lost, and the server broke no rule"
	if len(r.Thresholds) > 0 {
		why = "every threshold held, " + why
	}
	return NewVerdict(r.failures(), r.Doubts(), why)
}

// SetsOutToProve reports whether the run has thresholds, or has yet to show that a quest can be done. Any other
// asks only that nothing fails, so it may be ended with Ctrl-C or run on a busy machine.
func (r *Report) SetsOutToProve() bool {
	problem, _ := r.questProblem()
	return len(r.Thresholds) > 0 || problem != ""
}

// Failure returns what has failed, a line for each thing, or nil.
func (r *Report) Failure() error {
	if failures := r.failures(); len(failures) > 0 {
		return errors.New(strings.Join(failures, "\n"))
	}
	return nil
}

func (r *Report) failures() (all []string) {
	add := func(format string, values ...any) { all = append(all, fmt.Sprintf(format, values...)) }
	if missing := max(r.Bots.Requested-r.Bots.Online, r.Bots.Failed); missing > 0 {
		add("%d of %d bots failed or were not online at the end", missing, max(r.Bots.Requested, r.Bots.Peak))
	}
	if r.Bots.Queued > 0 {
		add("%d were still queued for a full map, so raise shards.capacity or shards.max", r.Bots.Queued)
	}
	for _, o := range r.Thresholds {
		if !o.Held {
			add("broke %s", o)
		}
	}
	all = append(all, r.failedChecks()...)
	if r.Unfinished {
		add("the wipe ended before every bot had died and come back")
	}
	if d := r.Dungeons; d.Finished < d.Bots {
		add("%d of %d bots did not finish their dungeon", d.Bots-d.Finished, d.Bots)
	}
	if problem, certain := r.questProblem(); certain {
		all = append(all, problem)
	}
	if r.ViolationCount > 0 {
		add("the server broke the protocol's rules %d times", r.ViolationCount)
	}
	return all
}

// Doubts lists why the figures may not show what the server can do.
func (r *Report) Doubts() (all []string) {
	if r.CutShort {
		all = append(all, "the run was stopped before the end of its plan")
	}
	if !r.Valid {
		all = append(all, "the figures are not valid, as "+r.InvalidBecause)
	}
	if doubt := r.degradedDoubt(); doubt != "" {
		all = append(all, doubt)
	}
	if shared := Overlap(r.Runs).Seconds(); len(r.Runs) > 1 && shared < minOverlap*r.Seconds {
		all = append(all, fmt.Sprintf("the runs were all playing for only %.1f of the %.1f s", shared, r.Seconds))
	}
	if problem, certain := r.questProblem(); problem != "" && !certain {
		all = append(all, problem)
	}
	return all
}

// Overlap returns for how long all the runs were playing. It is negative if one ended before another began.
func Overlap(runs []Part) time.Duration {
	if len(runs) == 0 {
		return 0
	}
	lastToStart := slices.MaxFunc(runs, func(a, b Part) int { return a.Started.Compare(b.Started) })
	firstToEnd := slices.MinFunc(runs, func(a, b Part) int { return a.End().Compare(b.End()) })
	return firstToEnd.End().Sub(lastToStart.Started)
}

// ListCounts returns counts by name as text, such as "2 bag_full, 1 too_far".
func ListCounts(counts map[string]int) string {
	var parts []string
	for _, name := range sortedKeys(counts) {
		parts = append(parts, fmt.Sprint(counts[name], " ", name))
	}
	return strings.Join(parts, ", ")
}
