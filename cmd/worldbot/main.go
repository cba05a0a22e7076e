// Command worldbot fills a Tickhold realm with bots, and reports how it coped.
package main

import (
	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
)

func main() { cli.Main(command()) }

func command() *cobra.Command {
	root := &cobra.Command{Use: "worldbot", Short: "Load-test a Tickhold realm with bots"}
	root.AddCommand(runCommand(), tuneCommand(), compareCommand(), mergeCommand(), annotationsCommand())
	return root
}
