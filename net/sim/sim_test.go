package sim_test

import (
	"flag"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/net/sim"
	"github.com/tickhold/tickhold/world/worldtest"
)

var (
	first = flag.Uint64("seed", 1, "the first seed")
	seeds = flag.Uint64("seeds", 30, "how many seeds to run")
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
-- town --
............
............
......#.....
......#.....
............
............
warp 11,0 field 1,1
warp 11,5 cave 1,1
graveyard 1,1
spawn 8,2,2,2 rat 1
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
`

func TestSeeds(t *testing.T) {
	var (
		w       = worldtest.Sketch(t, vale)
		total   = sim.Tally{}
		mu      sync.Mutex
		taken   atomic.Uint64
		workers sync.WaitGroup
	)
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := taken.Add(1) - 1; i < *seeds && !t.Failed(); i = taken.Add(1) - 1 {
				tally, err := sim.Run(w, *first+i)
				if err != nil {
					t.Errorf("%v\nRepeat it with: make simulate SEED=%d SEEDS=1", err, *first+i)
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
	for _, name := range []string{"handoffs", "bounces", "panics", "closed maps", "crashes", "failed commits", "shed commands", "sides of trades", "pick-ups", "revivals", "returns", "views compared"} {
		if total[name] == 0 && *seeds >= 200 && !t.Failed() {
			t.Errorf("there were no %s", name)
		}
	}
}

func TestASeedRepeatsExactly(t *testing.T) {
	w := worldtest.Sketch(t, vale)
	for seed := range uint64(5) {
		once, _ := sim.Run(w, seed)
		again, _ := sim.Run(w, seed)
		if diff := cmp.Diff(once, again); diff != "" || len(once) == 0 {
			t.Errorf("seed %d gave %v, and then:\n%s", seed, once, diff)
		}
	}
}
