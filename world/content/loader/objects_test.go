package loader_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/worldtest"
)

func TestMistakesInObjectsNameTheirPlace(t *testing.T) {
	expectProblems(t, `
-- objects.toml --
[a]
states = { open = {}, shut = {} }
[b]
start = "ful"
states.full = { to = "empty" }
states.empty = { after = "1s" }
[c]
uses = [{ to = "gone", needs = "kee" }]
[d]
start = "shut"
states = { shut = { blocks = true }, open = {} }
uses = [{ to = "open", gives = [{ item = "key" }] }]
[e]
scope = "character"
states.lit = { after = "1s", to = "lit" }
-- items.toml --
[key]
-- use.lua --
game.on("interact", "anvil", print)
-- town --
...
object 0,0 dd
object 1,0 d state=opne
object 9,9 c`,
		`error objects.toml:1: a has several states, so it needs one to start in, such as start = "open"`,
		`error objects.toml:6: b: the state "empty" needs a state to go to after that time, such as to = "ful"`,
		`error objects.toml:5: b: the state "full" needs a time of 100ms or more to go to "empty", such as `+
			`after = "30s"`,
		`error objects.toml:4: b has no state "ful"; did you mean "full"?`,
		`error objects.toml:8: c has no state "gone"; it has no states yet`,
		`error objects.toml:8: there is no item "kee"; did you mean "key"?`,
		`error objects.toml:9: d cannot block in only some states, as its scope is "character" and all share `+
			`the map; it has that because it gives only once, so set scope = "shard" if each shard may give it anew`,
		`error objects.toml:13: e cannot start in a state that ends by itself, as its scope is "character"`,
		`warning maps/town.tmx:3: object "dd" (object 1) is switched off: no file defines the object "dd"; `+
			`did you mean "d"?`,
		`warning maps/town.tmx:4: object "d" (object 2) is switched off: d has no state "opne"; did you mean `+
			`"open"?`,
		`warning maps/town.tmx:5: object "c" (object 3) is switched off: it is off the map`,
		`error use.lua:1: there is no object "anvil"; the nearest valid name is "a"`,
	)
}

func TestCheckFindsObjectsAndPatrolsThatCannotWork(t *testing.T) {
	expectProblems(t, `
-- objects.toml --
[door]
start = "shut"
states = { shut = { blocks = true }, open = {} }
[rock]
blocks = true
[spare]
-- town --
...#....
...#....
object 1,1 door
object 7,0 rock
npc 0,0 guard says=Halt patrol=beet
npc 0,1 scout says=Halt patrol=beat
npc 2,1 cat says=Miaow wander=far
npc 2,0 ghost says=Boo patrol=wall
line 0,0,5,0 beat
line 3,0,0,0 wall`,
		`warning maps/town.tmx:5: NPC "guard" (object 3) stands still: its patrol is "beet", and this map `+
			`has no object of that name or id; draw a line`,
		`warning maps/town.tmx:7: NPC "cat" (object 5) stands still: its wander is "far", which is not a `+
			`whole number from 0 to 32`,
		`warning maps/town.tmx:8: NPC "ghost" (object 6) stands still: its patrol has a point at (3, 0), `+
			`which is a wall or off the map`,
		`warning maps/town.tmx:4: nobody can walk near enough to the object "rock" to use it; move it, or `+
			`open a way`,
		`warning maps/town.tmx:6: the NPC "scout" cannot walk to (5, 0) of its patrol; move that point, or `+
			`open a way`,
		`warning objects.toml:3: door never gets to the state "open"; add a use with to = "open", or call `+
			`game.set_state`,
		`warning objects.toml:6: the object "spare" is on no map; in Tiled, give an object the class `+
			`"object" and that name`,
	)
}

func TestAWorldWithoutObjectsIgnoresTheirClass(t *testing.T) {
	files := worldtest.Files("-- town --\n..\nobject 1,0 barrel")
	if _, report := loader.Load(files); len(report.Problems) > 0 {
		t.Errorf("loading reports %v", report.Problems)
	}
	if got := problems(loader.Check(files)); len(got) != 1 || !strings.Contains(got[0], "add objects.toml") {
		t.Errorf("the check reports %q", got)
	}
}

func TestAPatrolGoesBackAlongALineAndRoundAPolygon(t *testing.T) {
	for shape, want := range map[string][]nav.Cell{
		"polyline": {{X: 1}, {X: 3}, {X: 3, Y: 2}, {X: 3}},
		"polygon":  {{X: 1}, {X: 3}, {X: 3, Y: 2}},
	} {
		files := worldtest.Files("-- town --\n....\n....\n....\nnpc 0,0 guard says=Halt patrol=7")
		tmx := files["maps/town.tmx"]
		line := `<object id="7" x="1.5" y="0.5"><` + shape + ` points="0,0 2,0 2,2"/></object></objectgroup>`
		tmx.Data = []byte(strings.Replace(string(tmx.Data), "</objectgroup>", line, 1))
		if got := worldtest.Load(t, files).Maps[0].Posts[0].Patrol; !slices.Equal(got, want) {
			t.Errorf("along a %s the patrol is %v, want %v", shape, got, want)
		}
	}
}

func TestAnItemThatAnObjectGivesCanBeCollected(t *testing.T) {
	const sketch = `
-- items.toml --
[ore]
[pickaxe]
-- objects.toml --
[vein]
name = "Vein"
blocks = true
uses = [{ needs = "pickaxe", gives = [{ item = "ore" }] }]
-- npcs.toml --
[smith]
-- quests.toml --
[dig]
giver = "smith"
steps = [{ collect = "ore" }]
-- town --
.....
npc 0,0 smith
object 4,0 vein
`
	expectProblems(t, sketch, `warning quests.toml:3: the quest "dig" cannot be finished: `+
		`nobody can get "ore": the object "vein" gives it, but nobody can get the items needed to use that object`)
	expectProblems(t, sketch+"-- world.toml --\n[economy]\nkit = [{ item = \"pickaxe\" }]")
}
