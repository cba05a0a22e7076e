package shard_test

import (
	"runtime"
	"testing"
	"weak"

	"github.com/tickhold/tickhold/shard/internal/rig"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
)

func TestAReloadLetsGoOfTheOldWorld(t *testing.T) {
	const sketch = "-- town --\n....\nwarp 3,0 cave 0,0\nspawn 1,0 rat 1\n-- cave --\n...."
	w := worldtest.Sketch(t, sketch)
	oldGrid := weak.Make(w.Map("cave").Grid)
	realm := rig.New(t, w, roster.Size{Count: 1, Max: 1, Capacity: 9})
	ada := realm.Login(realm.Create(saved.NewCharacter(w, "ada", w.Start)))
	realm.Tick()
	ada.Do(worldtest.Command("ask_way {map: 'cave' x: 2}"))
	realm.Tick()

	realm.World = worldtest.Sketch(t, sketch)
	realm.Reconfigure(realm.Config())
	realm.Tick()
	realm.Tick()
	runtime.GC()
	if oldGrid.Value() != nil {
		t.Error("the old world's grids are still held")
	}
	runtime.KeepAlive(realm)
}
