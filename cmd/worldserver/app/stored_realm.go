package app

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/cmd/worldserver/internal/config"
	"github.com/tickhold/tickhold/shard/store"
)

// storedRealm is the database that a command works on: the one at url, or else the one in dir.
type storedRealm struct{ dir, url string }

// realmFlags gives a command the flags that name a database, and returns a function that
// finds it once they are parsed.
func realmFlags(cmd *cobra.Command) func() (storedRealm, error) {
	dir := cmd.Flags().String("data", config.Defaults().Server.Data, "use the realm of the data folder `DIR`")
	url := cmd.Flags().String("database", "", "use the PostgreSQL database at `URL`")
	return func() (storedRealm, error) {
		if cmd.Flags().Changed("database") {
			if err := store.CheckURL(*url); err != nil {
				return storedRealm{}, cli.Usage(fmt.Errorf("--database: %w", err))
			}
			return storedRealm{*dir, *url}, nil
		}
		// A node on PostgreSQL leaves this in its folder.
		kept, err := os.ReadFile(filepath.Join(*dir, "database_url"))
		if errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
		return storedRealm{*dir, strings.TrimSpace(string(kept))}, err
	}
}

func (r storedRealm) query(ctx context.Context, query string, row func([]sql.NullString) error) error {
	if r.url != "" {
		return store.QueryPostgres(ctx, r.url, query, row)
	}
	return store.Query(ctx, r.dir, query, row)
}

func (r storedRealm) audit(ctx context.Context) (books []store.Balance, faults []string, err error) {
	if r.url != "" {
		return store.AuditPostgres(ctx, r.url)
	}
	return store.Audit(ctx, r.dir)
}
