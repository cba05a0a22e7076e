package shard_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/internal/rig"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
)

func TestAFloodFillsOnlyItsOwnQueue(t *testing.T) {
	w := worldtest.Sketch(t, "-- town --\n....")
	realm := rig.New(t, w, roster.Size{Count: 1, Max: 1, Capacity: 2})
	flooder := realm.Login(realm.Create(saved.NewCharacter(w, "flooder", w.Start)))
	other := realm.Login(realm.Create(saved.NewCharacter(w, "other", w.Start)))
	realm.Tick()

	for range rig.QueueLimit + 5 {
		flooder.Do(worldtest.Command("face {x: 1}"))
	}
	other.Do(worldtest.Command("face {x: 1}"))
	realm.Tick()
	flooder.Do(worldtest.Command("face {x: 1}"))
	realm.Tick()

	none, busy := []proto.Reason{proto.Reason_NONE}, []proto.Reason{proto.Reason_BUSY}
	want := slices.Concat(slices.Repeat(none, rig.QueueLimit), slices.Repeat(busy, 5), none)
	if diff := cmp.Diff(want, refusals(flooder)); diff != "" {
		t.Errorf("the flooder's answers (-want +got):\n%s", diff)
	}
	if diff := cmp.Diff(none, refusals(other)); diff != "" {
		t.Errorf("the other's answers (-want +got):\n%s", diff)
	}
}

func refusals(c *rig.Client) (reasons []proto.Reason) {
	for _, m := range c.Heard {
		for _, a := range m.GetView().GetAnswers() {
			reasons = append(reasons, a.Refusal)
		}
	}
	return reasons
}
