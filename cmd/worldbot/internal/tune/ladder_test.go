package tune

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/shard/roster"
)

// climb follows a ladder against a model of a server. Holds is told how often that load has been tried before.
func climb(t *testing.T, l ladder, counts []int, holds func(shards, bots, before int) bool) *Result {
	t.Helper()
	var trials []Trial
	tried := map[[2]int]int{}
	for _, shards := range counts {
		for bots := l.next(trials, shards); bots > 0; bots = l.next(trials, shards) {
			key := [2]int{shards, bots}
			if tried[key] == l.repeats || bots < l.from || bots > l.most {
				t.Fatalf("%+v asks for %d bots after %v", l, bots, tried)
			}
			trial := Trial{
				Shards: shards, Bots: bots, Fullest: map[string]int{"town": bots / shards},
				Report: &load.Report{Valid: true, Server: &load.Server{Cores: 8, Busiest: load.ShardSample{Busy: 0.9}}},
			}
			if !holds(shards, bots, tried[key]) {
				trial.Broke = "broke"
			}
			tried[key]++
			trials = append(trials, trial)
		}
	}
	return conclude(trials, map[string]roster.Size{"town": {Capacity: 300}}, "game.example:7777")
}

func TestOnlyTheLoadsAtTheKneeAreRepeated(t *testing.T) {
	r := climb(t, ladder{100, 5000, 3}, []int{1}, func(_, bots, _ int) bool { return bots < 300 })
	var loads []int
	for _, trial := range r.Trials {
		loads = append(loads, trial.Bots)
	}
	if !slices.Equal(loads, []int{100, 150, 225, 337, 281, 337, 337, 281, 281}) {
		t.Errorf("the loads were %v", loads)
	}
	const want = "The capacity is between 281 and 337 bots, with 1 shard."
	if got := r.Headline(); got != want || r.Limit != load.HotShard {
		t.Errorf("%s %s", got, r.LimitSentence())
	}
}

func TestOneTrialDoesNotDecideTheCapacity(t *testing.T) {
	for name, test := range map[string]struct {
		holds func(shards, bots, before int) bool
		want  string
	}{
		"a lucky trial": {
			func(_, bots, before int) bool { return bots < 250 || bots == 281 && before == 0 },
			"between 225 and 337 bots",
		},
		"an unlucky trial": {
			func(_, bots, before int) bool { return bots < 600 && (bots != 337 || before > 0) },
			"between 281 and 757 bots",
		},
		"no limit":     {func(int, int, int) bool { return true }, "at least 5000 bots"},
		"nothing held": {func(int, int, int) bool { return false }, "fewer than 100 bots"},
	} {
		if got := climb(t, ladder{100, 5000, 3}, []int{1}, test.holds).Capacities[0].Range(); got != test.want {
			t.Errorf("with %s the capacity is %s, not %s", name, got, test.want)
		}
	}
}

func TestTheSettings(t *testing.T) {
	for _, test := range []struct {
		name                  string
		most, perShard, inAll int
		count, capacity       int
	}{
		{"the fewest shards that hold the most", 5000, 400, 800, 2, 394},
		{"a light load lowers no capacity", 120, 400, 800, 1, 300},
		{"shards that broke within the capacity lower it", 5000, 160, 160, 1, 150},
	} {
		r := climb(t, ladder{100, test.most, 3}, []int{1, 2, 4}, func(shards, bots, _ int) bool {
			return bots <= min(shards*test.perShard, test.inAll)
		})
		want := fmt.Sprintf("[shards.maps.town]\ncount = %d\ncapacity = %d\n", test.count, test.capacity)
		if r.Settings != want {
			t.Errorf("%s: got\n%sfrom %+v", test.name, r.Settings, r.Capacities)
		}
	}
}

func TestARangeAlwaysRestsOnRepeatedTrials(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		l := ladder{from: 1 + random.IntN(200), most: 200 + random.IntN(2000), repeats: 1 + random.IntN(4)}
		r := climb(t, l, []int{1, 2, 4}, func(shards, bots, _ int) bool {
			return bots < min(shards, 3)*(200+random.IntN(200))
		})
		for _, c := range r.Capacities {
			for _, s := range Steps(r.Trials, c.Shards) {
				atKnee := s.Bots == c.Broke || s.Bots == c.Held && c.Limit != load.NoLimit
				if s.Bots <= c.Held && s.Held() < len(s.Trials) || s.Bots == c.Broke && s.Held() > 0 ||
					atKnee && len(s.Trials) != l.repeats {
					t.Fatalf("seed %d: %+v, but %d of %d held with %d", seed, c, s.Held(), len(s.Trials), s.Bots)
				}
			}
		}
	}
}
