package app_test

import (
	"os"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/client"
)

// realmMovedInTime returns the data folder of a realm in which everything happened so many years later.
func realmMovedInTime(t *testing.T, years int64) string {
	data := t.TempDir()
	s := servertest.Start(t, data)
	awaitDurable(t, ask(t, s, client.Register("ada", password), client.CreateCharacter("ada"), client.Enter(1)))
	s.Signal(os.Interrupt)
	db := openDatabase(t, data)
	for _, table := range []string{"realm", "ledger"} {
		shift := "UPDATE " + table + " SET time = time + ?" //nolint:gosec // our own names
		_, err := db.ExecContext(t.Context(), shift, years*365*24*3600*1000)
		must(t, err)
	}
	must(t, db.Close())
	return data
}

func TestAStartYearsLaterKeepsTheLedger(t *testing.T) {
	t.Parallel()
	data := realmMovedInTime(t, -5)
	s := servertest.Start(t, data)
	awaitDurable(t, ask(t, s, client.Register("bob", password), client.CreateCharacter("bob"), client.Enter(2)))
	contains(t, s.Signal(os.Interrupt).Err, "has not run for a long time")
	awaitSQL(t, data, "SELECT DISTINCT to_id FROM ledger ORDER BY to_id", "1\n2\n")
}

func TestRealmTimeCanBeSetBack(t *testing.T) {
	t.Parallel()
	data := realmMovedInTime(t, 5)
	s := servertest.Start(t, data)
	contains(t, servertest.Run(t, "", "reset-clock", "--data", data).Err, "in use by another server")
	contains(t, s.Signal(os.Interrupt).Err, "worldserver reset-clock")

	contains(t, servertest.Run(t, "", "reset-clock", "--data", data).Out, "Realm time went back")
	awaitSQL(t, data,
		"SELECT MAX(time) / 1000 <= unixepoch() FROM (SELECT time FROM realm UNION SELECT time FROM ledger)", "1\n")
	contains(t, servertest.Run(t, "", "reset-clock", "--data", data).Out, "nothing was changed")
	contains(t, servertest.Run(t, "", "reset-clock", "--data", t.TempDir()).Err, "has no realm.db")
}
