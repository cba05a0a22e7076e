package main

import (
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
)

const burrow = `
-- world.toml --
[map.den]
private = true
-- mobs.toml --
[rat]
health = 20
respawn = "1h"
-- skills.toml --
[spark]
range = 5
min_damage = 3
-- town --
....
....
warp 3,0 den 1,0
graveyard 0,1
-- den --
.........
.........
warp 0,0 town 2,0
spawn 6,0,2,2 rat 2`

func TestPartiesFinishTheirDungeonsWhichThenClose(t *testing.T) {
	t.Parallel()
	data, s := serve(t, burrow, "--set", "shards.count=3",
		"--set", "death.prevent_corpses=false", "--set", "dungeons.linger=4s")
	got := worldbot(t, "--data", data, "--bots", "51", "--scenario", "dungeon")
	if got.status != 0 || got.Dungeons != (load.Dungeons{Parties: 11, Shards: 11, Bots: 51, Finished: 51}) ||
		got.RevivalsByWay["at_corpse"] != 51 || got.Kills != 22 || got.Casts == 0 {
		t.Errorf("got %+v", got)
	}
	for pace, giveUp := time.Tick(100*time.Millisecond), time.Now().Add(time.Minute); ; <-pace {
		status, err := s.AdminClient().Status(t.Context())
		if err != nil || time.Now().After(giveUp) {
			t.Fatalf("%v, with %+v", err, status.Shards)
		}
		if len(status.Shards) == 3 {
			return
		}
	}
}

func TestSocialBotsTalk(t *testing.T) {
	data, _ := serve(t, burrow)
	got := worldbot(t, "--data", data, "--bots", "50", "--scenario", "social", "--duration", "3s")
	if got.status != 0 || got.LinesHeard == 0 {
		t.Errorf("got %+v", got)
	}
}

func TestTheScenarioDungeonNeedsOne(t *testing.T) {
	data, _ := serve(t, pit)
	got := worldbot(t, "--data", data, "--scenario", "dungeon")
	if got.status != 1 || !strings.Contains(got.said, "has no dungeon") {
		t.Errorf("got %d and %q", got.status, got.said)
	}
}
