package gateway

import (
	"fmt"
	"testing"

	"github.com/tickhold/tickhold/world/worldtest"
)

func TestNoBotStartsBehindAShutDoor(t *testing.T) {
	g := new(Gateway)
	g.SetWorld(worldtest.Sketch(t, `
-- objects.toml --
door = { start = "shut", states = { shut.blocks = true, open = {} }, uses = [{ to = "open" }] }
-- yard --
........
object 2,0 door
warp 7,0 vault 0,0
-- vault --
........
`))
	w := g.world.Load()
	for i := range 50 {
		if at := w.botStart(fmt.Sprint("bot-", i)); at.Map != w.Start.Map || at.X > 1 {
			t.Fatalf("a bot starts at %v", at)
		}
	}
}
