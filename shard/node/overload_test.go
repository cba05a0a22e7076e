package node

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// govern returns the level after each second, for a node that sends so many frames a second. The shard is behind
// whenever its level is below what needs gives for that second.
func govern(framesPerSecond uint64, needs ...zoneio.Degradation) (levels []zoneio.Degradation) {
	const looks = time.Second / lookEvery
	var g governor
	now, frames := world.Time(0), uint64(0)
	for _, need := range needs {
		for range looks {
			now, frames = now.Add(lookEvery), frames+framesPerSecond/uint64(looks)
			late := time.Duration(0)
			if g.level < need {
				late = 2 * behindAfter
			}
			g.look(now, late, frames)
		}
		levels = append(levels, g.level)
	}
	return levels
}

func TestTheLevelFollowsTheOverload(t *testing.T) {
	type levels = []zoneio.Degradation
	for name, c := range map[string]struct {
		frames      uint64
		needs, want levels
	}{
		"it rises, and recovers": {
			20_000, levels{0, 3, 3, 0, 0, 0, 0, 0, 0}, levels{0, 2, 3, 3, 2, 2, 1, 1, 0},
		},
		"it has a highest level":   {20_000, levels{9, 9, 9}, levels{2, 4, 4}},
		"few views are not slowed": {200, levels{9, 9, 9}, levels{0, 0, 0}},
	} {
		if diff := cmp.Diff(c.want, govern(c.frames, c.needs...)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestALastingOverloadIsProbedLessAndLessOften(t *testing.T) {
	var g governor
	probes := 0
	for now, frames := world.Time(0), uint64(0); now < 120_000; now, frames = now.Add(lookEvery), frames+1000 {
		before, late := g.level, time.Duration(0)
		if before == 0 {
			late = time.Second
		}
		if level := g.look(now, late, frames); level < before {
			probes++
		}
	}
	if probes != 9 { // after 2, 4 and 8 s, and then every 16
		t.Errorf("in two minutes it tried full views %d times", probes)
	}
}

func TestOneStallLowersNoViewRate(t *testing.T) {
	var g governor
	for i := range 100 {
		late := time.Duration(0)
		if i == 50 {
			late = 5 * time.Second
		}
		if level := g.look(world.Time(0).Add(time.Duration(i)*lookEvery), late, uint64(i)*1000); level > 0 {
			t.Fatalf("look %d gave the level %d", i, level)
		}
	}
}
