package app_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/world/demo"
	"github.com/tickhold/tickhold/world/worldtest"
)

func TestCheckAgreesWithTheExpectedCountsOfMana(t *testing.T) {
	got := servertest.Run(t, "", "check", worldtest.Shared(t, "mana"), "--json")
	var report struct{ Maps []map[string]any }
	must(t, json.Unmarshal([]byte(got.Out), &report))
	byName := map[string]map[string]any{}
	for _, m := range report.Maps {
		byName[m["name"].(string)] = m
	}
	rows := worldtest.Table(t, "mana/expected.tsv")
	for _, row := range rows {
		row["broken_warps"] = fmt.Sprint(strings.Count(row["broken_warps"], ":")) // the table lists them
		for _, column := range []string{"width", "height", "blocked", "warps", "broken_warps", "spawns", "mobs"} {
			if value := fmt.Sprint(byName[row["map"]][column]); value != row[column] {
				t.Errorf("%s has %s %s, want %s", row["map"], column, value, row[column])
			}
		}
	}
	if got.Status != 0 || len(rows) != 141 || len(byName) != 141 {
		t.Errorf("the status is %d, with %d maps of %d", got.Status, len(byName), len(rows))
	}
}

func TestCheckFailsOnWarningsOnlyIfStrict(t *testing.T) {
	dir := servertest.Folder(t, worldtest.Files("-- town --\n..\nwarp 1,0 twon 0,0"))
	lenient, strict := servertest.Run(t, "", "check", dir), servertest.Run(t, "", "check", dir, "--strict")
	contains(t, lenient.Out, "town.tmx:3", `did you mean "town"?`, "1 map, 0 errors, 1 warning")
	clean := servertest.Run(t, "", "check", servertest.Folder(t, demo.Files()), "--strict")
	if lenient.Status != 0 || strict.Status != 1 || clean.Status != 0 {
		t.Errorf("the statuses are %d, %d with --strict, and %d for the demo",
			lenient.Status, strict.Status, clean.Status)
	}
}

func TestRoute(t *testing.T) {
	dir := servertest.Folder(t, worldtest.Files(twoMaps))
	got := servertest.Run(t, "town 0 0 cave 2 0\r\ntown 0 0 cave 4 0\ntwon 0 0 cave 1 0\n", "route", dir)
	want := servertest.Result{
		Status: 2, Out: "3.000000\nnone\nnone\n",
		Err: "worldserver: line 3: the world has no map \"twon\"; did you mean \"town\"?\n",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestConfigPrintsWhatItWouldRead(t *testing.T) {
	t.Chdir(t.TempDir())
	const secret = "a secret of some length"
	first := servertest.Run(t, "", "config", "--set", "shards.maps.town.count=4",
		"--set", "log.levels.gateway.gnet=debug", "--set", "bots.key="+secret)
	contains(t, first.Out, "# Steps of the game each second.\ntick_rate = 100\n", "[shards.maps.town]\ncount = 4\n")
	must(t, os.WriteFile(filepath.Join(".", "worldserver.toml"), []byte(first.Out), 0o600))
	if diff := cmp.Diff(first, servertest.Run(t, "", "config")); diff != "" || strings.Contains(first.Out, secret) {
		t.Errorf("it shows the secret, or does not read its own output (-first +second):\n%s", diff)
	}
}
