package replay_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/tickhold/tickhold/shard/replay"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

func TestARecordingHasTheSharedValuesOnceAndThenTheirChanges(t *testing.T) {
	const sketch = `-- echo.lua --
game.on("signal", function() game.realm_set("echo", game.realm_get("n") + game.realm_get("k7")) end)
-- town --
..`
	config := configOf(worldtest.Sketch(t, sketch))
	zone, recording, file := world.NewZone(config), replay.NewRecording("test", config), new(bytes.Buffer)
	var share zoneio.Share
	for i := range 1000 {
		share.All = share.All.With([]realmio.Entry{{Space: realmio.KeySpace, Name: fmt.Sprint("k", i), Value: "1"}})
	}
	signal := zoneio.Hear{Messages: []realmio.Payload{realmio.Pack(realmio.Signal{Name: "echo", Map: "town"})}}
	for step := range 100 {
		changes := []realmio.Entry{{Space: realmio.KeySpace, Name: "n", Value: fmt.Sprint(step)}}
		share.All = share.All.With(changes)
		if step > 0 {
			share.Changes = changes
		}
		now, inputs := world.Time(1e6+step), []zoneio.Input{{Order: share}, {Order: signal}}
		out := zone.Step(now, inputs)
		if len(out.Outbox.Operations) != 1 {
			t.Fatalf("step %d gave %+v", step, out)
		}
		recording.Step(now, inputs, out)
	}
	if _, err := recording.Flush(file); err != nil {
		t.Fatal(err)
	}
	steps, err := play(t, file.Bytes(), fated{}, sketch)
	if steps != 100 || !errors.Is(err, io.EOF) || file.Len() > 50_000 {
		t.Errorf("%d bytes play for %d steps, and end with %v", file.Len(), steps, err)
	}
}
