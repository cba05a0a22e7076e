package reportfile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	hdr "github.com/HdrHistogram/hdrhistogram-go"

	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
)

// Merge makes one report of runs that played at the same time. It judges the whole by the runs' thresholds,
// and by more.
func Merge(files []*File, more []string) (*File, error) {
	runs, err := listRuns(files)
	if err != nil {
		return nil, err
	}
	thresholds, err := gatherThresholds(files, more)
	if err != nil {
		return nil, err
	}
	end := slices.MaxFunc(runs, func(a, b load.Part) int { return a.End().Compare(b.End()) }).End()
	sum := &load.Report{
		Runs: runs, Started: runs[0].Started, Seconds: end.Sub(runs[0].Started).Seconds(), Valid: true,
		Violations: []load.Violation{}, Histograms: map[string]*hdr.Histogram{},
	}
	var scenarios []string
	for _, f := range files {
		scenarios = append(scenarios, f.Scenario)
		addBots(sum, f)
		addTotals(sum, f.Report)
		addNamed(sum, f.Report)
		addHistograms(sum, f.Report)
	}
	sum.Scenario = strings.Join(slices.Compact(slices.Sorted(slices.Values(scenarios))), " + ")
	sum.SetDurations(sum.Histograms)
	setMeans(sum, files)
	sum.Server = worstServer(files)
	sum.Timeline = mergeTimelines(sum, files)
	sum.Ramp = mergeRamps(sum, files)
	sum.Judge(thresholds)
	return Of(sum, ""), nil
}

// listRuns returns the runs of the files, the earliest first, if they belong together.
func listRuns(files []*File) (runs []load.Part, err error) {
	paths := map[load.Part]string{}
	for _, f := range files {
		if f.Encoded == nil || f.Started.IsZero() {
			err = errors.Join(err, fmt.Errorf("%s is from an older worldbot, or has been edited: it lacks the "+
				"histograms and the start time that true percentiles need; do the run again", f.Path))
			continue
		}
		parts := f.Runs
		if len(parts) == 0 {
			parts = []load.Part{{Name: f.Name, Started: f.Started, Seconds: f.Seconds, Bots: f.Bots.Peak}}
		}
		for _, run := range parts {
			run.Started = run.Started.UTC()
			if other, twice := paths[run]; twice {
				return nil, fmt.Errorf("%s and %s have the same run, whose bots would count twice", other, f.Path)
			}
			paths[run], runs = f.Path, append(runs, run)
		}
	}
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(runs, func(a, b load.Part) int { return a.Started.Compare(b.Started) })
	if shared := load.Overlap(runs); shared <= 0 {
		first := slices.MinFunc(runs, func(a, b load.Part) int { return a.End().Compare(b.End()) })
		return nil, fmt.Errorf("%s ended %v before %s began, so the server never carried both; "+
			"start the runs together, on machines whose clocks are right, or use \"worldbot compare\"",
			paths[first], (-shared).Round(100*time.Millisecond), paths[runs[len(runs)-1]])
	}
	return runs, nil
}

func gatherThresholds(files []*File, more []string) ([]load.Threshold, error) {
	var plan load.Plan
	seen := map[string]bool{}
	add := func(text string) error {
		if seen[text] {
			return nil
		}
		seen[text] = true
		return plan.AddThreshold(text)
	}
	for _, f := range files {
		for _, o := range f.Thresholds {
			if err := add(o.Threshold); err != nil {
				return nil, fmt.Errorf("%s: %w", f.Path, err)
			}
		}
	}
	for _, text := range more {
		if err := add(text); err != nil {
			return nil, err
		}
	}
	return plan.Thresholds, nil
}

// addBots adds a run's bots, and what became of them.
func addBots(sum *load.Report, f *File) {
	b := &sum.Bots
	b.Requested += f.Bots.Requested
	b.Online += f.Bots.Online
	b.Active += f.Bots.Active
	b.Failed += f.Bots.Failed
	b.Queued += f.Bots.Queued
	b.Peak += f.Bots.Peak
	sum.QuestBots += f.QuestBots
	sum.ViolationCount += f.ViolationCount
	sum.Violations = append(sum.Violations, f.Violations...)
	sum.Violations = sum.Violations[:min(len(sum.Violations), load.MaxViolations)]
	sum.Unfinished, sum.CutShort = sum.Unfinished || f.Unfinished, sum.CutShort || f.CutShort
	sum.WarmUp = max(sum.WarmUp, f.WarmUp)
	if sum.Valid && !f.Valid {
		sum.Valid, sum.InvalidBecause = false, "in "+f.Path+" "+f.InvalidBecause
	}
}

func addTotals(sum, r *load.Report) {
	sum.Handoffs += r.Handoffs
	sum.Crossings += r.Crossings
	sum.Kills += r.Kills
	sum.Deaths += r.Deaths
	sum.Resurrections += r.Resurrections
	sum.PickUps += r.PickUps
	sum.Trades += r.Trades
	sum.Quests += r.Quests
	sum.Casts += r.Casts
	sum.LinesHeard += r.LinesHeard
	sum.Returns.Checked += r.Returns.Checked
	sum.Returns.SetBack += r.Returns.SetBack
	sum.Returns.Unseen += r.Returns.Unseen
	sum.Dungeons.Parties += r.Dungeons.Parties
	sum.Dungeons.Shards += r.Dungeons.Shards
	sum.Dungeons.Bots += r.Dungeons.Bots
	sum.Dungeons.Finished += r.Dungeons.Finished
	sum.DeathsInOneTick = max(sum.DeathsInOneTick, r.DeathsInOneTick)
	share := r.Seconds / sum.Seconds
	sum.UpdatesPerSecond += share * r.UpdatesPerSecond
	sum.BytesPerSecond += share * r.BytesPerSecond
	sum.OwnCores += share * r.OwnCores
}

func addNamed(sum, r *load.Report) {
	plus := func(a, b int) int { return a + b }
	addByName(&sum.HandoffsByMap, r.HandoffsByMap, plus)
	addByName(&sum.KillsByMap, r.KillsByMap, plus)
	addByName(&sum.RevivalsByWay, r.RevivalsByWay, plus)
	addByName(&sum.Refusals, r.Refusals, plus)
	addByName(&sum.Failures, r.Failures, plus)
	addByName(&sum.Counts, r.Counts, plus)
	addByName(&sum.QuestsByName, r.QuestsByName, load.Quest.Plus)
	addByName(&sum.Checks, r.Checks, func(a, b load.Check) load.Check {
		first := cmp.Or(a.FirstFailure, b.FirstFailure)
		return load.Check{Passed: a.Passed + b.Passed, Failed: a.Failed + b.Failed, FirstFailure: first}
	})
}

func addHistograms(sum, r *load.Report) {
	addByName(&sum.Histograms, r.Histograms, func(all, one *hdr.Histogram) *hdr.Histogram {
		if all == nil {
			all = load.NewHistogram()
		}
		all.Merge(one)
		return all
	})
}

func addByName[V any](sum *map[string]V, more map[string]V, plus func(V, V) V) {
	if *sum == nil {
		*sum = map[string]V{}
	}
	for name, value := range more {
		(*sum)[name] = plus((*sum)[name], value)
	}
}

// setMeans weighs what each run's bots saw by their number.
func setMeans(sum *load.Report, files []*File) {
	var inCrowds float64
	for _, f := range files {
		bots := float64(f.Bots.Peak)
		sum.MeanSeen += f.MeanSeen * bots / float64(max(sum.Bots.Peak, 1))
		if f.Delivered > 0 {
			sum.Delivered, inCrowds = sum.Delivered+f.Delivered*bots, inCrowds+bots
		}
	}
	sum.Delivered /= max(inCrowds, 1)
}

// worstServer adds nothing up, as all runs watched the same server. Its figures are from the run that saw the
// most late ticks, but with the most degraded play that any run saw.
func worstServer(files []*File) (worst *load.Server) {
	var degraded float64
	var level int
	for _, f := range files {
		if f.Server == nil {
			continue
		}
		if worst == nil || f.Server.LateTicks > worst.LateTicks {
			worst = new(*f.Server)
		}
		degraded, level = max(degraded, f.Server.DegradedTicks), max(level, f.Server.MaxDegradation)
		worst.DegradedTicks, worst.MaxDegradation = degraded, level
	}
	return worst
}

// pointAt returns a run's point that is nearest to a second of the merged report, if it was playing then.
func (f *File) pointAt(sum *load.Report, second float64) (p Point, playing bool) {
	own := second - f.Started.Sub(sum.Started).Seconds()
	if len(f.Points) == 0 || own < 0 || own > f.Seconds {
		return p, false
	}
	distance := func(p Point) float64 { return math.Abs(p.Second - own) }
	return slices.MinFunc(f.Points, func(a, b Point) int { return cmp.Compare(distance(a), distance(b)) }), true
}

// sampleAt adds up the runs' bots and traffic. Its latencies are the slowest run's.
func sampleAt(sum *load.Report, files []*File, second float64) load.Sample {
	s := load.Sample{Second: second}
	slowest := func(l *load.Latency, p50, p99 float64) {
		if p99 > 0 {
			*l = load.Latency{Count: l.Count + 1, P50: max(l.P50, p50), P99: max(l.P99, p99)}
		}
	}
	for _, f := range files {
		p, playing := f.pointAt(sum, second)
		if !playing {
			continue
		}
		s.Online, s.Queued, s.BytesPerSecond = s.Online+p.Online, s.Queued+p.Queued, s.BytesPerSecond+p.BytesPerSecond
		slowest(&s.Command, p.CommandP50, p.CommandP99)
		slowest(&s.Handoff, p.HandoffP50, p.HandoffP99)
		addByName(&s.TimingP99, p.TimingP99, math.Max)
	}
	return s
}

func mergeTimelines(sum *load.Report, files []*File) (timeline []load.Sample) {
	step := math.Ceil(sum.Seconds / maxPoints)
	for second := step; second <= sum.Seconds; second += step {
		timeline = append(timeline, sampleAt(sum, files, second))
	}
	return timeline
}

// mergeRamps returns the limit that any run met first, with the bots that all had then.
func mergeRamps(sum *load.Report, files []*File) (first *load.Ramp) {
	for _, f := range files {
		if f.Ramp == nil {
			continue
		}
		ramp := *f.Ramp
		if ramp.Limit != load.NoLimit {
			ramp.AtSecond += f.Started.Sub(sum.Started).Seconds()
			others := slices.DeleteFunc(slices.Clone(files), func(other *File) bool { return other == f })
			ramp.AtBots += sampleAt(sum, others, ramp.AtSecond).Online
		}
		if first == nil || first.Limit == load.NoLimit || ramp.Limit != load.NoLimit && ramp.AtSecond < first.AtSecond {
			first = &ramp
		}
	}
	if first != nil {
		first.SetHeld(sum)
	}
	return first
}
