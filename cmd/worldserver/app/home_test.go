package app_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/shard/store/pgtest"
)

func TestADataFolderKnowsWhereItsRealmLives(t *testing.T) {
	t.Parallel()
	database, other, data := pgtest.URL(t), pgtest.URL(t), t.TempDir()
	onPostgres, onOther := "--set=database.url="+database, "--set=database.url="+other
	pointer := filepath.Join(data, "database_url")
	s := servertest.Start(t, data)
	ask(t, s, client.Register("ada", password))
	s.Signal(syscall.SIGTERM)
	refusedStart(t, data, []string{onPostgres}, "is in SQLite", "worldserver migrate")

	contains(t, servertest.Run(t, "", "migrate", "--data", data, "--database", database).Out, "verified")
	refusedStart(t, data, nil, "is in PostgreSQL", pointer, "To go back")
	refusedStart(t, data, []string{onOther}, "holds no realm")
	contains(t, servertest.Start(t, t.TempDir(), onOther).Signal(syscall.SIGTERM).Out, "new realm")
	refusedStart(t, data, []string{onOther}, "holds another realm")
	s = servertest.Start(t, data, onPostgres+"&application_name=moved")
	ask(t, s, client.Login("ada", password))
	if ended := s.Signal(syscall.SIGTERM); strings.Contains(ended.Out, "new realm") {
		t.Errorf("%+v", ended)
	}

	must(t, os.Remove(pointer))
	s = servertest.Start(t, data)
	ask(t, s, client.Login("ada", password))
	s.Signal(syscall.SIGTERM)
	refusedStart(t, data, []string{onPostgres}, "is in SQLite")
}

// Format 6 left no record of a migration in the folder, until a server had run on PostgreSQL.
func TestAFolderThatWasMigratedWithoutARecord(t *testing.T) {
	t.Parallel()
	database, other, data := pgtest.URL(t), pgtest.URL(t), t.TempDir()
	released, err := os.ReadFile("../../../shard/store/testdata/played/sqlite-6.db")
	must(t, err)
	must(t, os.WriteFile(filepath.Join(data, "realm.db"), released, 0o600))
	contains(t, servertest.Run(t, "", "migrate", "--data", data, "--database", database).Out, "verified")
	must(t, os.Remove(filepath.Join(data, "database_url")))
	must(t, os.Remove(filepath.Join(data, "database_id")))

	servertest.Start(t, t.TempDir(), "--set=database.url="+other).Signal(syscall.SIGTERM)
	refusedStart(t, data, []string{"--set=database.url=" + other}, "is in SQLite")
	contains(t, servertest.Run(t, "", "sql", "--data", data, "--database", database, "SELECT 'read'").Out, "read")
	servertest.Start(t, data, "--set=database.url="+database).Signal(syscall.SIGTERM)
	must(t, os.Remove(filepath.Join(data, "database_id")))
	refusedStart(t, data, nil, "is in PostgreSQL")
}
