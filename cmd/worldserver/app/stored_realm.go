package app

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/cmd/worldserver/internal/config"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/shard/store/postgres"
	"github.com/tickhold/tickhold/shard/store/sqlite"
)

// storedRealm is the database that a command works on: the one at url, or else the one in dir.
type storedRealm struct{ dir, url string }

// realmFlags gives a command the flags that name a database, and returns a function that
// finds it once they are parsed.
func realmFlags(cmd *cobra.Command) func() (storedRealm, error) {
	named := namedRealm(cmd)
	return func() (storedRealm, error) {
		realm, err := named()
		if err != nil || realm.url != "" && !cmd.Flags().Changed("data") {
			return realm, err // a database that is named alone has nothing to do with the default folder
		}
		home, err := store.ReadLocation(realm.dir)
		realm.url = cmp.Or(realm.url, home.URL)
		if err != nil || realm.url == "" {
			return realm, err
		}
		return realm, home.CheckPostgres(cmd.Context(), realm.url)
	}
}

// namedRealm is realmFlags, but takes the flags as they are.
func namedRealm(cmd *cobra.Command) func() (storedRealm, error) {
	dir := cmd.Flags().String("data", config.Defaults().Server.Data, "use the realm of the data folder `DIR`")
	url := cmd.Flags().String("database", "", "use the PostgreSQL database at `URL`")
	return func() (storedRealm, error) {
		if cmd.Flags().Changed("database") {
			if err := postgres.CheckURL(*url); err != nil {
				return storedRealm{}, cli.Usage(fmt.Errorf("--database: %w", err))
			}
		}
		return storedRealm{*dir, *url}, nil
	}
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
