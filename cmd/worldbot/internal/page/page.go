// Package page writes a run's report as one HTML page, with no scripts and
// nothing to fetch.
package page

import (
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/world/content"
)

//go:embed page.html
var source string

var layout = template.Must(template.New("page").Funcs(template.FuncMap{"text": content.Printable}).Parse(source))

// Write writes the page of a report, with its summary in plain text.
func Write(w io.Writer, r *load.Report, summary string) error {
	own := func(name string, read func(load.Sample) float64) series {
		s := series{Name: name}
		for _, sample := range r.Timeline {
			s.points = append(s.points, point{sample.Second, read(sample)})
		}
		return s
	}
	percentiles := func(of func(load.Sample) load.Latency) []series {
		ifAny := func(read func(load.Latency) float64) func(load.Sample) float64 {
			return func(s load.Sample) float64 {
				if of(s).Count == 0 {
					return math.NaN()
				}
				return read(of(s))
			}
		}
		return []series{
			own("p50", ifAny(func(l load.Latency) float64 { return l.P50 })),
			own("p99", ifAny(func(l load.Latency) float64 { return l.P99 })),
		}
	}
	charts := []chart{
		draw("Bots", r.Seconds,
			own("online", func(s load.Sample) float64 { return float64(s.Online) }),
			own("queued", func(s load.Sample) float64 { return float64(s.Queued) })),
		draw("Traffic to the bots, kB a second", r.Seconds,
			own("received", func(s load.Sample) float64 { return s.BytesPerSecond / 1000 })),
		draw("Command latency, ms", r.Seconds, percentiles(func(s load.Sample) load.Latency { return s.Command })...),
		draw("Handoff latency, ms", r.Seconds, percentiles(func(s load.Sample) load.Latency { return s.Handoff })...),
	}
	if len(r.Timings) > 0 {
		var timings []series
		for _, name := range slices.Sorted(maps.Keys(r.Timings)) {
			timings = append(timings, own(name, func(s load.Sample) float64 {
				if p99, measured := s.TimingP99[name]; measured {
					return p99
				}
				return math.NaN()
			}))
		}
		charts = append(charts, draw("The scripts' timings at p99, ms", r.Seconds, timings...))
	}
	if slices.ContainsFunc(r.Timeline, func(s load.Sample) bool { return s.Server != nil }) {
		charts = append(charts,
			draw("Tick time of each shard, ms", r.Seconds,
				perShard(r, func(s load.ShardSample) float64 { return s.TickMS })...),
			draw("Characters in each shard", r.Seconds,
				perShard(r, func(s load.ShardSample) float64 { return float64(s.Characters) })...))
	}
	if r.Server.Degraded() != "" && len(r.Runs) == 0 {
		charts = append(charts, draw("Degradation of each shard, from 0 to 4", r.Seconds,
			perShard(r, func(s load.ShardSample) float64 { return float64(s.Degradation) })...))
	}
	values := map[string]any{"Report": r, "Summary": summary, "Charts": charts}
	if r.Ramp != nil && r.Ramp.Limit != load.NoLimit {
		values["LimitAt"] = math.Round(left + (right-left)*min(1, r.Ramp.AtSecond/r.Seconds))
	}
	return layout.Execute(w, values)
}

// perShard returns a series for each shard, the most populous first.
func perShard(r *load.Report, read func(load.ShardSample) float64) (all []series) {
	points, population := map[string][]point{}, map[string]int{}
	for i, sample := range r.Timeline {
		if sample.Server == nil {
			continue
		}
		for _, s := range sample.Server.Shards {
			name := s.Name()
			if had := points[name]; len(had) > 0 && had[len(had)-1].second != r.Timeline[i-1].Second {
				points[name] = append(had, point{sample.Second, math.NaN()}) // it was empty in between
			}
			points[name] = append(points[name], point{sample.Second, read(s)})
			population[name] += s.Characters
		}
	}
	byPopulation := func(a, b string) int { return cmp.Or(population[b]-population[a], cmp.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(points), byPopulation) {
		all = append(all, series{Name: name, points: points[name]})
	}
	return all
}
