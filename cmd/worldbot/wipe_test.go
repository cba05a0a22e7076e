package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
)

// No warp leads back from the cave, so wherever the bots gather, the way back starts in the town.
const pit = `
-- town --
..
warp 1,0 cave 0,0
graveyard 0,0
-- cave --
..........
..........
..........`

func TestAWipeUnderEachSetting(t *testing.T) {
	const bots = 100
	for _, switches := range [][2]bool{{true, true}, {true, false}, {false, true}, {false, false}} {
		t.Run(fmt.Sprint(switches), func(t *testing.T) {
			data, _ := serve(t, pit, "--set", "shards.count=2",
				"--set", "death.fake_run=500ms", "--set", "death.corpse_expiry=10ms",
				"--set", fmt.Sprint("death.prevent_corpses=", switches[0]),
				"--set", fmt.Sprint("death.safe_tracking=", switches[1]))
			got := worldbot(t, "--data", data, "--bots", fmt.Sprint(bots), "--scenario", "wipe")
			way := map[bool]string{true: "after_fake_run", false: "at_corpse"}[switches[0]]
			if got.status != 0 || got.DeathsInOneTick != bots || got.RevivalsByWay[way] != bots ||
				got.Latency.DeathToLife.Count != bots {
				t.Errorf("got %+v", got)
			}
			for metric, some := range map[string]bool{
				"corpse_prevented": switches[0], "corpse_delay_safety": !switches[0] && switches[1],
				"rescue": false,
			} {
				query := "SELECT COUNT(*) FROM character_db.bot_metrics WHERE metric = '" + metric + "';"
				got, want := servertest.Run(t, "", "sql", "--data", data, query), map[bool]int{true: bots}[some]
				if got.Out != fmt.Sprintln(want) {
					t.Errorf("%s gave %+v, want %d", query, got, want)
				}
			}
		})
	}
}

func TestAWipeInTheRestartStyle(t *testing.T) {
	data, _ := serve(t, "-- world.toml --\n[death]\nstyle = \"restart\"\nrestart_here = \"300ms\""+pit)
	got := worldbot(t, "--data", data, "--bots", "10", "--scenario", "wipe")
	if got.status != 0 || got.RevivalsByWay["here"] != 10 {
		t.Errorf("got %+v", got)
	}
}

func TestAWipeSaysWhenTestCommandsAreOff(t *testing.T) {
	data, _ := serve(t, pit, "--set", "bots.test_commands=false")
	got := worldbot(t, "--data", data, "--scenario", "wipe")
	if got.status != 1 || !strings.Contains(got.said, "--set bots.test_commands=true") {
		t.Errorf("got %d and %q", got.status, got.said)
	}
}
