package app_test

import (
	"database/sql"
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/client"
)

func awaitDurable(t *testing.T, c *client.Conn) {
	t.Helper()
	must(t, c.Await(t.Context(), func() bool { return c.View.Private.GetDurableRevision() >= c.View.Bag.Revision }))
}

func TestABackupOfARunningRealmRestores(t *testing.T) {
	data, restored := t.TempDir(), t.TempDir()
	ada := ask(t, servertest.Start(t, data),
		client.Register("ada", password), client.CreateCharacter("ada"), client.Enter(1))
	must(t, ada.Do(t.Context(), client.Drop("gold", 3)))
	awaitDurable(t, ada)
	file := filepath.Join(restored, "realm.db")
	first := servertest.Run(t, "", "backup", "--data", data, file)
	if again := servertest.Run(t, "", "backup", "--data", data, file); first.Status != 0 || again.Status != 1 {
		t.Fatalf("a backup: %+v; over the same file: %+v", first, again)
	}
	must(t, ada.Do(t.Context(), client.Drop("gold", 7)))

	ada = ask(t, servertest.Start(t, restored), client.Login("ada", password), client.Enter(1))
	if bag := ada.View.Bag; bag.Gold != 7 || len(bag.Stacks) != 1 {
		t.Errorf("the restored bag is %v", bag)
	}
	contains(t, servertest.Run(t, "", "audit", "--data", restored).Out,
		"gold    10    0          3     7     0       0", "The audit is clean.")
}

func openDatabase(t *testing.T, data string) *sql.DB {
	db, err := sql.Open("sqlite", filepath.Join(data, "realm.db")+"?_txlock=immediate&_pragma=busy_timeout(10000)")
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func TestAnAuditFailsOnCopiedGold(t *testing.T) {
	data := t.TempDir()
	s := servertest.Start(t, data)
	ask(t, s, client.Register("ada", password), client.CreateCharacter("ada"))
	s.Signal(os.Kill)
	_, err := openDatabase(t, data).ExecContext(t.Context(), `UPDATE characters SET gold = 2 * gold`)
	must(t, err)
	if got := servertest.Run(t, "", "audit", "--data", data); got.Status != 1 {
		t.Errorf("%+v", got)
	} else {
		contains(t, got.Err, "gold: 10 more exist")
	}
}

func awaitReadiness(t *testing.T, s *servertest.Server, want int) {
	t.Helper()
	for giveUp := time.Now().Add(time.Minute); time.Now().Before(giveUp); time.Sleep(50 * time.Millisecond) {
		response, err := http.Get("http://" + s.Admin + "/readyz")
		must(t, err)
		must(t, response.Body.Close())
		if response.StatusCode == want {
			return
		}
	}
	t.Fatalf("/readyz never answered %d", want)
}

func TestPlayGoesOnWhileTheDatabaseIsLocked(t *testing.T) {
	data := t.TempDir()
	s := servertest.Start(t, data)
	ada := ask(t, s, client.Register("ada", password), client.CreateCharacter("ada"), client.Enter(1))
	bo := ask(t, s, client.Register("bob", password), client.CreateCharacter("bob"))
	lock, err := openDatabase(t, data).BeginTx(t.Context(), nil)
	must(t, err)

	must(t, ada.Do(t.Context(), client.Drop("gold", 1)))
	awaitReadiness(t, s, http.StatusServiceUnavailable)
	must(t, ada.Do(t.Context(), client.Drop("gold", 2)))
	must(t, bo.Send(client.Enter(2)))
	must(t, bo.Await(t.Context(), func() bool { return bo.Queued != nil || bo.View != nil }))
	if durable := ada.View.Private.DurableRevision; bo.View != nil || durable >= ada.View.Bag.Revision {
		t.Errorf("bob has entered, or ada's revision %d is said to be durable", durable)
	}

	must(t, lock.Rollback())
	awaitDurable(t, ada)
	awaitReadiness(t, s, http.StatusOK)
	must(t, bo.Await(t.Context(), func() bool { return bo.View != nil }))
	contains(t, servertest.Run(t, "", "sql", "--data", data, "SELECT 'has', gold FROM characters WHERE id = 1").Out,
		"has\t7")
	contains(t, s.Signal(syscall.SIGTERM).Err, "cannot save", "saving works again")
}
