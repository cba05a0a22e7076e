package sim_test

import (
	"embed"
	"flag"
	"io/fs"
	"maps"
	"path"
	"runtime"
	"runtime/debug"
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

//go:embed testdata
var testdata embed.FS

// TestMain has the collector run seldom. A seed keeps little alive, so by default it spends a third of its time there.
func TestMain(m *testing.M) {
	debug.SetGCPercent(1000)
	m.Run()
}

// sketch returns the text of the world: testdata/vale.txt and parts.txt, and every script in testdata.
func sketch(t *testing.T) string {
	read := func(name string) string {
		data, err := testdata.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	text := read("testdata/vale.txt") + read("testdata/parts.txt")
	scripts, _ := fs.Glob(testdata, "testdata/*.lua") // the pattern is well formed
	for _, script := range scripts {
		// A comment at the start of a line would begin another file.
		text += "-- " + path.Base(script) + " --\n " + strings.ReplaceAll(read(script), "\n-- ", "\n -- ")
	}
	return text
}

// worlds returns the vale; the same maps with other rules; and one with a new wall, no
// field, a map that sorts first, another dungeon, and a town that must be drained.
func worlds(t *testing.T) []*content.World {
	vale := sketch(t)
	otherRules := strings.NewReplacer(
		"[rat]\nhealth = 8", "[rat]\nname = 'Vole'\nhealth = 9", "health = 60", "health = 20\nspeed = 5",
		"[cloak]", "[cape]", `"cloak"`, `"cape"`, "stack = 4", "stack = 2", "damage = 5", "damage = 5\nreach = 4",
		"[burn]", "[scald]")
	otherMaps := strings.NewReplacer(
		"field", "acre", "region 7", "region 8", "...#......\n", "...#.#.#..\n",
		"[map.den]\nprivate = true\n[map.cave]\n", "[map.cave]\nprivate = true\n")
	return []*content.World{
		worldtest.Sketch(t, vale),
		worldtest.Sketch(t, otherRules.Replace(vale)),
		worldtest.Sketch(t, otherMaps.Replace(vale)),
	}
}

func TestSeeds(t *testing.T) {
	runSeeds(t, sim.Run, "simulate", "bounces", "closed maps", "quests", "rollbacks checked")
}

func TestClusterSeeds(t *testing.T) {
	runSeeds(t, sim.RunCluster, "simulate-cluster", "handoffs between nodes", "evictions",
		"nodes that found themselves evicted", "nodes drained", "coordinators",
		"partitions", "freezes", "drifting clocks",
		"lost messages", "late messages", "repeated messages", "commits whose answer was lost",
		"claims whose answer was lost", "deletions whose answer was lost", "heaps that came from another node",
		"dungeons of one map found on two nodes", "syncs whose answer was lost", "deliveries released")
}

type simulation func([]*content.World, uint64) (sim.Tally, error)

func runSeeds(t *testing.T, run simulation, target string, expected ...string) {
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
	for _, name := range append(expected, "handoffs", "panics", "crashes", "failed commits", "shed commands",
		"sides of trades", "pick-ups", "revivals", "returns", "views compared", "script errors",
		"deliveries done", "deliveries that failed", "deliveries that waited at the end",
		"crowns won", "schedules fired", "signals heard", "questions answered",
		"points paid to winners", "leaderboards read",
		"characters deleted", "deletions refused", "loads of deleted characters",
		"casts", "lines heard", "changes of groups", "dungeons", "revivals at an entrance", "rolls compared",
		"members found together", "steps in which commands waited", "timers that came along", "heaps that came along",
		"members' places compared", "sheets with a class", "changes of doors", "changes of objects seen", "pets seen",
		"stuns and roots seen", "pushes seen", "projectiles seen", "interruptions", "crafts", "deposits",
		"letters sent", "letters taken", "letters sent back", "listings made", "listings bought", "listings cancelled",
		"purchases that came too late", "parcels that did not fit", "held goods of deleted characters",
		"instances out of holdings", "promised goods taken",
		"instances moved") {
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
