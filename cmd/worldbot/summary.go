package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/world/content"
)

// shownViolations is how many a summary lists. The JSON report has more.
const shownViolations = 5

func printSummary(w io.Writer, r *load.Report) error {
	t := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(t, "\nscenario\t%s, for %.1f s\n", r.Scenario, r.Seconds)
	fmt.Fprintf(t, "bots\t%d of %d online, %d active, %d failed%s\n",
		r.Bots.Online, r.Bots.Requested, r.Bots.Active, r.Bots.Failed, breakdown(r.Failures))
	fmt.Fprintf(t, "commands\t%d, of which %d refused%s\n",
		r.Latency.Command.Count, sum(r.Refusals), breakdown(r.Refusals))
	fmt.Fprintf(t, "handoffs\t%d, into %d maps\n", r.Handoffs, len(r.HandoffsByMap))
	if r.Crossings > 0 {
		fmt.Fprintf(t, "crossings\t%d of those, to another node\n", r.Crossings)
	}
	fmt.Fprintf(t, "kills\t%d, on %d maps\n", r.Kills, len(r.KillsByMap))
	fmt.Fprintf(t, "deaths\t%d, and %d resurrections%s\n", r.Deaths, r.Resurrections, breakdown(r.RevivalsByWay))
	fmt.Fprintf(t, "items\t%d picked up, and %d sides of trades\n", r.PickUps, r.Trades)
	if r.Quests > 0 {
		fmt.Fprintf(t, "quests\t%d finished\n", r.Quests)
	}
	if r.Casts+r.LinesHeard > 0 {
		fmt.Fprintf(t, "social\t%d casts, and %d lines heard from afar\n", r.Casts, r.LinesHeard)
	}
	if d := r.Dungeons; d.Bots > 0 {
		fmt.Fprintf(t, "dungeons\t%d parties entered %d shards, and %d of %d bots finished\n",
			d.Parties, d.Shards, d.Finished, d.Bots)
	}
	if back := r.Returns; back != (load.Returns{}) {
		fmt.Fprintf(t, "returns\t%d with a known bag, of which %d set back by a crash; %d with a newer one\n",
			back.Checked, back.SetBack, back.Unseen)
	}
	if r.DeathsInOneTick > 0 {
		fmt.Fprintf(t, "wipe\t%d died in one tick of one shard\n", r.DeathsInOneTick)
	}
	fmt.Fprintf(t, "received\t%.0f updates and %.0f kB a second\n", r.UpdatesPerSecond, r.BytesPerSecond/1000)
	if r.Delivered > 0 {
		fmt.Fprintf(t, "seen\t%.1f others each, and %.1f%% of their turns\n", r.MeanSeen, 100*r.Delivered)
	}
	if s := r.Server; s != nil {
		fmt.Fprintf(t, "server\t%.2f of %.0f cores, %.1f%% of ticks late\n", s.CoresUsed, s.Cores, 100*s.LateTicks)
		if hot := s.Busiest; hot.Map != "" {
			fmt.Fprintf(t, "busiest shard\t%s, with %d characters and %.2f ms a tick\n",
				content.Printable(hot.Name()), hot.Characters, hot.TickMS)
		}
	}
	fmt.Fprintf(t, "worldbot\t%.2f cores, %.1f ms late at p99\n", r.OwnCores, r.Lag.P99)
	fmt.Fprintf(t, "violations\t%d\n", r.ViolationCount)
	for _, v := range r.Violations[:min(len(r.Violations), shownViolations)] {
		fmt.Fprintf(t, "\t%s: %s\n", v.Bot, content.Printable(v.Detail))
	}

	fmt.Fprint(t, "\nlatency, ms\tmean\tp50\tp99\tmax\tcount\n")
	for _, l := range r.Latency.Named() {
		if l.Count > 0 {
			fmt.Fprintf(t, "%s\t%.1f\t%.1f\t%.1f\t%.1f\t%d\n", l.Name, l.Mean, l.P50, l.P99, l.Max, l.Count)
		}
	}
	printNamed(t, r)
	for i, o := range r.Thresholds {
		if i == 0 {
			fmt.Fprintln(t)
		}
		fmt.Fprintf(t, "%s\t%s\n", map[bool]string{true: "held", false: "BROKE"}[o.Held], content.Printable(o.String()))
	}
	if !r.Valid {
		fmt.Fprintf(t, "\nThese figures are not valid: %s.\n", r.InvalidBecause)
	}
	return t.Flush()
}

// printNamed lists the scripts' own figures. Their timings go on with the table of latencies.
func printNamed(w io.Writer, r *load.Report) {
	for _, name := range slices.Sorted(maps.Keys(r.Timings)) {
		l := r.Timings[name]
		fmt.Fprintf(w, "timing %s\t%.1f\t%.1f\t%.1f\t%.1f\t%d\n",
			content.Printable(name), l.Mean, l.P50, l.P99, l.Max, l.Count)
	}
	if len(r.Counts)+len(r.Checks) > 0 {
		fmt.Fprintln(w)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Counts)) {
		fmt.Fprintf(w, "count %s\t%d\n", content.Printable(name), r.Counts[name])
	}
	for _, name := range slices.Sorted(maps.Keys(r.Checks)) {
		fmt.Fprintf(w, "check %s\t%s\n", content.Printable(name), content.Printable(r.Checks[name].String()))
	}
}

// breakdown lists counts by name. The names may hold a server's words.
func breakdown(counts map[string]int) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprint(counts[name], " ", content.Printable(name)))
	}
	if len(parts) == 0 {
		return ""
	}
	return " (" + strings.Join(parts, ", ") + ")"
}

func sum(counts map[string]int) (total int) {
	for _, n := range counts {
		total += n
	}
	return total
}
