package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/world/content"
)

// A summary lists so many violations, and so many steps of each quest. The JSON report has more.
const shownViolations, shownSteps = 5, 4

// table lines up text in columns.
type table struct {
	text    strings.Builder
	columns *tabwriter.Writer
}

func newTable() *table {
	t := new(table)
	t.columns = tabwriter.NewWriter(&t.text, 0, 0, 2, ' ', 0)
	return t
}

// row adds a line. Strings among the values may be from a server, a script or a file, so they stay text.
func (t *table) row(format string, values ...any) {
	for i, value := range values {
		if text, ok := value.(string); ok {
			values[i] = content.Printable(text)
		}
	}
	fmt.Fprintln(t.columns, fmt.Sprintf(format, values...))
}

func (t *table) finish() string {
	_ = t.columns.Flush() // writing to memory cannot fail
	return t.text.String()
}

// summarize returns all of a report but its verdict, as text.
func summarize(r *load.Report) string {
	t := newTable()
	for _, section := range []func(*table, *load.Report){
		addRun, addTotals, addCosts, addLatencies, addCountsAndChecks, addQuests, addOutcomes,
	} {
		section(t, r)
	}
	return t.finish()
}

func addRun(t *table, r *load.Report) {
	warmUp := ""
	if r.WarmUp > 0 {
		warmUp = fmt.Sprintf(", after %g s of warm-up", r.WarmUp)
	}
	t.row("scenario\t%s, for %.1f s%s", r.Scenario, r.Seconds, warmUp)
	for _, run := range r.Runs {
		t.row("run\t%s, with %d bots from %s UTC for %.1f s",
			run.Name, run.Bots, run.Started.UTC().Format("15:04:05"), run.Seconds)
	}
	t.row("bots\t%d of %d online, %d active, %d failed%s",
		r.Bots.Online, r.Bots.Requested, r.Bots.Active, r.Bots.Failed, breakdown(r.Failures))
}

func addTotals(t *table, r *load.Report) {
	t.row("commands\t%d, of which %d refused%s", r.Latency.Command.Count, r.Refused(), breakdown(r.Refusals))
	t.row("handoffs\t%d, into %d maps", r.Handoffs, len(r.HandoffsByMap))
	if r.Crossings > 0 {
		t.row("crossings\t%d of those, to another node", r.Crossings)
	}
	t.row("kills\t%d, on %d maps", r.Kills, len(r.KillsByMap))
	t.row("deaths\t%d, and %d resurrections%s", r.Deaths, r.Resurrections, breakdown(r.RevivalsByWay))
	t.row("items\t%d picked up, and %d sides of trades", r.PickUps, r.Trades)
	if r.Quests+r.QuestBots+len(r.QuestsByName) > 0 {
		t.row("quests\t%d finished, %d started", r.Quests, r.AllQuests().Started)
	}
	if r.Casts+r.LinesHeard > 0 {
		t.row("social\t%d casts, and %d chat lines heard from out of sight", r.Casts, r.LinesHeard)
	}
	if d := r.Dungeons; d.Bots > 0 {
		t.row("dungeons\t%d parties entered %d shards, and %d of %d bots finished",
			d.Parties, d.Shards, d.Finished, d.Bots)
	}
	if back := r.Returns; back != (load.Returns{}) {
		t.row("returns\t%d with a known bag, of which %d set back by a crash; %d with a newer one",
			back.Checked, back.SetBack, back.Unseen)
	}
	if r.DeathsInOneTick > 0 {
		t.row("wipe\t%d died in one tick of one shard", r.DeathsInOneTick)
	}
}

func addCosts(t *table, r *load.Report) {
	t.row("received\t%.0f updates and %.0f kB a second", r.UpdatesPerSecond, r.BytesPerSecond/1000)
	if r.Delivered > 0 {
		t.row("seen\t%.1f others each, and %.1f%% of their turns", r.MeanSeen, 100*r.Delivered)
	}
	if s := r.Server; s != nil {
		t.row("server\t%.2f of %.0f cores, %.1f%% of ticks late", s.CoresUsed, s.Cores, 100*s.LateTicks)
		if s.Degraded() != "" {
			t.row("degraded\t%.1f%% of ticks, up to level %d", 100*s.DegradedTicks, s.MaxDegradation)
		}
		if hot := s.Busiest; hot.Map != "" {
			t.row("busiest shard\t%s, with %d characters and %.2f ms a tick", hot.Name(), hot.Characters, hot.TickMS)
		}
	}
	t.row("worldbot\t%.2f cores, %.1f ms late at p99", r.OwnCores, r.Lag.P99)
	t.row("violations\t%d", r.ViolationCount)
	for _, v := range r.Violations[:min(len(r.Violations), shownViolations)] {
		t.row("\t%s: %s", v.Bot, v.Detail)
	}
}

func addLatencies(t *table, r *load.Report) {
	all := r.Latency.Named()
	for _, name := range slices.Sorted(maps.Keys(r.Timings)) {
		all = append(all, load.NamedLatency{Name: "timing " + name, Latency: r.Timings[name]})
	}
	t.row("\nlatency, ms\tmean\tp50\tp99\tmax\tcount")
	for _, l := range all {
		if l.Count > 0 {
			t.row("%s\t%.1f\t%.1f\t%.1f\t%.1f\t%d", l.Name, l.Mean, l.P50, l.P99, l.Max, l.Count)
		}
	}
}

func addCountsAndChecks(t *table, r *load.Report) {
	if len(r.Counts)+len(r.Checks) > 0 {
		t.row("")
	}
	for _, name := range slices.Sorted(maps.Keys(r.Counts)) {
		t.row("count %s\t%d", name, r.Counts[name])
	}
	for _, name := range slices.Sorted(maps.Keys(r.Checks)) {
		t.row("check %s\t%s", name, r.Checks[name].String())
	}
}

func addQuests(t *table, r *load.Report) {
	if len(r.QuestsByName) > 0 {
		t.row("\nquest\tstarted\tfinished\tstuck\twhere the bots were at the end")
	}
	for _, name := range slices.Sorted(maps.Keys(r.QuestsByName)) {
		q, places := r.QuestsByName[name], []string{}
		for _, step := range q.Steps {
			places = append(places, step.String())
		}
		if len(places) > shownSteps {
			places = append(places[:shownSteps], fmt.Sprintf("and %d more", len(places)-shownSteps))
		} else if len(places) == 0 {
			places = []string{"-"}
		}
		t.row("%s\t%d\t%d\t%d\t%s", name, q.Started, q.Finished, q.Stuck, places[0])
		for _, place := range places[1:] {
			t.row("\t\t\t\t%s", place)
		}
	}
}

func addOutcomes(t *table, r *load.Report) {
	if len(r.Thresholds) > 0 {
		t.row("")
	}
	for _, o := range r.Thresholds {
		t.row("%s\t%s", map[bool]string{true: "held", false: "BROKE"}[o.Held], o.String())
	}
}

// breakdown lists counts by name.
func breakdown(counts map[string]int) string {
	if len(counts) == 0 {
		return ""
	}
	return " (" + load.ListCounts(counts) + ")"
}
