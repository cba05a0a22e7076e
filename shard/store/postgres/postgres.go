// Package postgres connects to a realm in PostgreSQL, and runs statements on it.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/shard/store/migrations"
)

const (
	schema = "character_db"
	// LockKey is the first key of each advisory lock. The second is a node's id, or 0 for upgrades.
	LockKey = 0x7469636b

	connectTimeout = 5 * time.Second
	upgradeTimeout = 10 * time.Minute
)

// nodeSettings are those of a running node's sessions.
var nodeSettings = map[string]string{
	"default_transaction_isolation": "read committed",
	// The server ends the transaction of a node that is frozen or cut off.
	"idle_in_transaction_session_timeout": "3s",
	"statement_timeout":                   roundTripTimeout.String(),
	"tcp_keepalives_idle":                 "4",
	"tcp_keepalives_interval":             "2",
	"tcp_keepalives_count":                "3",
	"tcp_user_timeout":                    "10s",
	// Each statement has an index. It is planned once, perhaps while its table is still empty.
	"plan_cache_mode": "force_generic_plan",
	"enable_seqscan":  "off",
	"jit":             "off",
}

// poolSizeOption matches the options that pgxpool takes for itself, and that [Pools.Add] would override.
var poolSizeOption = regexp.MustCompile(`[?&](pool_(?:max|min|min_idle)_conns)=`)

// CheckURL returns what is wrong with the syntax of a PostgreSQL URL, without quoting it.
func CheckURL(address string) error {
	const form = "postgres://USER:PASSWORD@HOST:PORT/DATABASE"
	if !strings.HasPrefix(address, "postgres://") && !strings.HasPrefix(address, "postgresql://") {
		return errors.New("the database's URL must have the form " + form)
	}
	// A password with a bare '/' or '?' would be taken for parts that errors show.
	u, err := url.Parse(address)
	if err != nil || strings.Contains(address, "#") || strings.Contains(u.EscapedPath()+u.RawQuery, "@") {
		return errors.New("the database's URL is malformed; write " + form +
			", with %XX for any of @ : / ? # % in a part")
	}
	return nil
}

// ParseURL returns the settings for a URL. No error quotes the URL, which may have a password.
func ParseURL(address string) (*pgxpool.Config, error) {
	if err := CheckURL(address); err != nil {
		return nil, err
	}
	config, err := pgxpool.ParseConfig(address)
	if err != nil {
		if quoting, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
			quoting.ConnString = "the database's URL"
		}
		return nil, err
	}
	conn := config.ConnConfig
	conn.ConnectTimeout = cmp.Or(conn.ConnectTimeout, connectTimeout)
	conn.AfterConnect = commitDurably
	if err := applyOptions(&conn.Config); err != nil {
		return nil, err
	}
	if poolOption := poolSizeOption.FindStringSubmatch(address); poolOption != nil {
		return nil, fmt.Errorf("the option %s in the database's URL is not supported; remove it", poolOption[1])
	}
	return config, nil
}

// commitDurably has a session's commits wait for the disk, whatever the server, the role or the URL says.
// Every value but off does that, and the others say how to wait for replicas.
func commitDurably(ctx context.Context, conn *pgconn.PgConn) error {
	return conn.Exec(ctx, `SELECT set_config('synchronous_commit', 'on', false)
		WHERE current_setting('synchronous_commit') = 'off'`).Close()
}

// InDatabase names the database that an error is about.
func InDatabase(config *pgxpool.Config, err error) error {
	return fmt.Errorf("%s: %w", databaseName(config), err)
}

func databaseName(config *pgxpool.Config) string {
	conn := config.ConnConfig
	return fmt.Sprintf("the database %q at %s:%d", cmp.Or(conn.Database, conn.User), conn.Host, conn.Port)
}

// Upgrade creates the tables of a realm, or brings them to the latest format.
func Upgrade(ctx context.Context, config *pgx.ConnConfig) error {
	ctx, cancel := context.WithTimeout(ctx, upgradeTimeout)
	defer cancel()
	db := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(beginUpgrade))
	defer db.Close()
	db.SetMaxOpenConns(1)
	if err := db.PingContext(ctx); err != nil {
		return err
	}
	return migrations.UpgradePostgres(ctx, db)
}

// beginUpgrade takes a lock that lasts for the session. Goose's own would not cover the
// making of the schema, or the reading of its format.
func beginUpgrade(ctx context.Context, conn *pgx.Conn) error {
	var version int
	var encoding string
	err := Run(ctx, conn, stmt.New(`SELECT current_setting('server_version_num')::int / 10000,
		getdatabaseencoding()::text`).Into(&version, &encoding))
	switch {
	case err != nil:
	case version < 14:
		err = fmt.Errorf("it runs on PostgreSQL %d; upgrade that to 14 or later", version)
	case encoding != "UTF8":
		err = fmt.Errorf("its encoding is %s; make one with createdb --encoding UTF8 --template template0", encoding)
	default:
		_, err = conn.Exec(ctx, fmt.Sprintf(`SET idle_session_timeout = '5s';
			SET idle_in_transaction_session_timeout = '5s';
			SELECT pg_advisory_lock(%d, 0)`, LockKey))
	}
	if err == nil { // IF NOT EXISTS would ask for the right to make it even so
		_, err = conn.Exec(ctx, `DO $$ BEGIN IF to_regnamespace('`+schema+`') IS NULL
			THEN CREATE SCHEMA `+schema+`; END IF; END $$`)
	}
	if err != nil {
		_ = conn.Close(ctx)
	}
	return err
}

// Describe names a database without its password.
func Describe(url string) string {
	config, err := ParseURL(url)
	if err != nil {
		return "a database whose URL cannot be read"
	}
	return databaseName(config)
}
