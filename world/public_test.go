package world_test

import (
	"testing"
	"time"

	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/nav"
)

// These types are declared in other packages, where scripts/compatible does not compare their insides. So this has
// each field and method that a game may use, with its type.
func TestThePublicTypesKeepTheirFieldsAndMethods(t *testing.T) {
	var (
		text   string
		number int
		large  int64
		count  uint64
		flag   bool
		now    world.Time
	)
	at := world.Point{X: int32(256), Y: int32(0)}
	c := world.Character{
		ID: world.CharacterID(large), Name: text, Bot: flag, Epoch: count, Revision: count, Map: text, Shard: number,
		Position: at, Facing: number, Health: number, Level: number, Experience: large, Life: world.Ghost,
		Bag:       world.Bag{Gold: large + 1, Stacks: []world.Stack{{Item: text, Count: large, Worn: flag}}},
		Quests:    []world.Progress{{Quest: text, Step: number, Kills: number, Finished: number}},
		Fields:    []world.Field{{Name: text, Value: text}},
		Cooldowns: []world.Spell{{Skill: text, Until: now}}, Buffs: []world.Spell{},
		Quickbar: []world.Shortcut{{Skill: text, Item: text}}, Contacts: []world.Contact{{Name: text, Ignored: flag}},
		NextBlow: now, CalmAt: now, ManaFullAt: now, QuietAt: now, NextShardChange: now,
		Death: world.Death{
			Number: number, Repeats: number, At: now, Map: text, Shard: number, Position: at, Prevented: flag,
			ReviveAt: now, CorpseUntil: now, RescueAt: now,
		},
	}
	corpse := world.Corpse{Owner: c.ID, Name: text, Number: number, Position: at, Expires: now}
	for i, holds := range []bool{
		c.Corpse() == corpse, c.State() == "ghost", c.Life.Ghostly(),
		c.Bag.Goods()[0] == world.Goods{Item: "gold", Count: large + 1},
		at.Cell() == nav.Cell{X: 1}, at.Distance(at.After(at, 1000)) == 256,
		now.Add(time.Second).Sub(now) == time.Second, now < world.Never,
		world.Alive == 0, world.Dead == 1, world.Released == 2, world.Ghost == 3,
		world.Die == world.Fate(0), world.Spare == 1, world.Haunt == 2,
	} {
		if !holds {
			t.Errorf("promise %d is broken", i+1)
		}
	}
}
