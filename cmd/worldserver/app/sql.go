package app

import (
	"bufio"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/world/content"
)

func sqlCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sql QUERY",
		Short: "Run a read-only SQL query on the realm's database",
		Long: `Run one read-only SQL query, whether or not the server is running. Each row is a line,
with tabs between its values. NULL is \N, and a tab or a line break in a value is \t or \n.`,
		Example: `  worldserver sql "SELECT metric, COUNT(*) FROM character_db.bot_metrics GROUP BY metric"`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || strings.TrimSpace(args[0]) == "" {
				return errors.New("give one query, in quotes")
			}
			return nil
		},
	}
	header := cmd.Flags().Bool("header", false, "print the names of the columns first")
	return onRealm(cmd, func(realm storedRealm, args []string) error {
		out, skip := bufio.NewWriter(cmd.OutOrStdout()), !*header
		err := realm.query(cmd.Context(), args[0], func(row []sql.NullString) (err error) {
			if !skip {
				_, err = fmt.Fprintln(out, tabSeparated(row))
			}
			skip = false
			return err
		})
		return errors.Join(err, out.Flush())
	})
}

func tabSeparated(row []sql.NullString) string {
	cells := make([]string, len(row))
	for i, value := range row {
		cells[i] = `\N`
		if value.Valid {
			cells[i] = content.Printable(strings.ReplaceAll(value.String, `\`, `\\`))
		}
	}
	return strings.Join(cells, "\t")
}
