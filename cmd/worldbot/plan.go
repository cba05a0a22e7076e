package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/net/bot"
)

// planFlags gives a command the flags that say what bots do and where, and returns
// a function that adds them to a plan once they are parsed. Flags win over a file.
func planFlags(cmd *cobra.Command) func(load.Plan) (load.Plan, error) {
	flags, target := cmd.Flags(), targetFlags(cmd)
	scenario := flags.String("scenario", string(bot.Play), "play the scenario `NAME`, or the plan in a .toml file")
	_ = cmd.RegisterFlagCompletionFunc("scenario", completeScenarios) // it fails only for a flag that is not there
	scripts := flags.StringArray("script", nil, "have the bots run the Lua script in `FILE`; repeat it for an even mix")
	file := flags.String("plan", "", "read a mix of scenarios, stages and thresholds from `FILE`")
	at := flags.String("at", "", "keep the bots on one map, starting from `MAP,X,Y`")
	thresholds := flags.StringArray("threshold", nil,
		"fail unless `RULE` holds, such as \"command p99 under 50 ms\"; may be repeated")
	name := flags.String("name", "",
		"call the bots `NAME`-1 and so on (default load, or load2 while another run has that)")
	seed := flags.Uint64("seed", 1, "seed the bots' choices with `N`")

	return func(plan load.Plan) (_ load.Plan, err error) {
		plan.Name, plan.Seed, plan.Mix = *name, *seed, load.Mix{bot.Play: 1}
		given := plan
		isFile := strings.HasSuffix(strings.ToLower(*scenario), ".toml")
		if isFile && *file == "" {
			*file = *scenario
		}
		if *file != "" {
			err = plan.Read(*file)
		}
		names := *scripts
		if flags.Changed("scenario") && *scenario != *file {
			names = append(names, *scenario)
		}
		if len(names) > 0 {
			plan.Mix, plan.Scripts = load.Mix{}, nil
		}
		for i, name := range names {
			if i < len(*scripts) || load.IsScript(name) {
				err = errors.Join(err, plan.AddScript(".", name, 1))
			} else {
				err = errors.Join(err, plan.Mix.Add(name, 1))
			}
		}
		if flags.Changed("seed") {
			plan.Seed = given.Seed
		}
		if flags.Changed("bots") {
			plan.Bots, plan.Stages = given.Bots, nil
		}
		if flags.Changed("duration") {
			plan.Duration, plan.Stages = given.Duration, nil
		}
		if *at != "" {
			err = errors.Join(err, plan.SetPlace(*at))
		}
		for _, text := range *thresholds {
			err = errors.Join(err, plan.AddThreshold(text))
		}
		if plan.Bots < 1 || plan.Bots > load.MaxBots {
			err = errors.Join(err, fmt.Errorf("--bots must be from 1 to %d, not %d", load.MaxBots, plan.Bots))
		}
		if err != nil {
			return plan, cli.Usage(err)
		}
		return plan, target(&plan)
	}
}

func completeScenarios(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
	for _, s := range bot.Scenarios() {
		names = append(names, string(s))
	}
	return names, cobra.ShellCompDirectiveDefault
}
