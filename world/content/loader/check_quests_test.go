package loader_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/demo"
	"github.com/tickhold/tickhold/world/worldtest"
)

// questWorld has a rat and a baker in town, a crab and a hermit on an island, and a dragon and a ghost nowhere.
const questWorld = `
-- items.toml --
[tail]
stack = 10
[shell]
[scale]
[bread]
[pearl]
[key]
[dust]
-- mobs.toml --
[rat]
experience = 0
loot = [{ item = "tail" }, { item = "dust", chance = 0 }]
[crab]
loot = [{ item = "shell" }]
[dragon]
loot = [{ item = "scale" }]
-- npcs.toml --
[baker]
sells = [{ item = "bread", price = 5 }]
[hermit]
sells = [{ item = "pearl", price = 1 }]
[ghost]
-- town --
.....
npc 1,0 baker
spawn 2,0 rat 1
spawn 2,0 dragon 0
-- island --
...
npc 1,0 hermit
spawn 2,0 crab 1
`

// task returns the file of a quest q from the baker, whose keys begin on line 3.
func task(keys ...string) string {
	return "-- quests.toml --\n[q]\ngiver = 'baker'\n" + strings.Join(keys, "\n") + "\n"
}

func handler(body string) string {
	return "-- a.lua --\ngame.on('enter', function(e) " + body + " end)\n"
}

const (
	chat    = "steps = [{ talk = 'baker' }]"
	getKey  = "steps = [{ collect = 'key' }]"
	keyGift = "[gift]\ngiver = 'baker'\nrewards = [{ item = 'key', count = 2 }]\nexperience = 100\n" + chat
)

func TestCheckFindsQuestsThatCannotBeFinished(t *testing.T) {
	for name, c := range map[string]struct {
		files string
		want  []string // the line, the quest and the reason
	}{
		"sound": {task("steps = [{ kill = 'rat' }, { collect = 'tail', count = 240 }]"), nil},
		"no spawn": {task("steps = [", "{ kill = 'rat' },", "{ kill = 'dragon' },", "]"),
			[]string{`5 "q" the mob "dragon" never spawns; give it a spawn area, or call game.spawn`}},
		"far mob": {task("steps = [{ kill = 'crab' }]"),
			[]string{`3 "q" the mob "crab" spawns only where nobody can go`}},
		"no source": {task(getKey), []string{`3 "q" nothing drops, sells or gives "key"`}},
		"sources that fail": {
			task("steps = [", "{ collect = 'scale' },", "{ collect = 'dust' },", "{ collect = 'pearl' },",
				"{ collect = 'bread' },", "{ collect = 'shell' },", "]"),
			[]string{
				`4 "q" nobody can get "scale": "dragon" drops it, but the mob "dragon" never spawns`,
				`5 "q" nobody can get "dust": "rat" drops it with a chance of 0`,
				`6 "q" nobody can get "pearl": "hermit" sells it, but nobody can get to the NPC "hermit"`,
				`7 "q" nobody can get "bread": "baker" sells it, but nobody can get that much gold`,
				`8 "q" nobody can get "shell": "crab" drops it, but the mob "crab" spawns only where nobody can go`,
			}},
		"gold in the kit": {task("steps = [{ collect = 'bread' }]") +
			"-- world.toml --\neconomy.kit = [{ item = 'gold', count = 5 }]", nil},
		"gold from a sale": {task("steps = [{ collect = 'bread' }]") + "-- npcs/more.toml --\n[buyer]\n" +
			"buys = [{ item = 'tail', price = 1 }]\n-- stall --\n.\nnpc 0,0 buyer\n" +
			"-- world.toml --\nentrances = [{ map = 'stall', x = 0, y = 0 }]", nil},
		"giver nowhere": {"-- quests.toml --\n[q]\ngiver = 'ghost'\nsteps = [{ kill = 'rat' }]",
			[]string{`2 "q" the NPC "ghost" is on no map`}},
		"listeners": {task("steps = [", "{ talk = 'hermit' },", "{ collect = 'tail', to = 'ghost' },", "]"),
			[]string{`4 "q" nobody can get to the NPC "hermit"`, `5 "q" the NPC "ghost" is on no map`}},
		"no giver": {"-- quests.toml --\n[q]\n" + chat,
			[]string{`1 "q" it has no giver, and no script begins it with game.begin`}},
		"no script": {task("steps = [{ text = 'Wait' }]"),
			[]string{`3 "q" no script ends step 1 with game.advance`}},
		"above the cap": {task("level = 61", chat), []string{`3 "q" it needs level 61, and max_level is 60`}},
		"experience":    {task("level = 2", chat, keyGift), nil},
		"too little experience": {task("level = 3", "experience = 1000", chat, keyGift),
			[]string{`3 "q" level 3 takes 300 experience, and only 100 can be earned before it`}},
		"a reward": {task("steps = [{ collect = 'key', count = 2 }]", keyGift), nil},
		"too small a reward": {task("steps = [{ collect = 'key', count = 2 }, { collect = 'key' }]", keyGift),
			[]string{`3 "q" it takes 3 of "key", and a character can get only 2`}},
		"a repeated reward": {task("level = 60", "steps = [{ collect = 'key', count = 9 }]",
			keyGift, "repeatable = true"), nil},
		"its own reward": {task(getKey, "rewards = [{ item = 'key' }]"),
			[]string{`3 "q" nobody can get "key": it is a reward of "q", which cannot be finished first`}},
		"a later reward": {task(getKey, keyGift, "after = ['q']"), []string{
			`9 "gift" it comes after "q", which cannot be finished`,
			`3 "q" nobody can get "key": it is a reward of "gift", which cannot be finished first`,
		}},
		"a small bag": {task("steps = [{ collect = 'tail', count = 241 }]", "rewards = [{ item = 'key', count = 25 }]"),
			[]string{
				`3 "q" 241 of "tail" take 25 slots, and a bag has 24; raise the item's stack`,
				`4 "q" its rewards take 25 slots, and a bag has 24`,
			}},

		"a script spawns": {task("steps = [{ kill = 'dragon' }, { collect = 'scale' }]", "level = 9") +
			handler("game.spawn('Dragon', 0, 0)"), nil},
		"a script gives":   {task(getKey) + handler("game.give(e.id, 'key')"), nil},
		"a script rewards": {task("level = 9", chat) + handler("game.reward(e.id, 1)"), nil},
		"a script begins":  {task("level = 61", chat) + handler("game.begin(e.id, 'q')"), nil},
		"a script advances": {task("steps = [{ text = 'Wait' }, { kill = 'dragon' }]") +
			handler("game.advance(e.id, 'q')"), nil},
		"a script teleports": {task("steps = [{ kill = 'crab' }, { talk = 'hermit' }]") +
			handler("game.teleport(e.id, 'island', 0, 0)"), nil},
		"a module gives": {task(getKey) + "-- a.lua --\nrequire('lib.gifts')\n" +
			"-- lib/gifts.lua --\ngame.on('enter', function(e) game.give(e.id, 'key') end)\n", nil},
		"a script does something else": {task(getKey) + handler("game.take(e.id, 'key') game.give(e.id, 'bread')"),
			[]string{`3 "q" nothing drops, sells or gives "key"`}},
	} {
		t.Run(name, func(t *testing.T) {
			files := worldtest.Files(questWorld + c.files)
			worldtest.Load(t, files) // it still runs
			if diff := cmp.Diff(c.want, questProblems(loader.Check(files))); diff != "" {
				t.Errorf("problems (-want +got):\n%s", diff)
			}
		})
	}
}

func questProblems(report *loader.Report) (lines []string) {
	short := strings.NewReplacer("quests.toml:", "", ": the quest", "", " cannot be finished:", "")
	for _, p := range report.Problems {
		if p.File == "quests.toml" {
			lines = append(lines, short.Replace(p.String()))
		}
	}
	return lines
}

func TestCheckKnowsTheOtherWaysToGetSomewhere(t *testing.T) {
	const kinds = "-- npcs.toml --\n[baker]\n[monk]\n-- mobs.toml --\n[bat]\nwander = 0\n"
	talk, kill := task("steps = [{ talk = 'monk' }]"), task("steps = [{ kill = 'bat' }]")
	for name, c := range map[string]struct {
		files    string
		problems int
	}{
		"revival": {talk + "-- town --\n..\nnpc 0,0 baker\n" +
			"-- crypt --\n..\ngraveyard 0,0\nnpc 0,0 monk\nwarp 1,0 town 0,0\n", 0},
		"a graveyard that serves nobody": {talk + "-- town --\n..\nnpc 0,0 baker\n" +
			"-- crypt --\n..\ngraveyard 0,0\nnpc 0,0 monk\n", 1},
		"leaving a dungeon": {talk + "-- town --\n..\nnpc 0,0 baker\nwarp 1,0 pit 0,0\n-- pit --\n.\n" +
			"-- yard --\n.\nnpc 0,0 monk\n" +
			"-- world.toml --\n[map.pit]\nprivate = true\nentrance = { map = 'yard', x = 0, y = 0 }\n", 0},
		"a mob behind a fence": {kill + "-- town --\n.#.\nnpc 0,0 baker\nspawn 2,0 bat 1\n", 0},
		"a mob out of sight":   {kill + "-- town --\n.################.\nnpc 0,0 baker\nspawn 17,0 bat 1\n", 1},
	} {
		if got := questProblems(loader.Check(worldtest.Files(kinds + c.files))); len(got) != c.problems {
			t.Errorf("%s: got %q, want %d problems", name, got, c.problems)
		}
	}
}

func TestCheckPassesSoundQuests(t *testing.T) {
	expectProblems(t, worldtest.Saga(50))
	if found := problems(loader.Check(demo.Files())); found != nil {
		t.Errorf("the demo has problems: %q", found)
	}
}
