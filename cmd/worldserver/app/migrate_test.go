package app_test

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/shard/store/pgtest"
)

func TestMigrateAndTheToolsOnPostgreSQL(t *testing.T) {
	database, data := pgtest.URL(t), t.TempDir()
	parsed, err := url.Parse(database)
	must(t, err)
	secret, _ := parsed.User.Password()
	run := func(status int, want string, args ...string) {
		t.Helper()
		got := servertest.Run(t, "", append(args, "--data", data)...)
		if got.Status != status || strings.Contains(got.Out+got.Err, secret) {
			t.Errorf("%s: %+v", args[0], got)
		}
		contains(t, got.Out+got.Err, want)
	}
	run(1, "has no realm.db", "migrate", "--database", database)
	s := servertest.Start(t, data)
	ada := ask(t, s, client.Register("ada", password), client.CreateCharacter("ada"), client.Enter(1))
	must(t, ada.Do(t.Context(), client.Drop("gold", 3)))
	awaitDurable(t, ada)
	run(1, "must be stopped", "migrate", "--database", database)
	s.Signal(os.Kill)

	run(2, "--database URL", "migrate")
	run(2, "malformed", "migrate", "--database", strings.Replace(database, secret, "1/"+secret, 1))
	run(1, "sslmode", "migrate", "--database", database+"d")
	run(1, "password authentication failed", "migrate", "--database", strings.Replace(database, secret, secret+"x", 1))
	contains(t, servertest.Run(t, "", "audit", "--database", database).Err, "holds no realm")
	run(1, "is in SQLite", "audit", "--database", database)
	run(0, "characters           1\n", "migrate", "--database", database)
	run(1, "is in PostgreSQL", "migrate", "--database", database)
	run(0, "gold    10    0          0     7     3       0", "audit", "--database", database)

	run(0, "name\towner\tpassage\nada\t0\t\\N\n", "sql", "--header", "SELECT name, owner, passage FROM characters")
	run(1, "read-only", "sql", "DELETE FROM characters")
	run(1, "pg_dump", "backup", filepath.Join(data, "copy"))

	must(t, os.Remove(filepath.Join(data, "database_url")))
	run(1, "has a realm already", "migrate", "--database", database)
}
