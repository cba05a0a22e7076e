//go:build unix

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/net/admin"
)

// spawn runs worldbot as a process, after a shell command.
func spawn(t *testing.T, first string, args ...string) (*exec.Cmd, *strings.Builder) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	args = append([]string{"-c", first + `; exec "$0" run "$@"`, self}, args...)
	cmd := exec.CommandContext(t.Context(), "sh", args...)
	said := new(strings.Builder)
	cmd.Env, cmd.Stderr = append(os.Environ(), asWorldbot+"=1"), said
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return cmd, said
}

func awaitStatus(t *testing.T, s *servertest.Server, done func(admin.Status) bool) {
	t.Helper()
	for giveUp := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		status, err := admin.Client{Address: s.Admin, Token: s.AdminToken}.Status(t.Context())
		if err != nil || time.Now().After(giveUp) {
			t.Fatalf("the status is %+v, %v", status, err)
		} else if done(status) {
			return
		}
	}
}

func TestAStarvedRunIsNotValidAndCtrlCStillReports(t *testing.T) {
	data, s := serve(t, burrows)
	file := filepath.Join(data, "report.json")
	cmd, said := spawn(t, ":", "--data", data, "--bots", "10", "--duration", "1h", "--json", file)
	awaitStatus(t, s, func(s admin.Status) bool { return s.Online == 10 })
	_ = cmd.Process.Signal(syscall.SIGSTOP)
	time.Sleep(time.Second) // which is the starving
	_ = cmd.Process.Signal(syscall.SIGCONT)
	_ = cmd.Process.Signal(syscall.SIGINT)
	err := cmd.Wait()

	var report load.Report
	text, _ := os.ReadFile(file)
	if err != nil || json.Unmarshal(text, &report) != nil || report.Valid || report.Bots.Online != 10 ||
		!strings.Contains(report.InvalidBecause, "worldbot itself") ||
		report.Result != load.Inconclusive || !strings.Contains(report.Reason, "stopped before the end") {
		t.Errorf("%v, %s\n%s", err, said, text)
	}
}

func TestARunThatIsCutShortDoesNotPassItsThresholds(t *testing.T) {
	data, s := serve(t, burrows)
	cmd, said := spawn(t, ":", "--data", data, "--bots", "2", "--duration", "1h",
		"--threshold", "late_ticks under 100%")
	awaitStatus(t, s, func(s admin.Status) bool { return s.Online == 2 && s.Ticks > 300 })
	_ = cmd.Process.Signal(syscall.SIGINT)
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exitStatuses[load.Inconclusive] {
		t.Errorf("%v, %s", err, said)
	}
}

func TestAKilledRunLeavesNothingBehind(t *testing.T) {
	// Loot is an entity too, and a character whose link is lost waits a while.
	data, s := serve(t, "-- world.toml --\n[economy]\nloot_expires = \"1s\"\n"+burrows,
		"--set", "shards.link_grace=1s", "--set", "shards.fight_grace=1s")
	plan := writePlan(t, "bots = 200\nduration = \"1h\"\n[mix]\nplay = 1\nwarp = 1\nwipe = 1")
	cmd, _ := spawn(t, ":", "--data", data, "--plan", plan)
	awaitStatus(t, s, func(status admin.Status) bool {
		const query = "SELECT COUNT(*) > 0 FROM characters WHERE life > 0"
		return status.Online == 200 && servertest.Run(t, "", "sql", "--data", data, query).Out == "1\n"
	})
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	awaitStatus(t, s, func(s admin.Status) bool {
		left := s.Online + s.Connections
		for _, shard := range s.Shards {
			left += shard.Seats + shard.Characters + max(0, shard.Entities-20) // its rats
		}
		return left == 0
	})
}

func TestALowOpenFileLimitIsExplainedFirst(t *testing.T) {
	data, _ := serve(t, burrows)
	cmd, said := spawn(t, "ulimit -n 100", "--data", data, "--bots", "500")
	if err := cmd.Wait(); err == nil || !strings.Contains(said.String(), "only 100 files open") ||
		!strings.Contains(said.String(), "ulimit -n") {
		t.Errorf("%v, %s", err, said)
	}
}
