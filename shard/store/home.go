package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"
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

// ReadLocation returns the home of a data folder's realm.
func ReadLocation(dir string) (home Location, err error) {
	home.dir = dir
	if home.URL, err = readLine(filepath.Join(dir, urlFile)); err == nil && home.URL != "" {
		home.id, err = readLine(filepath.Join(dir, idFile))
	}
	return home, err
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

// RecordLocation makes this PostgreSQL database, which is at url, the home of a data folder's realm.
func (db *DB) RecordLocation(dir, url string) error { return writeHome(dir, url, db.secret) }

func writeHome(dir, url, secret string) error {
	write := func(name, line string) error {
		return writeWhole(filepath.Join(dir, name), func(partial string) error {
			return os.WriteFile(partial, []byte(line+"\n"), 0o600)
		})
	}
	if err := write(idFile, realmID(secret)); err != nil {
		return err
	}
	return write(urlFile, url)
}

// realmID outlasts a new password, a new host and pg_restore, as the realm's secret does.
func realmID(secret string) string {
	digest := sha256.Sum256([]byte("realm id " + secret))
	return fmt.Sprintf("%x", digest[:16])
}

// describeURL names a database without its password.
func describeURL(url string) string {
	config, err := parseURL(url)
	if err != nil {
		return "a database whose URL cannot be read"
	}
	return databaseName(config)
}

// checkSQLiteHome refuses a folder whose realm is in PostgreSQL.
func checkSQLiteHome(dir string) error {
	home, err := ReadLocation(dir)
	if err != nil || home.URL == "" {
		return err
	}
	otherwise := "To start a new realm in SQLite instead"
	if _, err := os.Stat(filepath.Join(dir, databaseFile)); err == nil {
		otherwise = "To go back to the old copy in " + databaseFile + ", without what was played on PostgreSQL"
	}
	return fmt.Errorf("the realm of the data folder %s is in PostgreSQL, in %s; start the server with database.url "+
		"set to the URL in %s. %s, delete that file",
		dir, describeURL(home.URL), filepath.Join(dir, urlFile), otherwise)
}

// CheckPostgres refuses the PostgreSQL database at url if the folder's realm lives elsewhere. It changes nothing.
func (h Location) CheckPostgres(ctx context.Context, url string) error {
	if h.URL != "" {
		return h.checkSameRealm(ctx, url)
	}
	if err := checkRescues(h.dir); err != nil {
		return err
	}
	found, err := inspectFolder(h.dir)
	if err != nil || !found.database {
		return err
	}
	if copied, err := wasCopied(ctx, h.dir, url); copied || err != nil {
		return err
	}
	return fmt.Errorf("the realm of the data folder %s is in SQLite, not in %s; "+
		"leave out the database's URL to use it, or copy it to an empty database with worldserver migrate. "+
		"To use PostgreSQL without it, choose another folder with --data, or move %s* out of this one",
		h.dir, describeURL(url), filepath.Join(h.dir, databaseFile))
}

func (h Location) checkSameRealm(ctx context.Context, url string) error {
	holds := ""
	err := inspect(ctx, url, func(conn *pgx.Conn) error {
		var readable bool // a role for reports need not see the secret
		err := conn.QueryRow(ctx, `SELECT has_table_privilege('cluster', 'SELECT')`).Scan(&readable)
		if err != nil || !readable || h.id == "" {
			return err
		}
		var secret string
		if err := conn.QueryRow(ctx, `SELECT secret FROM cluster`).Scan(&secret); err != nil {
			return err
		}
		if realmID(secret) != h.id {
			holds = "another realm"
		}
		return nil
	})
	if errors.Is(err, errNoRealm) {
		holds = "no realm"
	}
	if holds == "" {
		return err
	}
	forget := filepath.Join(h.dir, urlFile)
	if _, err := os.Stat(filepath.Join(h.dir, databaseFile)); err == nil {
		forget += " and move " + databaseFile + "* out of the folder"
	}
	return fmt.Errorf("%s holds %s, and that of the data folder %s was last in %s; correct the URL, or restore the "+
		"realm there. To use that database as it is, delete %s",
		describeURL(url), holds, h.dir, describeURL(h.URL), forget)
}

// wasCopied reports whether the realm at url has gone on from the folder's realm.db, and that has not.
// Only a database that does not count its commits can be such: what counts them also records a migration.
func wasCopied(ctx context.Context, dir, url string) (copied bool, err error) {
	const oldest = `COALESCE((SELECT id || ' ' || password_hash FROM accounts
		ORDER BY password_hash = '', id LIMIT 1), '')`
	var commits, starts, lastSave int64
	var account string
	for _, query := range []statement{
		with(`PRAGMA character_db.user_version`).into(&commits),
		with(`SELECT starts, time, `+oldest+` FROM realm`).into(&starts, &lastSave, &account),
	} {
		err := read(ctx, dir, query.text, func(rows *sql.Rows) error { return query.consume(rows) })
		if err != nil || commits != 0 {
			return false, err
		}
	}
	err = inspect(ctx, url, func(conn *pgx.Conn) error {
		return conn.QueryRow(ctx, `SELECT starts >= $1 AND `+lastCommit+` >= $2 AND
			($3 = '' OR EXISTS (SELECT FROM accounts WHERE id || ' ' || password_hash = $3)) FROM realm`,
			starts, lastSave, account).Scan(&copied)
	})
	if errors.Is(err, errNoRealm) {
		return false, nil
	}
	return copied, err
}
