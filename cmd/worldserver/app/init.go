package app

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/net/botscript"
	"github.com/tickhold/tickhold/world/starter"
)

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init DIR",
		Short: "Write a small world to make a game from",
		Long: "Write a small world and its config into DIR. It opens in Tiled and runs at once.\n" +
			"No file is ever overwritten.",
		Args: worldArgument,
		RunE: cli.Action(func(cmd *cobra.Command, args []string) error {
			names, err := starter.Write(args[0], botscript.Annotations)
			if err != nil {
				return fmt.Errorf("cannot write the world: %w", err)
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(),
				"Wrote into %q:\n\n  %s\n\nTo play it:\n\n  %s --config %q\n\nThen open maps/village.tmx in Tiled. "+
					"To load-test it while it runs:\n\n  worldbot run --data %q --script %q --bots 20\n",
				args[0], strings.Join(names, "\n  "), os.Args[0], filepath.Join(args[0], "worldserver.toml"),
				filepath.Join(args[0], "data"), filepath.Join(args[0], "bots", "customer.lua"))
			return err
		}),
	}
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
