package world

import (
	"encoding/json"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

const workshop = `
-- world.toml --
player.pvp = true
player.protection = "0s"
economy.kit = [{ item = "token", count = 3 }, { item = "potion", count = 2 }]
-- items.toml --
token.stack = 9
potion = { stack = 9, heals = 1 }
-- mobs.toml --
rat = { experience = 900, respawn = "1s", notice = 3, loot = [{ item = "token" }] }
-- npcs.toml --
[elder]
-- quests.toml --
errand = { giver = "elder", steps = [{ text = "Wait" }, { kill = "rat", count = 2 }] }
chore = { giver = "elder", steps = [{ text = "Wait" }] }
-- town --
..............................
..............................
spawn 3,0,2,2 rat 3
npc 0,1 elder
region 20,0,10,2 yard
-- vault --
..
-- a.lua --
game.on("timer", "bell", function() print("the bell rang") end)
game.on("enter", function(e) game.begin(e.id, "errand") game.after(2, "bell", e.id) end)
game.on("kill", function(e) print("a kill") end)
game.on("region", function(e) print("in the yard") end)
game.on("quest", function(e) print(e.quest, e.step) end)
`

// history plays a few seconds with a command in them, and returns all that the zone did, but for its answer and its
// mistakes.
func history(t *testing.T, lua, action string) (answer proto.Reason, did []string) {
	a := newArena(t, worldtest.Sketch(t, workshop+lua), 1000)
	for id := range CharacterID(3) {
		a.join(id+1, nav.Cell{X: int32(id)})
	}
	a.tick(10)
	a.order(1, zoneio.SetParty{Party: 7})
	a.order(2, zoneio.SetParty{Party: 7})
	a.do(2, worldtest.Command("trade: %d", a.z.Character(3).ID))
	a.do(3, worldtest.Command("trade: %d", a.z.Character(2).ID))
	a.do(3, worldtest.Command("target: %d", a.Inspect("rat")[0].ID))
	a.do(1, worldtest.Command("steer {y: 1}"))
	a.tick(10)
	a.do(1, worldtest.Command("%s", action))
	for tick := range 100 {
		out, heard := a.tick(50)
		if tick == 0 {
			answers := heard[1][0].GetView().Answers
			answer, answers[len(answers)-1].Refusal = answers[len(answers)-1].Refusal, proto.Reason_NONE
		}
		logs := slices.DeleteFunc(out.ScriptLogs, func(l zoneio.ScriptLog) bool { return l.Failed })
		summary, _ := json.Marshal([]any{out.Saves, out.Ledger, out.Incidents, out.Reports, logs, a.ScriptTimers()})
		did = append(did, strings.ReplaceAll(string(summary), "null", "[]"), fmt.Sprint(heard, a.Census()))
		a.checkIndexes()
	}
	return answer, did
}

// Each of these is something that a handler does. rat is the one that a character has as its target.
var deeds = map[string]string{
	"bags":       `game.give(e.id, "gold", 100) game.take(e.id, "token")`,
	"fields":     `game.set(e.id, "f", 1)`,
	"experience": `game.take(e.id, "token") game.reward(e.id, 5000) assert(game.entity(e.id).level > 1)`,
	"quests":     `game.advance(e.id, "errand") game.begin(e.id, "chore")`,
	"timers":     `game.after(1, "bell") game.cancel("bell")`,
	"health":     `game.hurt(e.id, 9) game.heal(e.id, 2) game.hurt(rat, 1, e.id)`,
	"removal":    `game.remove(rat)`,
	"walks":      `game.walk(rat, 25, 1)`,
	"moves":      `game.teleport(e.id, "town", 25, 0) game.teleport(rat, "town", 28, 1)`,
	"trips":      `game.teleport(e.id, "vault", 0, 0)`,
	"lines":      `game.say(e.id, "hello")`,
	"deaths":     `for _, id in ipairs(game.characters()) do game.hurt(id, 9999) assert(not game.entity(id).alive) end`,
}

// Those that draw random numbers change what mobs do next, so they are compared with a handler that draws as many.
var randomDeeds = map[string]struct{ lua, draws string }{
	"kills":  {`game.advance(e.id, "errand") game.hurt(rat, 9999, e.id)`, `math.random() math.random()`},
	"blows":  {`game.teleport(rat, "town", 1, 0) assert(game.attack(rat, e.id))`, `math.random()`},
	"spawns": {`game.spawn("rat", 9, 1)`, `math.random() math.random() math.random()`},
}

func TestAHandlerThatFailsOrRefusesLeavesNoTrace(t *testing.T) {
	handler := func(body string) string {
		return `game.on("message", function(e) local rat = game.entity(game.characters()[3]).target ` + body + ` end)`
	}
	check := func(name, deed, draws string) {
		_, idle := history(t, handler(draws), "message {name: 'm'}")
		if answer, did := history(t, handler(deed), "message {name: 'm'}"); answer != 0 || slices.Equal(did, idle) {
			t.Errorf("%s: it was answered %v, or did nothing", name, answer)
		}
		for ending, want := range map[string]proto.Reason{
			" error('no')": proto.Reason_SCRIPT_ERROR, " return false": proto.Reason_CANCELLED,
			" while true do end": proto.Reason_SCRIPT_ERROR, " return 7": proto.Reason_SCRIPT_ERROR,
		} {
			answer, did := history(t, handler(deed+ending), "message {name: 'm'}")
			if name == "spawns" { // its id is used up, so the mobs that respawn may get others
				idle, did = idle[:20], did[:20]
			}
			if diff := cmp.Diff(idle, did); diff != "" || answer != want {
				t.Errorf("%s, and%s: answered %v (-nothing +got):\n%.1500s", name, ending, answer, diff)
			}
		}
	}
	for name, deed := range deeds {
		check(name, deed, "")
	}
	for name, deed := range randomDeeds {
		check(name, deed.lua, deed.draws)
	}
}

func TestTheHandlersOfARequestFailTogether(t *testing.T) {
	const pay = `game.on("use", function(e) game.give(e.id, "gold", 100) end) `
	_, idle := history(t, `game.on("use", function() return false end)`, "use: 'potion'")
	for _, later := range []string{`return false`, `error("no")`} {
		_, did := history(t, pay+`game.on("use", function(e) `+later+` end)`, "use: 'potion'")
		if diff := cmp.Diff(idle, did); diff != "" {
			t.Errorf("with a later %s (-nothing +got):\n%.1500s", later, diff)
		}
	}
}

func TestOnlyARefusalKeepsItsExplanation(t *testing.T) {
	for ending, want := range map[string]bool{"return false": true, "error('no')": false} {
		_, did := history(t, `game.on("message", function(e)
			game.tell(e.id, "You lack a key.") game.send(e.id, "lacks", "key") game.say(e.id, "Psst") `+ending+` end)`,
			"message {name: 'm'}")
		all := strings.Join(did, "")
		told, sent := strings.Count(all, "You lack a key."), strings.Count(all, `"lacks"`)
		if want && (told != 1 || sent != 1) || !want && told+sent > 0 || strings.Contains(all, "Psst") {
			t.Errorf("after %s it was told %d times and sent %d, and heard %s", ending, told, sent, did[1])
		}
	}
}

func TestAHandlerWithinAnotherFailsAloneOrWithIt(t *testing.T) {
	const outer = `game.on("message", function(e) local rat = game.near(e.id, 9)[3]
		game.teleport(rat, "town", 1, 0) game.give(e.id, "gold", 1) game.attack(rat, e.id) %s end)
		game.on("blow", function(e) if e.attacker.x == 1 then game.give(e.target.id, "gold", 10) %s end end)`
	for _, c := range []struct {
		outer, inner string
		gold         int
	}{{"", "", 11}, {"", "error('no')", 1}, {"error('no')", "", 0}} {
		_, did := history(t, fmt.Sprintf(outer, c.outer, c.inner), "message {name: 'm'}")
		gold := 0
		for _, match := range regexp.MustCompile(`"Item":"gold","Count":(\d+)`).FindAllStringSubmatch(did[0], -1) {
			count, _ := strconv.Atoi(match[1])
			gold += count
		}
		if gold != c.gold {
			t.Errorf("%+v: the ledger has %d gold", c, gold)
		}
	}
}

func TestHandlersWithinAnotherDoNotCopyACrowdEachTime(t *testing.T) {
	allocated := func(lua string) uint64 {
		s := newScripted(t, 300, lua+`
			game.on("message", function() for _, id in ipairs(game.characters()) do game.hurt(id, 9999) end end)`)
		s.send(1, "m", "")
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		s.Step(s.time+1, s.inputs)
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	plain, nested := allocated(""), allocated(`game.on("before_death", function() end)`)
	if nested > 2*plain {
		t.Errorf("it allocates %d bytes with the inner handler, and %d without", nested, plain)
	}
}
