package loader_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/worldtest"
)

func expectProblems(t *testing.T, sketch string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, problems(loader.Check(worldtest.Files(sketch)))); diff != "" {
		t.Errorf("problems (-want +got):\n%s", diff)
	}
}

func TestCheckFindsWhereNobodyCanWalk(t *testing.T) {
	expectProblems(t, `
-- world.toml --
entrances = [{ map = "arena", x = 0, y = 0 }]
-- npcs.toml --
[hermit]
-- town --
..######..
warp 1,0 pit 0,0
graveyard 0,0
npc 9,0 hermit
-- pit --
..
-- island --
..
-- arena --
...
`,
		`warning maps/arena.tmx:1: there is no way back from a graveyard to 3 cells of "arena", such as (1, 0), `+
			`so whoever dies there revives at the start; add a graveyard, or a warp that leads there`,
		`warning maps/island.tmx:1: the map "island" cannot be reached from the start; add a warp to it, `+
			`or if a script sends players there, list that place under entrances`,
		`warning maps/town.tmx:5: nobody can walk near enough to the NPC "hermit" to talk; move it, or open a way`,
	)
}

func TestCheckReportsEveryFileInOneRun(t *testing.T) {
	expectProblems(t, `
-- mobs.toml --
[rat]
helth = 3
[bat]
loot = [{ item = "bred" }]
-- items.toml --
[bread]
-- npcs.toml --
[baker]
choices = [{ text = "Well?", page = "rumor" }]
pages.rumour = { says = "None." }
sells = [{ item = "bread", price = 1 }]
buys = [{ item = "bread", price = 2 }]
-- quests.toml --
[first]
giver = "baker"
after = ["second"]
steps = [{ kill = "bat", talk = "baker" }]
[second]
after = ["first"]
steps = [{ kill = "bat" }]
-- typo.lua --
if true then
-- maps/torn.tmx --
<map>
-- town --
..
npc 1,0 baker
warp 1,0 town 5,0
`,
		`error mobs.toml:2: unknown key rat.helth; did you mean "health"?`,
		`error mobs.toml:4: there is no item "bred"; did you mean "bread"?`,
		`error maps/torn.tmx:2: broken XML: unexpected EOF`,
		`warning maps/town.tmx:4: warp (object 2) is switched off: it leads to (5, 0), `+
			`which is off the 2×1 map "town"; (1, 0) is free`,
		`error npcs.toml:2: baker has no page "rumor"; did you mean "rumour"?`,
		`warning npcs.toml:4: "bread" costs 1 here and a shop pays 2 for it, `+
			`so players can make endless gold; raise the price`,
		`error quests.toml:4: a step has only one of kill, collect and talk; make it two steps`,
		`error quests.toml:7: second has no giver to return to, so its last step must be to talk or to collect`,
		`error quests.toml:3: first comes after itself, so it can never begin`,
		`error quests.toml:6: second comes after itself, so it can never begin`,
		`error typo.lua:2: syntax error at the end of the file; is an "end", a bracket or a quote missing?`,
	)
}
