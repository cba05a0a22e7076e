package app

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/cmd/internal/runfile"
	"github.com/tickhold/tickhold/net/admin"
)

func dashboardCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "dashboard", Short: "Print a link that opens the dashboard", Args: cobra.NoArgs}
	life := cmd.Flags().Duration("for", admin.DefaultLinkLife, "how long the link and its page work, up to 24h")
	cmd.RunE = cli.Action(func(cmd *cobra.Command, _ []string) error {
		if *life < time.Second || *life > admin.MaxLinkLife {
			return cli.Usage(fmt.Errorf("--for must be from 1s to 24h, not %s", *life))
		}
		run, err := runfile.Read(cmd.Flag("data").Value.String())
		if err != nil {
			return err
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), admin.Link(run.AdminClient().URL(), run.AdminToken, *life))
		return err
	})
	return cmd
}
