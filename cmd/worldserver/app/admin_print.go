package app

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/tickhold/tickhold/net/admin"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
)

// shortTable is the most shards for which a table includes empty shards and dungeons by default.
const shortTable = 24

func printStatus(w io.Writer, s admin.Status, all bool) {
	fmt.Fprintf(w, "%s: %d online, %d queued, %s. Saves are %d ms behind.\n",
		content.Printable(s.World), s.Online, s.Queued, count(s.Connections, "connection"), s.SaveLagMS)
	if s.SaveError != "" {
		fmt.Fprintf(w, "Saving fails: %s\n", content.Printable(s.SaveError))
	}
	printNodes(w, s.Nodes)
	table, empty, dungeons := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0), 0, 0
	fmt.Fprintln(table, "\nMAP\tSHARD"+column("NODE", len(s.Nodes) > 0)+
		"\tCHARACTERS\tCAPACITY\tCORPSES\tTICK MS\tMAX MS\tBUSY\tOVERRUNS\tINBOX")
	for _, shard := range s.Placed {
		switch long := !all && len(s.Shards) > shortTable && !shard.Stalled; {
		case long && shard.Dungeon:
			dungeons++
			continue
		case long && shard.Seats+shard.Corpses == 0:
			empty++
			continue
		}
		fmt.Fprintf(table, "%s\t%d%s\t%d\t%d\t%d\t%.2f\t%.2f\t%.0f%%\t%d\t%d",
			content.Printable(shard.Map), shard.Number,
			column(shard.Node, len(s.Nodes) > 0), shard.Characters, shard.Capacity, shard.Corpses,
			shard.TickMS, shard.TickMaxMS, 100*shard.Busy, shard.Overruns, shard.Inbox)
		if shard.Stalled {
			fmt.Fprint(table, "  stalled")
		}
		if shard.Degradation > 0 {
			fmt.Fprintf(table, "  degraded (level %d of %d)", shard.Degradation, zoneio.MaxDegradation)
		}
		if shard.Draining {
			fmt.Fprint(table, "  draining")
		} else if shard.Dungeon {
			fmt.Fprint(table, "  dungeon")
		}
		fmt.Fprintln(table)
	}
	_ = table.Flush()
	if empty > 0 {
		fmt.Fprintf(w, "and %s, which --all lists\n", count(empty, "empty shard"))
	}
	if dungeons > 0 {
		fmt.Fprintf(w, "and %s, which --all lists\n", count(dungeons, "dungeon"))
	}
}

// column returns a cell of a column that not every table has.
func column(text string, shown bool) string {
	if !shown {
		return ""
	}
	return "\t" + content.Printable(text)
}

func printNodes(w io.Writer, nodes []admin.NodeStatus) {
	if len(nodes) == 0 {
		return
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nNODE\tADDRESS\tONLINE\tCONNECTIONS\tSHARDS\tSTATE")
	for _, n := range nodes {
		counts := "?\t?\t?"
		if n.Answered {
			counts = fmt.Sprintf("%d\t%d\t%d", n.Online, n.Connections, n.Shards)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n",
			content.Printable(n.Name), content.Printable(n.Address), counts, content.Printable(stateOf(n)))
	}
	_ = table.Flush()
}

func stateOf(n admin.NodeStatus) string {
	var states []string
	note := func(holds bool, state string) {
		if holds {
			states = append(states, state)
		}
	}
	note(!n.Answered, "did not answer: "+n.Error)
	note(n.Paused, "paused")
	note(n.Draining, "draining")
	note(n.MapsDiffer, "its maps differ")
	note(len(n.CutOffFrom) > 0, "does not hear "+strings.Join(n.CutOffFrom, ", "))
	note(len(states) == 0, "ok")
	return strings.Join(states, "; ")
}

func printWho(w io.Writer, list []admin.Whereabouts) {
	nodes := len(list) > 0 && list[0].Node != ""
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tMAP\tSHARD"+column("NODE", nodes))
	for _, c := range list {
		fmt.Fprintf(table, "%s\t%s\t%d%s\n",
			content.Printable(c.Name), content.Printable(c.Map), c.Shard, column(c.Node, nodes))
	}
	_ = table.Flush()
}

// printAccount returns what prints an account, after a sentence on what was done.
func printAccount(done string) func(io.Writer, admin.Account) {
	return func(w io.Writer, a admin.Account) {
		fmt.Fprintf(w, "The account %q has the role %s. %s\n", a.Name, a.Role, done)
		if a.Password != "" {
			fmt.Fprintln(w, "Its password is", a.Password)
		}
	}
}

func printStaffLog(w io.Writer, deeds []store.StaffAction) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TIME\tWHO\tVIA\tREQUEST\tOUTCOME")
	for _, d := range deeds {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n",
			time.UnixMilli(int64(d.At)).UTC().Format(time.RFC3339), content.Printable(d.Actor), d.Via,
			content.Printable(strings.TrimSpace(d.Request+" "+d.Body)), content.Printable(d.Outcome))
	}
	_ = table.Flush()
}

func printReloaded(w io.Writer, r admin.Reloaded) {
	section := func(heading string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintln(w, heading)
		}
		for _, line := range lines {
			fmt.Fprintln(w, " ", content.Printable(line))
		}
	}
	if len(r.Changed) == 0 {
		fmt.Fprintln(w, "Reloaded, with no change.")
	}
	section("Reloaded:", r.Changed)
	section("These need a restart:", r.NeedRestart)
	section("Warnings:", r.Notices)
}

// say prints an answer in one line.
func say[Answer any](describe func(Answer) string) func(io.Writer, Answer) {
	return func(w io.Writer, answer Answer) { fmt.Fprintln(w, content.Printable(describe(answer))) }
}
