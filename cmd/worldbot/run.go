package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/net/bot"
)

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Play with many bots, and report",
		Long: `Log bots in, let them play, and report. The exit status is 1 if any bot is missing
at the end, or if the server broke a rule of the protocol.

Scenarios:
  play   roam, fight and travel
  warp   change map or shard as fast as the server allows
  wipe   gather, die in one tick, and come back to life; it ends when all are back`,
		Example: "  worldbot run --bots 1000 --duration 60s --json report.json",
		Args:    cobra.NoArgs,
	}
	var plan load.Plan
	flags, target := cmd.Flags(), targetFlags(cmd)
	flags.IntVar(&plan.Bots, "bots", 100, "play with `N` bots")
	flags.StringVar((*string)(&plan.Scenario), "scenario", string(bot.Play), "play the scenario `NAME`")
	flags.DurationVar(&plan.Duration, "duration", 30*time.Second, "play for this long once the bots are in")
	flags.StringVar(&plan.Name, "name", "load", "call the bots `NAME`-1 and so on; runs at the same time need different names")
	flags.Uint64Var(&plan.Seed, "seed", 1, "seed the bots' choices with `N`")
	reportFile := flags.String("json", "", "write the report to `FILE`, or to standard output with -")

	cmd.RunE = cli.Action(func(cmd *cobra.Command, _ []string) error {
		if err := checkPlan(plan); err != nil {
			return cli.Usage(err)
		}
		server, err := target()
		if err != nil {
			return err
		}
		plan.Address, plan.Key = server.Listen, server.BotKey
		return run(cmd, plan, *reportFile)
	})
	return cmd
}

func checkPlan(plan load.Plan) error {
	switch {
	case plan.Bots < 1 || plan.Bots > load.MaxBots:
		return fmt.Errorf("--bots must be from 1 to %d, not %d", load.MaxBots, plan.Bots)
	case plan.Duration <= 0:
		return fmt.Errorf("--duration must be above 0, not %v", plan.Duration)
	case !slices.Contains(bot.Scenarios(), plan.Scenario):
		return fmt.Errorf("--scenario must be one of %q, not %q", bot.Scenarios(), plan.Scenario)
	}
	return nil
}

func run(cmd *cobra.Command, plan load.Plan, reportFile string) (err error) {
	ctx, stop := cli.Interruptible(cmd.Context())
	defer stop()
	if err := load.Probe(ctx, plan); err != nil {
		return err
	}
	summary, reportTo := cmd.OutOrStdout(), io.Discard
	switch reportFile {
	case "":
	case "-":
		summary, reportTo = cmd.ErrOrStderr(), cmd.OutOrStdout()
	default:
		file, openErr := os.Create(reportFile) // now, so that a long run is not for nothing
		if openErr != nil {
			return fmt.Errorf("cannot write the report: %w", openErr)
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		reportTo = file
	}

	progress := newProgress(cmd.ErrOrStderr())
	report := load.Run(ctx, plan, progress.show)
	progress.end()
	return errors.Join(printSummary(summary, report), cli.WriteJSON(reportTo, report), report.Verdict())
}
