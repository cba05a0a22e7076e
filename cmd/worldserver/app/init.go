package app

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/net/botscript"
	"github.com/tickhold/tickhold/world/content/webpage"
	"github.com/tickhold/tickhold/world/starter"
)

func initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init DIR",
		Short: "Create a new game from a template",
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
			args[0], strings.Join(summarise(names), "\n  "), nextSteps)
		return err
	})
	return cmd
}

// summarise lists sorted paths, with one line for each folder that has many files.
func summarise(paths []string) (lines []string) {
	const many = 5
	inFolder := map[string]int{}
	for _, name := range paths {
		inFolder[path.Dir(name)]++
	}
	for _, name := range paths {
		if folder := path.Dir(name); folder != "." && inFolder[folder] >= many {
			name = fmt.Sprintf("%s/ (%d files)", folder, inFolder[folder])
		}
		lines = append(lines, name)
	}
	return slices.Compact(lines)
}

func annotationsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "annotations [page]",
		Short: "Print the Lua API, or that of the page's module, for an editor",
		Example: "  worldserver annotations > mygame/annotations/game.lua\n" +
			"  worldserver annotations page > mygame/annotations/page.d.ts",
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		ValidArgs: []string{"page"},
		RunE: cli.Action(func(cmd *cobra.Command, args []string) error {
			text := starter.Annotations()
			if len(args) > 0 {
				text = webpage.Declarations
			}
			_, err := fmt.Fprint(cmd.OutOrStdout(), text)
			return err
		}),
	}
}
