package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/tune"
	"github.com/tickhold/tickhold/net/admin"
	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/world/content"
)

func tuneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tune",
		Short: "Find how many bots a server holds, and how many shards it needs",
		Long: `Add bots until a threshold breaks, then give the busiest maps more shards and go on.
The loads on both sides of the break are tried again, and the capacity is the range between.
Print what was measured, the limit that was met, and the settings to paste.

It changes the shards of the running server through its admin API, and puts them
back at the end. Without thresholds of your own it uses these:

  ` + strings.Join(load.DefaultThresholds, "\n  "),
		Example: "  worldbot tune --data mygame/data --write mygame/tuned.toml\n" +
			"  worldbot tune --scenario pileup --counts 1,2,4,8 --html tuning.html",
		Args: cobra.NoArgs,
	}
	var config tune.Config
	flags, readPlan := cmd.Flags(), planFlags(cmd)
	flags.IntVar(&config.From, "bots", 250, "start with `N` bots")
	most := flags.Int("max-bots", 20_000, "stop at `N` bots")
	flags.IntSliceVar(&config.Counts, "counts", []int{1, 2, 4, 8}, "try these `NUMBERS` of shards")
	flags.IntVar(&config.Maps, "maps", 3, "change the shards of up to `N` of the busiest maps")
	flags.DurationVar(&config.Step, "step", 8*time.Second, "measure each trial for `DURATION`")
	flags.IntVar(&config.Repeats, "repeats", 3, "give the loads near the limit `N` trials each")
	withPlayers := flags.Bool("with-players", false, "run even if people are playing, and move them between shards")
	files := tuningFlags(cmd)

	cmd.RunE = cli.Action(func(cmd *cobra.Command, _ []string) (err error) {
		config.Plan, err = readPlan(load.Plan{Bots: config.From})
		if err != nil {
			return err
		}
		if err := completeTuning(&config, *most); err != nil {
			return cli.Usage(err)
		}
		if err := files.check(); err != nil {
			return cli.Usage(err)
		}
		return withServer(cmd, &config.Plan, func(ctx context.Context, out *outputs) error {
			return runTuning(ctx, out, config, *withPlayers, files)
		})
	})
	return cmd
}

func completeTuning(c *tune.Config, most int) error {
	switch {
	case c.From < 1 || most < c.From || most > load.MaxBots:
		return fmt.Errorf("--bots must be from 1 to --max-bots, and that at most %d; they are %d and %d",
			load.MaxBots, c.From, most)
	case len(c.Counts) == 0 || slices.Min(c.Counts) < 1 || slices.Max(c.Counts) > 1000:
		return fmt.Errorf("--counts must be numbers from 1 to 1000, not %v", c.Counts)
	case c.Maps < 1:
		return fmt.Errorf("--maps must be at least 1, not %d", c.Maps)
	case c.Repeats < 1 || c.Repeats > 100:
		return fmt.Errorf("--repeats must be from 1 to 100, not %d", c.Repeats)
	case c.Step < 2*time.Second:
		return fmt.Errorf("--step must be at least 2s, not %v", c.Step)
	case c.Plan.Mix[bot.Wipe]+c.Plan.Mix[bot.Dungeon] > 0:
		return errors.New("a wipe or a dungeon happens once, so it cannot be tuned for")
	case c.Plan.Admin == nil:
		return errors.New("tune needs the server's admin API: give --admin, and put its token in " + tokenVariable)
	}
	if len(c.Plan.Thresholds) == 0 {
		for _, text := range load.DefaultThresholds {
			_ = c.Plan.AddThreshold(text) // they are valid
		}
	}
	c.Counts = slices.Compact(slices.Sorted(slices.Values(c.Counts)))
	c.Plan.Stages, c.Plan.Bots = nil, max(c.From, min(most, c.Plan.Room()))
	return nil
}

func runTuning(ctx context.Context, out *outputs, config tune.Config, withPlayers bool, files *tuningFiles) error {
	if !withPlayers {
		if err := checkNobodyPlays(ctx, config.Plan.Admin); err != nil {
			return err
		}
	}
	if err := files.reports.create(out); err != nil {
		return err
	}

	const row = "%6v  %6v  %11v  %7v  %10v  %12v  %10v  %8v  %v\n"
	fmt.Fprintf(out.text, row, "SHARDS", "BOTS", "COMMAND P99", "TICK MS",
		"LATE TICKS", "SERVER CORES", "TOOL CORES", "KB/S/BOT", "RESULT")
	config.Tried = func(t tune.Trial) {
		r, s := t.Report, cmp.Or(t.Report.Server, new(load.Server))
		result, _, _ := strings.Cut(cmp.Or(t.Broke, "held"), "\n")
		f := fmt.Sprintf
		fmt.Fprintf(out.text, row, t.Shards, t.Bots, f("%.0f ms", r.Latency.Command.P99),
			f("%.2f", s.Busiest.TickMS), f("%.1f%%", 100*s.LateTicks),
			f("%.2f", s.CoresUsed), f("%.2f", r.OwnCores), f("%.1f", r.BytesPerSecond/1000/float64(t.Bots)),
			content.Printable(result))
	}
	result, err := tune.Run(ctx, config)
	if result == nil {
		return err
	}
	return errors.Join(err, printTuning(out.text, result, config.Plan.Bots), files.write(out.text, result, config.Plan))
}

// checkNobodyPlays keeps a live realm from being loaded until it breaks.
func checkNobodyPlays(ctx context.Context, api *admin.Client) error {
	status, err := api.Status(ctx)
	if err == nil && status.People > 0 {
		return fmt.Errorf("people are playing on this realm (%d online), and tune would overload it "+
			"and move them between shards; tune a copy of it, or give --with-players", status.People)
	}
	return err
}

func printTuning(w io.Writer, r *tune.Result, most int) error {
	if len(r.Trials) == 0 {
		return errors.New("no trial was finished")
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nSHARDS\tCAPACITY\tLIMIT")
	for _, c := range r.Capacities {
		fmt.Fprintf(table, "%6d\t%s\t%s\n", c.Shards, c.Range(), c.Limit)
	}
	_ = table.Flush() // outputs reports what cannot be written
	fmt.Fprintf(w, "\n%s\n", content.Printable(r.LimitSentence()))
	if r.Best == nil {
		return errors.New("no load held every time; start with fewer --bots, or check that the thresholds can be met")
	}
	if r.Best.Bots == most {
		fmt.Fprintf(w, "To go past %d bots, raise --max-bots, and the open-file limit if need be.\n", most)
	}
	fmt.Fprintf(w, "%s\nThese are the settings for that:\n\n%s", r.Headline(), r.Settings)
	return nil
}
