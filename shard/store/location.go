package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/shard/store/postgres"
	"github.com/tickhold/tickhold/shard/store/sqlite"
)

// The files in a data folder that name its PostgreSQL database.
const (
	urlFile = "database_url"
	idFile  = "database_id"
)

// Location is where the realm of a data folder lives. That is PostgreSQL if the folder has the file
// database_url, or else its realm.db. A folder with neither takes any realm.
type Location struct {
	// URL is that of the PostgreSQL database as last used, or "".
	URL string
	dir string
	// id tells that realm from others at any URL. It is "" if the folder has not recorded it.
	id string
}

// ReadLocation returns the location of a data folder's realm.
func ReadLocation(dir string) (location Location, err error) {
	location.dir = dir
	location.URL, err = readLine(filepath.Join(dir, urlFile))
	if err == nil && location.URL != "" {
		location.id, err = readLine(filepath.Join(dir, idFile))
	}
	return location, err
}

// readLine returns "" for a file that is missing.
func readLine(path string) (string, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err == nil && strings.TrimSpace(string(text)) == "" {
		err = fmt.Errorf("%s is empty; put it back, or delete it", path)
	}
	return strings.TrimSpace(string(text)), err
}

// RecordLocation makes this PostgreSQL database, which is at url, the location of a data folder's realm.
func (db *DB) RecordLocation(dir, url string) error { return writeLocation(dir, url, db.Secret) }

func writeLocation(dir, url, secret string) error {
	write := func(name, line string) error {
		return sqlite.WriteAtomically(filepath.Join(dir, name), func(partial string) error {
			return os.WriteFile(partial, []byte(line+"\n"), 0o600)
		})
	}
	if err := write(idFile, realmID(secret)); err != nil {
		return err
	}
	return write(urlFile, url)
}

// realmID is derived from the realm's secret, so a new password, a new host or pg_restore does not change it.
func realmID(secret string) string {
	digest := sha256.Sum256([]byte("realm id " + secret))
	return fmt.Sprintf("%x", digest[:16])
}

// checkInSQLite refuses a folder whose realm is in PostgreSQL.
func checkInSQLite(dir string) error {
	location, err := ReadLocation(dir)
	if err != nil || location.URL == "" {
		return err
	}
	otherwise := "To start a new realm in SQLite instead"
	if _, err := os.Stat(filepath.Join(dir, sqlite.DatabaseFile)); err == nil {
		otherwise = "To go back to the old copy in " + sqlite.DatabaseFile + ", without what was played on PostgreSQL"
	}
	return fmt.Errorf("the realm of the data folder %s is in PostgreSQL, in %s; start the server with database.url "+
		"set to the URL in %s. %s, delete that file",
		dir, postgres.Describe(location.URL), filepath.Join(dir, urlFile), otherwise)
}

// CheckPostgres refuses the PostgreSQL database at url if the folder's realm lives elsewhere. It changes nothing.
func (l Location) CheckPostgres(ctx context.Context, url string) error {
	if l.URL != "" {
		return l.checkSameRealm(ctx, url)
	}
	if found, err := sqlite.HasRealm(l.dir); err != nil || !found {
		return err
	}
	if copied, err := wasCopied(ctx, l.dir, url); copied || err != nil {
		return err
	}
	return fmt.Errorf("the realm of the data folder %s is in SQLite, not in %s; "+
		"leave out the database's URL to use it, or copy it to an empty database with worldserver migrate. "+
		"To use PostgreSQL without it, choose another folder with --data, or move %s* out of this one",
		l.dir, postgres.Describe(url), filepath.Join(l.dir, sqlite.DatabaseFile))
}

func (l Location) checkSameRealm(ctx context.Context, url string) error {
	holds := ""
	err := postgres.Inspect(ctx, url, func(conn *pgx.Conn) error {
		var readable bool // a role for reports need not see the secret
		err := conn.QueryRow(ctx, `SELECT has_table_privilege('cluster', 'SELECT')`).Scan(&readable)
		if err != nil || !readable || l.id == "" {
			return err
		}
		var secret string
		if err := conn.QueryRow(ctx, `SELECT secret FROM cluster`).Scan(&secret); err != nil {
			return err
		}
		if realmID(secret) != l.id {
			holds = "another realm"
		}
		return nil
	})
	if errors.Is(err, postgres.ErrNoRealm) {
		holds = "no realm"
	}
	if holds == "" {
		return err
	}
	forget := filepath.Join(l.dir, urlFile)
	if _, err := os.Stat(filepath.Join(l.dir, sqlite.DatabaseFile)); err == nil {
		forget += " and move " + sqlite.DatabaseFile + "* out of the folder"
	}
	return fmt.Errorf("%s holds %s, and that of the data folder %s was last in %s; correct the URL, or restore the "+
		"realm there. To use that database as it is, delete %s",
		postgres.Describe(url), holds, l.dir, postgres.Describe(l.URL), forget)
}

// wasCopied reports whether the realm at url is a migrated copy of the folder's realm.db, which has not been used
// since. That can only be so if realm.db has no count of commits, as the versions that count also write database_url.
func wasCopied(ctx context.Context, dir, url string) (copied bool, err error) {
	const oldest = `COALESCE((SELECT id || ' ' || password_hash FROM accounts
		ORDER BY password_hash = '', id LIMIT 1), '')`
	var commits, starts, lastSave int64
	var account string
	for _, query := range []stmt.Statement{
		stmt.New(`PRAGMA character_db.user_version`).Into(&commits),
		stmt.New(`SELECT starts, time, `+oldest+` FROM realm`).Into(&starts, &lastSave, &account),
	} {
		err := sqlite.ReadFolder(ctx, dir, query)
		if err != nil || commits != 0 {
			return false, err
		}
	}
	err = postgres.Inspect(ctx, url, func(conn *pgx.Conn) error {
		return conn.QueryRow(ctx, `SELECT starts >= $1 AND `+lastCommit+` >= $2 AND
			($3 = '' OR EXISTS (SELECT FROM accounts WHERE id || ' ' || password_hash = $3)) FROM realm`,
			starts, lastSave, account).Scan(&copied)
	})
	if errors.Is(err, postgres.ErrNoRealm) {
		return false, nil
	}
	return copied, err
}
