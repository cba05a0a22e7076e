// Package migrations has the steps from each format of the database to the next. A released step never changes.
package migrations

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

//go:embed sqlite postgres
var all embed.FS

// UpgradeSQLite brings a database to the latest format. The caller keeps others from doing the same.
func UpgradeSQLite(ctx context.Context, db *sql.DB) error {
	return upgrade(ctx, db, goose.DialectSQLite3, "sqlite")
}

// UpgradePostgres is [UpgradeSQLite] for PostgreSQL.
func UpgradePostgres(ctx context.Context, db *sql.DB) error {
	return upgrade(ctx, db, goose.DialectPostgres, "postgres")
}

func upgrade(ctx context.Context, db *sql.DB, dialect goose.Dialect, folder string) error {
	files, err := fs.Sub(all, folder)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, db, files)
	if err != nil {
		return err
	}
	current, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if current > known {
		return fmt.Errorf("it is in format %d, from a newer version; this version reads formats up to %d",
			current, known)
	}
	_, err = provider.Up(ctx)
	return err
}
