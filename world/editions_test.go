package world

import (
	"testing"

	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

// During a reload of several nodes, a character may come from one that has renamed things to one that has not yet.
func TestACharacterOfALaterEditionGetsNothingAgainAndStoresNothingUnderAnOldName(t *testing.T) {
	w := worldtest.Sketch(t, `-- objects.toml --
[chest]
start = "shut"
states = { shut = {}, open = {} }
uses = [{ gives = [{ item = "gold", count = 5 }], to = "open" }]
[shrine]
scope = "character"
start = "lit"
states = { lit = {}, dark = {} }
-- scripts/shrine.lua --
game.on("command", "pray", function(event)
  return game.set_state(game.object("shrine"), "dark", event.id) and game.give(event.id, "gold", 1000)
end)
-- classes.toml --
knight = { kit = [{ item = "gold", count = 100 }] }
-- containers.toml --
pouch = { everywhere = true }
-- town --
...
object 0,0 chest
object 2,0 shrine`)
	for edition, want := range []struct{ carried, stored int64 }{{1114, 1}, {10, 0}} {
		a, c := newArena(t, w, 200), saved.NewCharacter(w, "ada", nav.Place{Cell: nav.Cell{X: 1}})
		c.ID, c.Epoch, c.Edition, c.Bag.Gold = 1, 1, edition, 10
		a.screens[1] = new(worldtest.Screen)
		a.order(1, zoneio.Admit{Handoff: zoneio.Handoff{Character: c}})
		a.tick(100)
		for e := range a.z.Entities.All {
			if e.Object != nil && e.Object.Kind == "chest" {
				a.do(1, worldtest.Command("interact: %d", e.ID))
			}
		}
		a.do(1, worldtest.Command(`say: "/pray"`))
		a.do(1, worldtest.Command(`choose_class: "knight"`))
		a.do(1, worldtest.Command(`transfer {container: "pouch" goods {item: "gold" count: 1}}`))
		a.tick(100)
		if p := a.z.Character(1).Player; p.Bag.Gold != want.carried || p.Stored("pouch").Gold != want.stored {
			t.Errorf("in edition %d it carries %d and has stored %v, want %+v", edition, p.Bag.Gold, p.Containers, want)
		}
	}
}
