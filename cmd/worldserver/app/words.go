package app

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/world/content/webpage"
)

func wordsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "words",
		Short:   "Print the words of the game's page, to change or translate",
		Example: "  worldserver words > mygame/page/de.toml",
		Args:    cobra.NoArgs,
		RunE: cli.Action(func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprint(cmd.OutOrStdout(), webpage.WordsFile())
			return err
		}),
	}
}
