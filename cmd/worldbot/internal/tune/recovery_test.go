package tune

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/net/admin"
)

func TestADegradedTrialDoesNotHold(t *testing.T) {
	trial := func(bots int, degraded float64, level int) Trial {
		server := &load.Server{Cores: 8, CoresUsed: 1, DegradedTicks: degraded, MaxDegradation: level}
		allowed := []load.Outcome{{Threshold: "degraded_ticks under 90%", Held: true}}
		r := &load.Report{Valid: true, Server: server, Thresholds: allowed}
		return Trial{Shards: 1, Bots: bots, Report: r, Broke: whyNotHeld(r)}
	}
	r := conclude([]Trial{trial(100, 0, 0), trial(200, 0.25, 2)}, nil, "game.example:7777")
	const want = "The limit is overload: at 200 bots, the server lowered its view rate in 25.0% of ticks, up to level 2"
	if r.Capacity.Range() != "between 100 and 200 bots" || !strings.HasPrefix(r.LimitSentence(), want) {
		t.Error(r.Headline(), r.LimitSentence())
	}
}

func TestATrialWaitsWhileTheServerRecovers(t *testing.T) {
	const step = 16 * time.Second
	// Each digit is the level for one step, and the last one stays.
	for levels, want := range map[string]time.Duration{
		"0": 0, "43210": 4 * step, "4": recoveryPatience, "212": step + recoveryPatience,
	} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			awaitRecovery(t.Context(), func(context.Context) (status admin.Status, err error) {
				level := levels[min(int(time.Since(began)/step), len(levels)-1)]
				text := fmt.Sprintf(`{"shards": [{"characters": 9, "degradation": %c}, {"degradation": 4}]}`, level)
				err = json.Unmarshal([]byte(text), &status)
				return status, err
			})
			if got := time.Since(began); got != want {
				t.Errorf("with the levels %s it waited %v, and not %v", levels, got, want)
			}
		})
	}
}
