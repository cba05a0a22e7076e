package shard_test

import (
	"testing"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/internal/rig"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
)

func TestABagThatChangesOnArrivalSaysWhatCameIn(t *testing.T) {
	w := worldtest.Sketch(t, `
-- rules.lua --
game.on("enter", function(event)
  game.give(event.id, "gold", 1)
  game.give(event.id, "gold", 2)
end)
-- town --
...`)
	realm := rig.New(t, w, roster.Size{Count: 1, Max: 1, Capacity: 10})
	ada := saved.NewCharacter(w, "ada", w.Start)
	ada.Bag.Gold = 10
	id := realm.Create(ada)
	for _, gold := range []uint64{10, 13} { // a login, and then a takeover
		client := realm.Login(id)
		realm.Tick()
		var bag *proto.Bag
		for _, m := range client.Heard {
			if m.GetView().GetBag() != nil {
				bag = m.GetView().GetBag()
			}
		}
		before := bag.GetBefore()
		if bag.GetGold() != gold+3 || before.GetGold() != gold || before.GetRevision()+1 != bag.Revision {
			t.Errorf("it came in with %d gold, and was told {%v}", gold, bag)
		}
	}
}
