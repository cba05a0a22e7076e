package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
)

// scriptFolder writes files, given as names and texts in turn, and returns their folder.
func scriptFolder(t *testing.T, namesAndTexts ...string) string {
	files := fstest.MapFS{}
	for i := 0; i < len(namesAndTexts); i += 2 {
		files[namesAndTexts[i]] = &fstest.MapFile{Data: []byte(namesAndTexts[i+1])}
	}
	return servertest.Folder(t, files)
}

func TestTheExampleOfInitLoadTestsACustomMessage(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "mygame")
	data := filepath.Join(dir, "data")
	servertest.Run(t, "", "init", dir)
	servertest.Start(t, data, "--config", filepath.Join(dir, "worldserver.toml"))
	got := worldbot(t, "--data", data, "--script", filepath.Join(dir, "bots", "customer.lua"), "--bots", "20",
		"--duration", "7s", "--threshold", "timing guest book p99 under 5 s")
	if got.status != 0 || got.Timings["guest book"].Count < 20 || got.Checks["the book has my words"].Passed < 20 ||
		got.Checks["the bread is in the bag"].Passed < 20 || strings.Contains(got.said, "warning") {
		t.Errorf("got %+v", got)
	}
}

// marketTown has three maps in a row, of which the last is infinite.
const marketTown = `
-- world.toml --
start = { map = "town", x = 0, y = 0 }
[player]
speed = 20
[economy]
kit = [{ item = "gold", count = 50 }]
[death]
style = "restart"
restart_here = "300ms"
-- items.toml --
[bread]
stack = 10
heals = 5
[stick]
slot = "weapon"
-- skills.toml --
[spark]
cost = 1
cooldown = "200ms"
range = 4
min_damage = 1
max_damage = 1
-- mobs.toml --
[rat]
name = "Rat"
health = 3
min_damage = 0
max_damage = 0
respawn = "0s"
loot = [{ item = "gold", count = 2 }]
-- npcs.toml --
[baker]
name = "Baker"
says = "Hello."
sells = [{ item = "bread", price = 3 }, { item = "stick", price = 1 }]
buys = [{ item = "bread", price = 1 }]
-- quests.toml --
[rats]
name = "Rats"
giver = "baker"
steps = [{ kill = "rat", count = 9 }]
-- scripts/test.lua --
game.on("message", "echo", function(e) game.send(e.id, "echo", e.data) end)
game.on("message", "later", function(e) game.after(0.3, e.data, e.id) end)
game.on("timer", "banish", function(e) game.teleport(e.data, "town", 0, 0) end)
game.on("timer", "smite", function(e) game.hurt(e.data, 1000) end)
game.on("use", "bread", function() end)
game.on("command", "ping", function(e) return "pong" end)
-- town --
........
........
npc 6,1 baker
graveyard 0,0
warp 7,0 road 1,1
-- road --
#...................
#...................
warp 19,0 cave -3,-2
warp 1,0 town 6,0
-- cave --
#.......
........
origin -4,-3
warp -3,-3 road 18,1
spawn 1,-3,2,2 rat 3`

// passes runs bots with a script until they have all counted "done", and fails the test if any check failed.
func passes(t *testing.T, data, script string, args ...string) outcome {
	t.Helper()
	file := filepath.Join(scriptFolder(t, "bot.lua", script+"\nbot.count('done') bot.sleep(999)"), "bot.lua")
	got := worldbot(t, append(args, "--data", data, "--script", file)...)
	if got.status != 0 || got.Counts["done"] != got.Bots.Online {
		t.Errorf("got the status %d, %v and %+v\n%s", got.status, got.Counts, got.Checks, got.said)
	}
	return got
}

func TestAScriptShops(t *testing.T) {
	t.Parallel()
	data, _ := serve(t, marketTown)
	passes(t, data, `
		assert(bot.walk(0, 0, "town"))
		local page = assert(bot.talk("baker"))
		assert(page.says == "Hello." and page.sells.bread == 3 and page.buys.bread == 1)
		assert(bot.buy("bread", 4)) assert(bot.buy("stick")) assert(bot.sell("bread"))
		assert(select(2, bot.buy("bread", 30)) == "not_enough")
		assert(select(2, bot.choose("gossip")) == "no_such_choice")
		assert(bot.choose("rats")) assert(bot.choose(1))
		assert(bot.quests().rats.need == 9)
		assert(select(2, bot.buy("bread")) == "not_talking")
		assert(bot.equip("stick")) assert(bot.unequip("stick"))
		assert(bot.drop("bread"))
		assert(bot.pick_up("bread").count == 1)
		local bag = bot.bag()
		assert(bag.gold == 38 and bag.bread == 3 and bag.stick == 1)
		assert(bot.use("bread") and bot.have("bread") == 2)
		assert(bot.say("/ping")) assert(bot.hear("PONG"))
		assert(bot.ask("echo", { 1, { a = "é" } })[2].a == "é")
		assert(select(2, bot.send("nonsense")) == "unknown_command")
		assert(bot.nearest("npc").name == "Baker" and #bot.nearby("npc") == 1 and not bot.nearest("dragon"))
		assert(select(2, bot.travel("atlantis")) == "no_such_map")`, "--bots", "1", "--duration", "7s")
}

func TestAScriptWalksOnAfterATeleportAndADeath(t *testing.T) {
	t.Parallel()
	data, _ := serve(t, marketTown)
	got := passes(t, data, `
		for _, mishap in ipairs({ "banish", "smite" }) do
			assert(bot.walk(2, 1, "road"))
			assert(bot.send("later", mishap))
			assert(bot.walk(-4, -2, "cave"))
			local me = bot.me()
			assert(me.map == "cave" and me.x == -4 and me.y == -2)
		end`, "--bots", "3", "--duration", "12s")
	if got.Deaths != 3 || got.Resurrections != 3 {
		t.Errorf("there were %d deaths and %d resurrections", got.Deaths, got.Resurrections)
	}
}

func TestAScriptFights(t *testing.T) {
	t.Parallel()
	data, _ := serve(t, marketTown, "--set", "shards.count=2")
	got := passes(t, data, `
		assert(bot.travel("cave"))
		assert(bot.cast("spark", "rat")) assert(bot.cast("spark", bot.nearest("mob")))
		assert(select(2, bot.cast("meteor")) == "unknown_skill")
		assert(bot.attack("Rat"))
		assert(bot.pick_up().item == "gold" and bot.have("gold") == 52)
		assert(bot.approach("rat")) assert(bot.roam(1))
		bot.play("idle", 0.2)`, "--bots", "1", "--duration", "9s")
	if got.Kills != 1 || got.Casts != 2 || got.PickUps != 1 {
		t.Errorf("there were %d kills, %d casts and %d pick-ups", got.Kills, got.Casts, got.PickUps)
	}
}

func TestScriptsTradeAndChangeShards(t *testing.T) {
	t.Parallel()
	data, _ := serve(t, marketTown, "--set", "shards.count=2")
	got := passes(t, data, `
		assert(bot.walk(0, 0, "town"))
		assert(bot.change_shard(1))
		assert(bot.me().shard == 1)
		if bot.me().number == 1 then
			assert(bot.wait_until(function() return bot.nearest("bot") end))
			assert(bot.trade("bot", { gold = 5 }).gold == 2 and bot.have("gold") == 47)
		else
			assert(bot.trade(nil, { gold = 2 }).gold == 5 and bot.have("gold") == 53)
		end`, "--bots", "2", "--duration", "7s")
	if got.Trades != 2 {
		t.Errorf("%d sides traded", got.Trades)
	}
}

func TestAPlanMixesScriptsAndJudgesTheirChecks(t *testing.T) {
	t.Parallel()
	data, _ := serve(t, marketTown)
	dir := scriptFolder(t,
		"plan.toml", "bots = 4\nduration = '1s'\n[mix]\nidle = 1\n'bots/good.lua' = 2\nbad.lua = 1",
		"bots/good.lua", "bot.count(require('name')) print('hello') bot.sleep(99)", "bots/name.lua", "return 'good'",
		"bad.lua", "bot.check('rich', bot.have('gold') > 99, bot.bag())\nbot.wlak()")
	got := worldbot(t, "--data", data, "--plan", filepath.Join(dir, "plan.toml"))
	if got.status != 1 || got.Counts["good"] != 2 || got.Scenario != "25% bad.lua, 50% bots/good.lua, 25% idle" ||
		!strings.HasSuffix(got.Checks["rich"].FirstFailure, "bad.lua:1: {gold = 50}") ||
		!strings.Contains(got.Checks["script runs"].FirstFailure, "bad.lua:2: ") ||
		!strings.Contains(got.said, `bad.lua:2: there is no bot.wlak; did you mean "walk"?`) ||
		!strings.Contains(got.said, "good.lua:1: hello") {
		t.Errorf("got %+v", got)
	}
}

func TestResidentsRunAScriptThatAReloadReplaces(t *testing.T) {
	t.Parallel()
	dir := scriptFolder(t, "server.toml", "[residents]\ncount = 2\nscript = 'bot.lua'")
	script, log := filepath.Join(dir, "bot.lua"), filepath.Join(dir, "log")
	write := func(text string) {
		if err := os.WriteFile(script, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	awaitLog := func(text string) {
		t.Helper()
		servertest.Eventually(t, "the log to have "+text, func() bool {
			lines, _ := os.ReadFile(log) // it may not be there yet
			return strings.Count(string(lines), text) >= 2
		})
	}
	write(`bot.travel("town") bot.talk("Baker") print("bought", bot.buy("bread")) bot.sleep(999)`)
	data, _ := serve(t, marketTown, "--config", filepath.Join(dir, "server.toml"), "--set", "log.file="+log)
	awaitLog("bot.lua:1: bought true")

	write("if")
	got := servertest.Run(t, "", "admin", "--data", data, "reload")
	if got.Status == 0 || !strings.Contains(got.Err, "bot.lua:1: syntax error") {
		t.Errorf("a reload of a broken script gave %+v", got)
	}
	write("print('has', bot.have('bread'))\nwhile true do end")
	got = servertest.Run(t, "", "admin", "--data", data, "reload")
	if got.Status != 0 || !strings.Contains(got.Out, "the residents' script") {
		t.Errorf("the reload gave %+v", got)
	}
	awaitLog("bot.lua:1: has 1")
	awaitLog("bot.lua:2: it ran for more than 200000 instructions")
}
