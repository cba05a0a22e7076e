package zone_test

import (
	"testing"
	"time"

	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/worldtest"
)

func TestShardsSaveInDifferentTicksAndNoneLaterForIt(t *testing.T) {
	const changedAt, tick clock.Time = 1_000_400, 10
	w, times := worldtest.Sketch(t, "-- town --\n..."), map[clock.Time]bool{}
	for phase := clock.Time(0); phase < 1000; phase += tick {
		z := zone.New(w, w.Maps[0], 1)
		z.Now, z.Phase = changedAt, phase
		z.Saves.Soon(z.Add(&entity.Entity{Player: new(entity.Player)}, geom.Point{}))
		for len(z.Out.Saves) == 0 {
			if z.Now.Sub(changedAt) >= 4*time.Second {
				t.Fatalf("at phase %d, a change is not saved within 4 s", phase)
			}
			z.Now += tick
			z.Timers.FireNext(z.Now)
			z.Saves.EndStep()
		}
		times[z.Now] = true
	}
	if len(times) < 10 {
		t.Errorf("100 shards save in only %d different ticks", len(times))
	}
}
