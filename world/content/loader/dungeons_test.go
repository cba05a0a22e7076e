package loader_test

import (
	"testing"

	"github.com/tickhold/tickhold/world/worldtest"
)

func TestADungeonsEntranceIsAtTheEndOfTheFirstShortestWayOut(t *testing.T) {
	w := worldtest.Sketch(t, `
-- world.toml --
map = { a.private = true, b.private = true, deep.private = true, fork.private = true, ring.private = true }
-- town --
....
-- a --
...
warp 1,0 town 1,0
-- b --
...
warp 1,0 town 2,0
warp 2,0 town 3,0
-- deep --
..
warp 1,0 a 0,0
-- fork --
....
warp 1,0 deep 0,0
warp 2,0 b 0,0
warp 3,0 a 0,0
-- ring --
..
warp 1,0 ring 0,0
`)
	for name, x := range map[string]int32{"a": 1, "b": 2, "deep": 1, "fork": 2, "ring": 0} {
		if got := w.Map(name).Entrance; got.Map != w.Start.Map || got.X != x {
			t.Errorf("the entrance of %s is %v, want x = %d in town", name, got, x)
		}
	}
}
