package app

import (
	"errors"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/content"
)

func migrateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "migrate --database URL",
		Short: "Copy a realm from SQLite to PostgreSQL",
		Long: `Copy the SQLite realm in the data folder to a PostgreSQL database on which no server
has run. Stop the server first. The copy is one transaction, which commits only if every
row and the audit are the same on both sides. The SQLite realm is left as it is, and
the data folder refuses to run it from then on.`,
		Example: "  worldserver migrate --data data --database postgres://tickhold@localhost/tickhold",
		Args:    cobra.NoArgs,
	}
	return onNamedRealm(cmd, func(realm storedRealm, _ []string) error {
		if realm.url == "" {
			return cli.Usage(errors.New("name the PostgreSQL database with --database URL"))
		}
		ctx, stop := cli.Interruptible(cmd.Context())
		defer stop()
		done, err := store.Migrate(ctx, realm.dir, realm.url)
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "TABLE\tROWS")
		for _, copied := range done.Tables {
			fmt.Fprintf(table, "%s\t%d\n", copied.Table, copied.Rows)
		}
		fmt.Fprintln(table, "Every row and the audit are verified. Set database.url, and start the server.")
		for _, fault := range done.Faults {
			fmt.Fprintf(table, "The audit found faults before the copy, and the copy has them too: %s\n",
				content.Printable(fault))
		}
		return table.Flush()
	})
}
