package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
)

// The whole round takes minutes, and "make homestead-test" plays that.
func TestTheHomesteadsSettlersBeginTheirRound(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "mygame")
	data := filepath.Join(dir, "data")
	servertest.Run(t, "", "init", "--template", "homestead", dir)
	servertest.Start(t, data, "--config", filepath.Join(dir, "worldserver.toml"))
	got := worldbot(t, "--data", data, "--script", filepath.Join(dir, "bots", "settler.lua"), "--bots", "3",
		"--duration", "7s")
	if got.status != 0 || got.Counts["sowed"] < 3 || strings.Contains(got.said, "warning") {
		t.Errorf("got %+v", got)
	}
	for _, class := range []string{"miner", "farmer", "hunter"} {
		if got.Counts["became a "+class] != 1 {
			t.Errorf("the counts are %v, without one %s", got.Counts, class)
		}
	}
}

const smallholding = `
-- world.toml --
start = { map = "yard", x = 0, y = 0 }
[player]
speed = 20
[economy]
kit = [{ item = "key" }, { item = "axe", count = 2 }]
-- stats.toml --
strength = { base = 10, shown = true }
-- classes.toml --
smith = { plus = { strength = 4 } }
-- items.toml --
key = {}
ore = { stack = 10 }
axe = { stack = 10 }
sword = { name = "Sword", slot = "weapon", damage = 2, durability = 9 }
-- recipes.toml --
[sword]
station = "forge"
time = "100ms"
takes = [{ item = "ore" }]
makes = [{ item = "sword" }]
qualities = [{ name = "Fine", factor = 2 }]
-- containers.toml --
bank = { objects = ["strongbox"] }
-- objects.toml --
forge = { blocks = true }
strongbox = { blocks = true }
[vein]
blocks = true
start = "full"
states = { full = {}, empty = { after = "1h", to = "full" } }
uses = [{ action = "Mine", time = "300ms", gives = [{ item = "ore", count = 2 }], to = "empty" }]
[door]
start = "locked"
states = { locked = { blocks = true }, open = {} }
uses = [{ needs = "key", to = "open" }]
-- skills.toml --
tame = { range = 3, cast_time = "200ms" }
throw = { range = 9, uses = [{ item = "axe" }], min_damage = 5, max_damage = 5, projectile.speed = 30 }
-- mobs.toml --
wolf = { name = "Wolf", wander = 0 }
dummy = { name = "Dummy", speed = 0, wander = 0, health = 900, min_damage = 0, max_damage = 0 }
-- npcs.toml --
trader = { buys = [{ item = "sword", price = 5 }] }
-- scripts/test.lua --
game.on("cast", "tame", function(e) game.tame(e.id, e.target, "Moss") end)
-- yard --
.........#..
............
.........#..
.........#..
object 9,1 door
object 5,0 vein
object 7,0 vein
object 0,3 forge
object 8,3 strongbox
npc 2,0 trader
spawn 3,3 wolf 1
spawn 6,2 dummy 1`

func TestAScriptGathersCraftsAndBanks(t *testing.T) {
	t.Parallel()
	data, _ := serve(t, smallholding)
	passes(t, data, `
		assert(bot.sheet().offers[1] == "smith") assert(bot.choose_class("Smith"))
		assert(bot.sheet().classes.smith and bot.sheet().stats.strength == 14)
		assert(bot.nearest("vein").action == "Mine")
		assert(bot.interact("vein")) assert(bot.have("ore") == 2)
		assert(bot.nearest("vein").state == "empty")
		assert(select(2, bot.interact(bot.nearest("vein"))) == "not_usable")
		assert(select(2, bot.interact("vein", "Polish", 0)) == "not_in_sight")
		assert(bot.recipes().sword.takes.ore == 1 and select(2, bot.craft("cake")) == "unknown_recipe")
		local made = assert(bot.craft("sword", 2))
		assert(#made == 2 and made[1].name == "Fine Sword" and made[1].plus.damage == 4 and made[1].durability == 9)
		assert(select(2, bot.craft("sword")) == "not_enough")
		assert(not bot.items("bank") and select(2, bot.deposit("bank", "key")) == "no_station")
		assert(bot.interact("strongbox")) assert(bot.deposit("bank", made[1]))
		assert(bot.items("bank")[1].instance == made[1].instance and bot.have(made[1]) == 0)
		assert(bot.talk("trader")) assert(bot.sell(made[2])) assert(bot.have("gold") == 10)
		assert(bot.wait_until(function() return not bot.items("bank") end))
		assert(bot.withdraw("bank", made[1])) assert(bot.equip(made[1])) assert(bot.unequip(made[1]))
		assert(bot.destroy(made[1])) assert(bot.have("sword") == 0)`, "--bots", "1", "--duration", "12s")
}

func TestScriptsThatCompeteEachGetAVein(t *testing.T) {
	t.Parallel()
	data, _ := serve(t, smallholding)
	passes(t, data, `assert(bot.interact("vein")) assert(bot.have("ore") == 2)`, "--bots", "2", "--duration", "6s")
}

func TestAScriptThrowsTamesAndUnlocks(t *testing.T) {
	t.Parallel()
	data, _ := serve(t, smallholding)
	passes(t, data, `
		local function dummy_is_under(health) return function() return bot.nearest("Dummy").health < health end end
		assert(bot.walk(3, 2))
		assert(bot.cast_at("throw", 6, 2)) assert(bot.wait_until(dummy_is_under(900)))
		assert(bot.cast_at("throw", 3, 0)) assert(select(2, bot.cast("throw", "Dummy")) == "not_enough")
		assert(bot.cast("tame", "Wolf"))
		local pet = assert(bot.wait_until(function() return bot.pets()[1] end))
		assert(pet.name == "Moss" and pet.owner == bot.me().id)
		assert(bot.order("stay")) assert(bot.order("attack", "Dummy")) assert(bot.wait_until(dummy_is_under(895)))
		assert(bot.order("dismiss")) assert(bot.wait_until(function() return #bot.pets() == 0 end))
		assert(select(2, bot.walk(11, 1)) == "no_path")
		assert(bot.interact("door")) assert(bot.walk(11, 1))`, "--bots", "1", "--duration", "12s")
}
