package loader_test

import (
	"strings"
	"testing"

	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/worldtest"
)

func TestAMistakeInAScheduleHasItsLine(t *testing.T) {
	for body, want := range map[string]string{
		"":                                  `world.toml:2: the schedule "reset" needs a time`,
		"day = 'monday'":                    `world.toml:2: the schedule "reset" needs a time`,
		"every = '1ms'":                     `world.toml:3: schedule.reset.every must be`,
		"at = '4:00'\nevery = '1h'":         `world.toml:4: the schedule "reset" has "every", so it cannot have "at"`,
		"at = '24:00'":                      `world.toml:3: "24:00" is not a time of day`,
		"at = '4:00'\nday = 'mon'":          `world.toml:4: schedule.reset.day must be`,
		"at = '4:00'\ntime_zone = 'Berlin'": `world.toml:4: "Berlin" is not a time zone`,
		"at = '4:00'\ntime_zone = 'Local'":  `world.toml:4: "Local" is not a time zone`,

		"every = '1h'\n[schedule.Reset]\nevery = '2h'": `world.toml:2: the schedule "reset" is already defined`,

		"every = '1h'\n-- a.lua --\ngame.on('schedule', 'rest', function() end)": `a.lua:1: `,
	} {
		w, report := loader.Load(worldtest.Files("-- world.toml --\n[schedule.reset]\n" + body + "\n-- town --\n."))
		if got := problems(report); w != nil || len(got) != 1 || !strings.HasPrefix(got[0], "error "+want) {
			t.Errorf("%q gave %q", body, got)
		}
	}
}
