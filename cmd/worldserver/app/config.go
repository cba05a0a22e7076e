package app

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/cmd/worldserver/internal/config"
	"github.com/tickhold/tickhold/world/tomlfile"
)

func configCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "config",
		Short: "Check the settings, and print those in force",
		Long: "Check the settings as the server would, and print those in force as commented TOML.\n" +
			"Secrets are left out.",
		Args: cobra.NoArgs,
	}
	sources := settingFlags(cmd)
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = cli.Action(func(cmd *cobra.Command, _ []string) error {
		s, err := loadSetup(sources())
		if err != nil {
			return err
		}
		for _, notice := range s.Notices {
			fmt.Fprintf(cmd.ErrOrStderr(), "%s: %s\n", cmd.Root().Name(), notice)
		}
		if *asJSON {
			return cli.WriteJSON(cmd.OutOrStdout(), tomlfile.Values(s.Redacted()))
		}
		_, err = fmt.Fprint(cmd.OutOrStdout(), tomlfile.Format(s.Redacted()))
		return err
	})
	return cmd
}

func completeKeys(*cobra.Command, []string, string) (keys []string, _ cobra.ShellCompDirective) {
	for _, key := range config.Keys() {
		keys = append(keys, key+"=")
	}
	return keys, cobra.ShellCompDirectiveNoSpace | cobra.ShellCompDirectiveNoFileComp
}
