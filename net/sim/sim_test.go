package sim_test

import (
	"flag"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/net/sim"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/worldtest"
)

var (
	first       = flag.Uint64("seed", 1, "the first seed")
	seeds       = flag.Uint64("seeds", 12, "how many seeds to run")
	maxFailures = flag.Uint64("failures", 10, "how many seeds may fail before the rest are left out")
)

const vale = `
-- world.toml --
start = { map = "town", x = 4, y = 3 }
[player]
sight = 7
[economy]
bag_slots = 6
kit = [{ item = "gold", count = 30 }, { item = "potion", count = 3 }]
loot_reserved = "1s"
loot_expires = "4s"
[map.den]
private = true
[map.cave]
pvp = true
-- skills.toml --
[burn]
cost = 20
range = 4
radius = 2
min_damage = 3
buff = { lasts = "2s", hurts = 2, speed = 0.5 }
[rally]
affects = "friends"
radius = 5
cooldown = "3s"
buff = { lasts = "2s", health = 30, speed = 2, damage_taken = 0.5 }
[mend]
affects = "friends"
range = 5
heals = 20
-- items.toml --
[potion]
stack = 4
heals = 30
[sword]
slot = "hand"
damage = 5
[cloak]
slot = "body"
health = 20
-- mobs.toml --
[rat]
health = 8
respawn = "2s"
loot = [{ item = "gold", count = 1, max = 9 }, { item = "sword", chance = 0.3 }]
[ogre]
health = 60
min_damage = 30
max_damage = 60
notice = 4
respawn = "3s"
loot = [{ item = "cloak" }]
-- npcs.toml --
[elder]
sells = [{ item = "potion", price = 4 }]
buys = [{ item = "sword", price = 9 }]
-- quests.toml --
[rats]
giver = "elder"
repeatable = true
steps = [{ kill = "rat" }, { collect = "gold", count = 2 }]
rewards = [{ item = "potion" }]
-- mischief.lua --
local function meddle(id)
  local roll = math.random(24)
  game.set(id, "roll", roll)
  if roll <= 4 then
    game.give(id, "gold", roll)
    game.take(id, "potion")
    if roll > 2 then error("a planted error") end
  end
  return roll
end
for _, name in ipairs({"leave", "before_death", "before_resurrection", "after_resurrection", "talk", "use", "quest"}) do
  game.on(name, function(event) meddle(event.id) end)
end
game.on("blow", function(event) meddle(event.target.id) end)
game.on("enter", function(event) game.after(math.random(), "whim", event.id) end)
game.on("start", function() game.after(0.5, "heartbeat") end)
game.on("timer", "heartbeat", function() game.after(0.5, "heartbeat") end)
game.on("use", function(event) game.after(86400, "keepsake", event.id) end)
game.on("kill", function(event) game.after(86400, "keepsake") end)
game.on("timer", "keepsake", function() end)
local function spin(event)
  for _ = 1, event.id % 3 == 0 and 220 or 0 do local _ = ("x"):rep(16000) end
end
for _ = 1, 2 do -- these use up a step's budget, so that other clients' commands wait
  game.on("use", spin)
  game.on("cast", spin)
end
game.on("region", function(event) game.after(0, "whim", event.id) end)
game.on("timer", "whim", function(event)
  local id, roll = event.data, meddle(event.data)
  if roll == 5 then game.teleport(id, "town", 2, 2) end
  if roll == 6 then game.hurt(id, 70) end
  if roll == 7 then game.attack(game.spawn("rat", 2, 2) or 0, id) end
  if roll == 8 then game.remove(game.near(id, 9)[1] or 0) end
end)
game.on("think", "rat", function(event)
  local other = game.near(event.id, 2)[1]
  if other and math.random(9) == 1 then game.attack(event.id, other) return 0.1 end
end)
-- town --
............
............
......#.....
......#.....
............
............
warp 11,0 field 1,1
warp 11,5 cave 1,1
warp 2,5 den 1,1
graveyard 1,1
spawn 8,2,2,2 rat 1
npc 5,1 elder
region 7,0,1,6 lane
-- field --
..............
..............
....###.......
..............
..............
warp 0,4 town 9,1
warp 13,4 cave 2,3
spawn 4,0,8,2 rat 3
-- cave --
..........
..........
...#......
..........
warp 0,3 town 9,4
warp 9,0 field 11,3
spawn 5,1,3,2 ogre 1
-- den --
........
........
........
warp 0,2 town 3,4
spawn 6,0,2,2 ogre 1
`

// worlds returns the vale; the same maps with other rules; and one with a new wall, no
// field, a map that sorts first, another dungeon, and a town that must be drained.
func worlds(t *testing.T) []*content.World {
	return []*content.World{
		worldtest.Sketch(t, vale),
		worldtest.Sketch(t, strings.NewReplacer("[rat]\nhealth = 8", "[rat]\nname = 'Vole'\nhealth = 9", "health = 60", "health = 20\nspeed = 5", "[cloak]", "[cape]", `"cloak"`, `"cape"`, "stack = 4", "stack = 2", "damage = 5", "damage = 5\nreach = 4", "[burn]", "[scald]").Replace(vale)),
		worldtest.Sketch(t, strings.NewReplacer("field", "acre", "region 7", "region 8",
			"...#......\n", "...#.#.#..\n", "[map.den]\nprivate = true\n[map.cave]\n", "[map.cave]\nprivate = true\n").Replace(vale)),
	}
}

func TestSeeds(t *testing.T) {
	runSeeds(t, sim.Run, "simulate", "bounces", "closed maps", "quests")
}

func TestClusterSeeds(t *testing.T) {
	runSeeds(t, sim.RunCluster, "simulate-cluster", "handoffs between nodes", "evictions", "nodes that found themselves evicted", "nodes drained", "stewards",
		"partitions", "freezes", "drifting clocks", "lost messages", "late messages", "repeated messages", "commits whose answer was lost",
		"heaps that came from another node")
}

func runSeeds(t *testing.T, run func([]*content.World, uint64) (sim.Tally, error), target string, expected ...string) {
	var (
		w               = worlds(t)
		total           = sim.Tally{}
		mu              sync.Mutex
		taken, failures atomic.Uint64
		workers         sync.WaitGroup
	)
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := taken.Add(1) - 1; i < *seeds && failures.Load() < *maxFailures; i = taken.Add(1) - 1 {
				tally, err := run(w, *first+i)
				if err != nil {
					failures.Add(1)
					t.Errorf("%v\nRepeat it with: make %s SEED=%d SEEDS=1", err, target, *first+i)
				}
				mu.Lock()
				for name, n := range tally {
					total[name] += n
				}
				mu.Unlock()
			}
		})
	}
	workers.Wait()
	for _, name := range slices.Sorted(maps.Keys(total)) {
		t.Logf("%10d %s", total[name], name)
	}
	for _, name := range append(expected, "handoffs", "panics", "crashes", "failed commits", "shed commands", "sides of trades", "pick-ups", "revivals", "returns", "views compared", "script errors",
		"casts", "lines heard", "changes of groups", "dungeons", "revivals at an entrance", "rolls compared", "mates found together",
		"steps in which commands waited", "timers that came along", "heaps that came along") {
		if total[name] == 0 && *seeds >= 200 && !t.Failed() {
			t.Errorf("there were no %s", name)
		}
	}
}

func TestASeedRepeatsExactly(t *testing.T) {
	w := worlds(t)
	for seed := range uint64(8) {
		run := sim.Run
		if seed%2 == 0 {
			run = sim.RunCluster
		}
		once, _ := run(w, seed)
		again, _ := run(w, seed)
		if diff := cmp.Diff(once, again); diff != "" || len(once) == 0 {
			t.Errorf("seed %d gave %v, and then:\n%s", seed, once, diff)
		}
	}
}
