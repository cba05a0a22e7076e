package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/reportfile"
)

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Run a load test, and print a report",
		Long: `Log bots in, let them play, and report. The verdict sets the exit status:

  0  passed
  1  failed: a bot is missing, the server broke a rule, or a threshold or a check broke
  3  inconclusive: the run was cut short, worldbot was the bottleneck, or no quest was finished

Scenarios:
  play    roam, fight, loot and travel
  warp    change map or shard as fast as the server allows
  wipe    gather, die in one tick, and come back to life; it ends when all are back
  crowd   walk all over one map, turning ten times a second
  pileup  the same, all on one spot
  churn   play, but log out or disconnect every three seconds, all at once
  market  trade, drop and pick up on one map, while changing shards
  quest   do the world's quests, and play when there are none
  social  play with skills, and join parties and guilds, chat and visit dungeons
  dungeon enter one in parties of five, fight, wipe, run back and finish; it then ends
  idle    log in and stand there

For a game's own shops, crafts and messages, write a script in Lua, and give --script.`,
		Example: "  worldbot run --bots 1000 --duration 60s --html report.html\n  worldbot run --plan evening.toml",
		Args:    cobra.NoArgs,
	}
	var given load.Plan
	flags, readPlan := cmd.Flags(), planFlags(cmd)
	flags.IntVar(&given.Bots, "bots", 100, "play with `N` bots")
	flags.DurationVar(&given.Duration, "duration", 30*time.Second, "play for `DURATION` once the bots are in")
	flags.DurationVar(&given.WarmUp, "warm-up", 0,
		"play for `DURATION` first, and leave that and the logins out of the report")
	files := reportFlags(cmd)

	cmd.RunE = cli.Action(func(cmd *cobra.Command, _ []string) error {
		if given.Duration <= 0 {
			return cli.Usage(fmt.Errorf("--duration must be above 0, not %v", given.Duration))
		}
		plan, err := readPlan(given)
		if err != nil {
			return err
		}
		if err := checkWarmUp(plan); err != nil {
			return cli.Usage(err)
		}
		var ending error
		err = withServer(cmd, &plan, func(ctx context.Context, out *outputs) error {
			report, err := run(ctx, out, plan, files)
			if err == nil && (report.Result == load.Failed || report.SetsOutToProve()) {
				ending = out.exitWith(report.Verdict)
			}
			return err
		})
		return cmp.Or(err, ending)
	})
	return cmd
}

func checkWarmUp(plan load.Plan) error {
	var stages time.Duration
	for _, stage := range plan.Stages {
		stages += stage.Duration
	}
	switch {
	case plan.WarmUp < 0:
		return fmt.Errorf("--warm-up must not be below 0, as %v is", plan.WarmUp)
	case plan.WarmUp > 0 && len(plan.Stages) > 0 && plan.WarmUp >= stages:
		return fmt.Errorf("--warm-up %v leaves nothing of the plan's stages, which take %v", plan.WarmUp, stages)
	}
	return nil
}

func run(ctx context.Context, out *outputs, plan load.Plan, files *reportFiles) (*load.Report, error) {
	if err := files.create(out); err != nil {
		return nil, err
	}
	warnOfServer(ctx, out.stderr, plan)

	progress := &progress{w: out.stderr, terminal: cli.IsTerminal(out.stderr)}
	report, err := load.Run(ctx, plan, progress.show)
	progress.end()
	if err != nil {
		return nil, err
	}
	return report, files.write(out, reportfile.Of(report, plan.Name))
}

// withServer calls do once the plan has a name, and its server has let a bot in. The context ends on Ctrl-C,
// SIGTERM or the closing of the terminal. Each of them ends a run in good order, with its report.
func withServer(cmd *cobra.Command, plan *load.Plan, do func(context.Context, *outputs) error) (err error) {
	out := newOutputs(cmd)
	defer func() { err = errors.Join(err, out.close(cmd.Context())) }()
	ctx, stopHangUps := cli.UntilHangUp(cmd.Context())
	defer stopHangUps()
	ctx, stopInterrupts := cli.Interruptible(ctx)
	defer stopInterrupts()
	defer claimName(plan)()
	showScriptOutput(out.stderr, plan)
	if err := load.Probe(ctx, plan); err != nil {
		return err
	}
	return do(ctx, out)
}

// warnOfServer says beforehand what on the server's side will spoil the run.
func warnOfServer(ctx context.Context, w io.Writer, plan load.Plan) {
	if plan.Admin == nil {
		return
	}
	switch status, err := plan.Admin.Status(ctx); {
	case err != nil:
		fmt.Fprintf(w, "worldbot: the report will not show the shards: %v\n", err)
	case status.MaxConnections < plan.Peak():
		fmt.Fprintf(w, "worldbot: the server takes only %d connections; raise its limits.connections, "+
			"or its open-file limit (ulimit -n)\n", status.MaxConnections)
	}
}
