package app_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/client"
)

func TestADatabaseThatIsLostWhileTheServerRuns(t *testing.T) {
	t.Parallel()
	var all sync.WaitGroup // each mostly waits for its server to stop
	defer all.Wait()
	for name, lose := range map[string]func(path string) error{
		"deleted": os.Remove,
		"emptied": func(path string) error { return os.Truncate(path, 0) },
		"folder deleted": func(path string) error {
			// The folder is moved first, because RemoveAll fails if the server adds a file to it meanwhile.
			moved := filepath.Dir(path) + ".deleted"
			if err := os.Rename(filepath.Dir(path), moved); err != nil {
				return err
			}
			return os.RemoveAll(moved)
		},
	} {
		all.Go(func() { t.Run(name, func(t *testing.T) { loseDatabase(t, lose) }) })
	}
}

func loseDatabase(t *testing.T, lose func(path string) error) {
	data := t.TempDir()
	path := filepath.Join(data, "realm.db")
	s := servertest.Start(t, data)
	ask(t, s, client.Register("bob", password), client.CreateCharacter("bob"))
	s.Signal(syscall.SIGTERM)
	s = servertest.Start(t, data)
	ada := ask(t, s, client.Register("ada", password), client.CreateCharacter("ada"), client.Enter(2))

	must(t, lose(path))
	awaitReadiness(t, s, http.StatusServiceUnavailable)
	must(t, ada.Do(t.Context(), client.Drop("gold", 3)))
	must(t, ada.Await(t.Context(), func() bool { return ada.View.Bag.Gold == 7 }))
	s.MayFail = true
	ended := s.Signal(syscall.SIGTERM)
	_ = ada.Await(t.Context(), func() bool { return false }) // reads all that the server sent
	if durable := ada.View.Private.DurableRevision; durable >= ada.View.Bag.Revision {
		t.Errorf("revision %d is said to be durable", durable)
	}
	rescues, _ := filepath.Glob(filepath.Join(data, "rescued-*.db"))
	if ended.Status != 1 || len(rescues) != 1 || strings.Contains(ended.Err, "everyone saved") {
		t.Fatalf("%+v, with the rescue files %v", ended, rescues)
	}
	contains(t, ended.Err, "the database is lost", rescues[0])
	refusedStart(t, data, nil, rescues[0])

	must(t, os.Rename(rescues[0], path))
	s = servertest.Start(t, data)
	ask(t, s, client.Login("bob", password), client.Enter(1))
	if bag := ask(t, s, client.Login("ada", password), client.Enter(2)).View.Bag; bag.Gold != 7 {
		t.Errorf("the rescued bag is %v", bag)
	}
	contains(t, servertest.Run(t, "", "audit", "--data", data).Out,
		"This is the realm in "+data+".\nThe audit is clean.")
}

func TestAStartTellsANewRealmFromADamagedOne(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	path := filepath.Join(data, "realm.db")
	first := servertest.Start(t, data).Signal(syscall.SIGTERM)
	contains(t, first.Err, "new realm")
	contains(t, first.Out, "new realm")
	if second := servertest.Start(t, data).Signal(os.Kill); strings.Contains(second.Out+second.Err, "new realm") {
		t.Errorf("%+v", second)
	}

	must(t, os.Rename(path, path+".kept"))
	refusedStart(t, data, nil, "is missing, but its WAL is there")
	must(t, os.WriteFile(path, nil, 0o600))
	refusedStart(t, data, nil, "realm.db is empty")
	contains(t, servertest.Run(t, "", "audit", "--data", data).Err, "realm.db is empty")
	must(t, os.Rename(path+".kept", path))
	servertest.Start(t, data)
	contains(t, servertest.Run(t, "", "sql", "--data", data, "SELECT 'starts', starts FROM realm").Out, "starts\t3")
}
