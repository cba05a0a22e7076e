package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
)

// edit matches a paragraph's last words, "Save it as `FILE`:" or "Add … to `FILE`:", and its block.
var edit = regexp.MustCompile("(?:as|to) `([^`]+)`:\n\n```\\w+\n([^`]+)```")

// followEdits makes the tutorial's changes to the files in dir.
func followEdits(t *testing.T, dir string) {
	page, err := os.ReadFile("../../docs/worlds.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range edit.FindAllStringSubmatch(string(page), -1) {
		file, addition := filepath.Join(dir, step[1]), step[2]
		old, _ := os.ReadFile(file) // a new file starts empty
		text := string(old) + addition
		if before, after, isMap := strings.Cut(string(old), "</objectgroup>"); isMap {
			text = before + addition + "</objectgroup>" + after
		}
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// worldserver runs a command that must succeed, and returns what it prints.
func worldserver(t *testing.T, args ...string) string {
	t.Helper()
	got := servertest.Run(t, "", args...)
	if got.Status != 0 {
		t.Fatalf("%v gave %+v", args, got)
	}
	return got.Out
}

func TestTheTutorial(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "mygame")
	data := filepath.Join(dir, "data")
	worldserver(t, "init", dir)
	worldserver(t, "check", "--strict", dir)
	servertest.Start(t, data, "--config", filepath.Join(dir, "worldserver.toml"))

	followEdits(t, dir)
	worldserver(t, "check", "--strict", dir)
	if said := worldserver(t, "admin", "--data", data, "reload"); !strings.Contains(said, "map cellar: new") {
		t.Errorf("the reload said %q", said)
	}

	// In short runs, to stop as soon as it is done.
	var ledger string
	for runs := 0; runs < 40 && !strings.Contains(ledger, "gold"); runs++ {
		got := worldbot(t, "--data", data, "--scenario", "quest", "--bots", "1", "--duration", "5s")
		if got.Result == "" || got.Result == load.Failed { // a run that finishes no quest is inconclusive
			t.Fatalf("got %+v", got)
		}
		ledger = worldserver(t, "sql", "--data", data,
			"SELECT cause, item, SUM(count) FROM ledger WHERE cause IN ('quest', 'script') GROUP BY 1, 2")
	}
	if want := "quest\tgold\t25\nquest\tsilk\t2\nquest\tstick\t1\nscript\tbread\t1\n"; ledger != want {
		t.Errorf("the ledger has\n%swant\n%s", ledger, want)
	}
}
