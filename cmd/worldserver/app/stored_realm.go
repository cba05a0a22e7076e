package app

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/cmd/worldserver/internal/config"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/shard/store/postgres"
	"github.com/tickhold/tickhold/shard/store/sqlite"
	"github.com/tickhold/tickhold/world/content"
)

// storedRealm is the database that a command works on: the one at url, or else the one in dir.
type storedRealm struct{ dir, url string }

// onRealm gives a command the flags that name a database, and has it act on that database.
func onRealm(cmd *cobra.Command, do func(realm storedRealm, args []string) error) *cobra.Command {
	return onNamedRealm(cmd, func(realm storedRealm, args []string) error {
		if realm.url != "" && !cmd.Flags().Changed("data") {
			return do(realm, args) // a database that is named alone has nothing to do with the default folder
		}
		home, err := store.ReadLocation(realm.dir)
		realm.url = cmp.Or(realm.url, home.URL)
		if err == nil && realm.url != "" {
			err = home.CheckPostgres(cmd.Context(), realm.url)
		}
		if err != nil {
			return err
		}
		return do(realm, args)
	})
}

// onNamedRealm is onRealm, but takes the flags as they are.
func onNamedRealm(cmd *cobra.Command, do func(realm storedRealm, args []string) error) *cobra.Command {
	dir := cmd.Flags().String("data", config.Defaults().Server.Data, "use the realm of the data folder `DIR`")
	url := cmd.Flags().String("database", "", "use the PostgreSQL database at `URL`")
	cmd.RunE = cli.Action(func(_ *cobra.Command, args []string) error {
		if cmd.Flags().Changed("database") {
			if err := postgres.CheckURL(*url); err != nil {
				return cli.Usage(fmt.Errorf("--database: %w", err))
			}
		}
		err := do(storedRealm{*dir, *url}, args)
		if inner := filepath.Join(*dir, "data"); err != nil && *url == "" && !hasDatabase(*dir) && hasDatabase(inner) {
			return fmt.Errorf("%w; did you mean --data %s?", err, inner)
		}
		return err
	})
	return cmd
}

func hasDatabase(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, sqlite.DatabaseFile))
	return err == nil
}

// place names the database for a person, who may have several realms. It leaves out the URL, which may hold a password.
func (r storedRealm) place() string {
	if r.url != "" {
		return "PostgreSQL"
	}
	dir, _ := filepath.Abs(r.dir) // it is empty after an error
	return content.Printable(cmp.Or(dir, r.dir))
}

func (r storedRealm) query(ctx context.Context, query string, row func([]sql.NullString) error) error {
	if r.url != "" {
		return postgres.Query(ctx, r.url, query, row)
	}
	return sqlite.Query(ctx, r.dir, query, row)
}

func (r storedRealm) audit(ctx context.Context) (books []store.Balance, faults []string, err error) {
	if r.url != "" {
		return store.AuditPostgres(ctx, r.url)
	}
	return store.Audit(ctx, r.dir)
}
