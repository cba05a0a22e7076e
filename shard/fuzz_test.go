package shard_test

import (
	"strings"
	"testing"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/internal/rig"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/worldtest"
)

// FuzzACommand covers lines of chat and the JSON of messages too. No shard may panic, and the command gets one answer.
func FuzzACommand(f *testing.F) {
	w := worldtest.Sketch(f, `
-- world.toml --
economy.kit = [{ item = "gold", count = 9 }, { item = "potion", count = 2 }]
-- items.toml --
potion = { stack = 4, heals = 3 }
-- skills.toml --
burn = { range = 4, radius = 2, min_damage = 3 }
-- scripts/a.lua --
game.on("message", "note", function(event) game.set(event.character, "note", event.data) end)
-- town --
..#.
....
spawn 3,0 rat 1
graveyard 0,1`)
	for action := range uint8(world.Petition) {
		f.Add(action, action%3, int32(1), int32(-1<<31), int64(1), "potion", "")
		f.Add(action, uint8(0), int32(1<<31-1), int32(1), int64(-1<<63), "town", "ada")
	}
	f.Add(uint8(world.Say-1), uint8(0), int32(0), int32(0), int64(0), "/guild create A", "")
	f.Add(uint8(world.Message-1), uint8(0), int32(0), int32(0), int64(0), "note", `{"a": [1e308, null, "\ud800"]}`)
	f.Fuzz(func(t *testing.T, action, deaths uint8, x, y int32, number int64, text, data string) {
		realm := rig.New(t, w, roster.Size{Count: 1, Max: 2, Capacity: 9})
		ada := realm.Login(realm.Create(world.NewCharacter(w, "ada", w.Start)))
		if realm.Tick(); deaths%3 > 0 {
			realm.Send(roster.Request{Name: "ada", Operation: world.Operation{Verb: world.Kill}})
		}
		if realm.Tick(); deaths%3 > 1 {
			ada.Do(world.Command{Action: world.Release})
		}
		realm.Tick()
		ada.Do(world.Command{
			Action: world.Action(action%uint8(world.Petition) + 1), X: x, Y: y, Entity: world.EntityID(number), Shard: int(uint32(x)), Way: proto.Revival(y),
			Version: uint32(number), Text: strings.ToValidUTF8(text, ""), Data: strings.ToValidUTF8(data, ""), Goods: []world.Goods{{Item: text, Count: number}},
		})
		for range 10 {
			realm.Tick()
		}
		answers := 0
		for _, m := range ada.Heard {
			answers += len(m.GetView().GetAnswers())
		}
		if answers != int(ada.Sent) || ada.Ended {
			t.Errorf("%d commands got %d answers", ada.Sent, answers)
		}
	})
}
