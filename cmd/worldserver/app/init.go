package app

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/net/botscript"
	"github.com/tickhold/tickhold/world/starter"
)

func initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init DIR",
		Short: "Write a world to make a game from",
		Long: "Write a world, its config and its tests into DIR. It opens in Tiled and runs at once.\n" +
			"No file is ever overwritten.\n\nTemplates:",
		Args: worldArgument,
	}
	var choices []string
	for _, t := range starter.Templates() {
		cmd.Long += fmt.Sprintf("\n  %-10s  %s", t.Name, t.Summary)
		choices = append(choices, t.Name)
	}
	name := cmd.Flags().String("template", starter.Default, "start from the template `NAME`")
	// It fails only for a flag that is not there.
	_ = cmd.RegisterFlagCompletionFunc("template", cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
	cmd.RunE = cli.Action(func(cmd *cobra.Command, args []string) error {
		template, err := starter.Find(*name)
		if err != nil {
			return cli.Usage(err)
		}
		nextSteps, err := template.NextSteps(os.Args[0], args[0])
		if err != nil {
			return err
		}
		names, err := template.Write(args[0], botscript.Annotations)
		if err != nil {
			return fmt.Errorf("cannot write the world: %w", err)
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote into %q:\n\n  %s\n\n%s",
			args[0], strings.Join(names, "\n  "), nextSteps)
		return err
	})
	return cmd
}

func annotationsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "annotations",
		Short:   "Print the Lua API, for an editor",
		Example: "  worldserver annotations > mygame/annotations/game.lua",
		Args:    cobra.NoArgs,
		RunE: cli.Action(func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprint(cmd.OutOrStdout(), starter.Annotations())
			return err
		}),
	}
}
