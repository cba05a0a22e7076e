package main

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/net/botscript"
)

func annotationsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "annotations",
		Short:   "Print the Lua API of bot scripts, for an editor",
		Example: "  worldbot annotations > mygame/annotations/bot.lua",
		Args:    cobra.NoArgs,
		RunE: cli.Action(func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprint(cmd.OutOrStdout(), botscript.Annotations)
			return err
		}),
	}
}

// showScriptOutput writes the warnings of a plan's scripts, and from then on what they print. Any goroutine must be
// able to write to w without waiting.
func showScriptOutput(w io.Writer, plan *load.Plan) {
	for _, name := range slices.Sorted(maps.Keys(plan.Scripts)) {
		for _, warning := range plan.Scripts[name].Warnings() {
			fmt.Fprintf(w, "worldbot: warning: %s\n", warning)
		}
	}
	plan.Print = func(line string) { fmt.Fprintln(w, line) }
}
