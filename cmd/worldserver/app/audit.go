package app

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/shard/store/sqlite"
	"github.com/tickhold/tickhold/world/content"
)

func auditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Check that no item or gold was lost or copied",
		Long: `Check, for gold and each kind of item, that made − destroyed − lost = held + on the
ground, and that each item instance exists once, where the ledger has put it. It works
whether or not the server is running. The exit status is 1 if it finds a fault.`,
		Args: cobra.NoArgs,
	}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	return onRealm(cmd, func(realm storedRealm, _ []string) error {
		books, faults, err := realm.audit(cmd.Context())
		if err != nil {
			return err
		}
		if len(faults) > 0 {
			err = errors.New(strings.Join(faults, "\n"))
		}
		if *asJSON {
			result := map[string]any{"clean": err == nil, "items": books}
			return errors.Join(err, cli.WriteJSON(cmd.OutOrStdout(), result))
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "ITEM\tMADE\tDESTROYED\tLOST\tHELD\tGROUND\tEXCESS")
		for _, b := range books {
			fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\t%d\n",
				content.Printable(b.Item), b.Made, b.Destroyed, b.Lost, b.Held, b.Ground, b.Excess())
		}
		fmt.Fprintf(table, "This is the realm in %s.\n", realm.place())
		if err == nil {
			fmt.Fprintln(table, "The audit is clean.")
		}
		return errors.Join(err, table.Flush())
	})
}

func backupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy the realm's database, even while it runs",
		Long: "Write the database, as of one commit, to a new FILE. To restore it, stop the server\n" +
			"and put it in the data folder as realm.db. For a realm in PostgreSQL, use pg_dump.",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return errors.New("name one file to write")
			}
			return nil
		},
	}
	return onRealm(cmd, func(realm storedRealm, args []string) error {
		if realm.url != "" {
			return errors.New("this realm is in PostgreSQL; " +
				"back it up with pg_dump --schema character_db --format custom --file FILE URL")
		}
		if _, err := os.Stat(filepath.Dir(args[0])); errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot write the backup: the folder %s does not exist", filepath.Dir(args[0]))
		}
		if err := sqlite.Backup(cmd.Context(), realm.dir, args[0]); err != nil {
			return err
		}
		_, err := fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s, a copy of the realm in %s.\n"+
			"To restore it, stop the server and put it in the data folder as realm.db.\n", args[0], realm.place())
		return err
	})
}
