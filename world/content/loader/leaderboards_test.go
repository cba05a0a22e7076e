package loader_test

import (
	"strings"
	"testing"

	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/worldtest"
)

func TestAMistakeInALeaderboardHasItsLine(t *testing.T) {
	for body, want := range map[string]string{
		"better = 'more'":     `world.toml:3: leaderboard.kills.better must be`,
		"keep = 'max'":        `world.toml:3: leaderboard.kills.keep must be`,
		"winners = 101":       `world.toml:3: leaderboard.kills.winners must be`,
		"was = ['Kills']":     `world.toml:3: "Kills" already names a leaderboard, now or formerly`,
		"[leaderboard.Kills]": `world.toml:2: the leaderboard "kills" is already defined`,

		"reset = 'dayly'\n[schedule.daily]\nat = '4:00'": `world.toml:3: there is no schedule "dayly"; did you mean`,

		"-- a.lua --\ngame.on('leaderboard_ended', 'kils', function() end)": `a.lua:1: `,
		"-- a.lua --\ngame.on('leaderboard_won', 'kils', function() end)":   `a.lua:1: `,
	} {
		w, report := loader.Load(worldtest.Files("-- world.toml --\n[leaderboard.kills]\n" + body + "\n-- town --\n."))
		if got := problems(report); w != nil || len(got) != 1 || !strings.HasPrefix(got[0], "error "+want) {
			t.Errorf("%q gave %q", body, got)
		}
	}
}
