package app_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/client"
)

func TestAKickWhileTheDatabaseIsLockedReachesTheStaffLog(t *testing.T) {
	t.Parallel()
	for _, ending := range []string{"runs on", "is stopped", "is killed"} {
		t.Run("the server "+ending, func(t *testing.T) {
			t.Parallel()
			data := t.TempDir()
			s := servertest.Start(t, data)
			ada := ask(t, s, client.Register("ada", password), client.CreateCharacter("Ada"), client.Enter(1))
			lock, err := openDatabase(t, data).BeginTx(t.Context(), nil)
			must(t, err)
			command(t, data, "kick ada", 0)
			contains(t, lastWord(t, ada), "kicked")
			command(t, data, "log", 0, "POST /api/characters/ada/kick")
			// By the second failed save, the first try at the log's row has failed too.
			awaitMetric(t, s, "tickhold_commit_failures_total", func(n float64) bool { return n >= 2 })

			if ending == "is killed" {
				s.Signal(os.Kill)
			}
			must(t, lock.Rollback())
			switch ending {
			case "is stopped":
				s.Signal(syscall.SIGTERM)
			case "is killed":
				servertest.Start(t, data)
			}
			awaitSQL(t, data, "SELECT request, outcome FROM staff_log", "POST /api/characters/ada/kick\tok\n")
			eventually(t, "the file is gone", func() bool {
				_, err := os.Stat(filepath.Join(data, "pending_staff_log"))
				return err != nil
			})
		})
	}
}
