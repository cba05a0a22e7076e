package world

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

// crowdZone is the workload crowd in one zone, with no sockets.
type crowdZone struct {
	*Zone
	random   *rand.Rand
	headings []float64
	inputs   []zoneio.Input
	ticks    int
}

func newCrowdZone(t testing.TB, n int) *crowdZone {
	side := int(16/(1-math.Sqrt(1-math.Sqrt(50/float64(n-1))))) + 1
	w := worldtest.Sketch(t, "-- world.toml --\n[player]\nspeed = 1.6\n-- plain --\n"+worldtest.Field(side, side))
	zone := NewZone(Config{World: w, Map: w.Maps[0], ViewRate: 10, Settings: zoneio.Settings{ViewBytes: 24 << 10}})
	c := &crowdZone{Zone: zone, random: rand.New(rand.NewPCG(1, 0))}
	for i := range n {
		cell := nav.Cell{X: c.random.Int32N(int32(side)), Y: c.random.Int32N(int32(side))}
		character := saved.NewCharacter(w, fmt.Sprint("bot-load-", i), nav.Place{Cell: cell})
		character.ID, c.headings = CharacterID(i+1), append(c.headings, 2*math.Pi*c.random.Float64())
		admit := zoneio.Admit{Handoff: zoneio.Handoff{Character: character}}
		c.inputs = append(c.inputs, zoneio.Input{Character: character.ID, Order: admit})
	}
	c.Step(1_000_000, c.inputs)
	c.second()
	return c
}

func (c *crowdZone) second() {
	for range 100 {
		c.ticks, c.inputs = c.ticks+1, c.inputs[:0]
		for i := c.ticks % 10; i < len(c.headings); i += 10 {
			c.headings[i] += 0.6*c.random.Float64() - 0.3
			y, x := math.Sincos(c.headings[i])
			direction := Point{X: int32(1000 * x), Y: int32(1000 * y)}
			steer := zoneio.Command{Seq: uint32(c.ticks), Kind: zoneio.Steer, Direction: direction}
			c.inputs = append(c.inputs, zoneio.Input{Character: CharacterID(i + 1), Command: steer})
		}
		c.Step(c.z.Now+10, c.inputs)
	}
}

func timed(do func()) time.Duration {
	began := time.Now()
	do()
	return time.Since(began)
}

// BenchmarkCrowd compares the cost of an entity in a zone of 1,000 and in one of 10,000.
func BenchmarkCrowd(b *testing.B) {
	var small, large time.Duration
	thousand, tenThousand := newCrowdZone(b, 1000), newCrowdZone(b, 10_000)
	for b.Loop() {
		small, large = small+timed(thousand.second), large+timed(tenThousand.second)/10
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(small.Microseconds())/1000/float64(b.N), "µs/entity-s@1000")
	b.ReportMetric(float64(large.Microseconds())/1000/float64(b.N), "µs/entity-s@10000")
	b.ReportMetric(large.Seconds()/small.Seconds(), "ratio")
}

// BenchmarkTwoShards compares the work that two goroutines get done with that of one.
func BenchmarkTwoShards(b *testing.B) {
	var alone, together time.Duration
	first, second := newCrowdZone(b, 2000), newCrowdZone(b, 2000)
	for b.Loop() {
		alone += timed(first.second)
		together += timed(func() {
			var both sync.WaitGroup
			both.Go(first.second)
			both.Go(second.second)
			both.Wait()
		})
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(2*alone.Seconds()/together.Seconds(), "×one")
}

func TestAPileupKeepsToItsBudgetAndLosesNothing(t *testing.T) {
	const crowd, budget = 400, 8000
	a := newArena(t, worldtest.Sketch(t, "-- yard --\n"+worldtest.Field(16, 16)), 100)
	a.z.Settings.ViewBytes = budget
	random := rand.New(rand.NewPCG(1, 0))
	for id := range CharacterID(crowd) {
		a.join(id+1, nav.Cell{X: 4 + random.Int32N(8), Y: 4 + random.Int32N(8)})
	}
	for range 120 { // until all have seen each other arrive, and lose their protection
		a.tick(50)
	}
	viewer, quarry := a.z.Character(1), a.z.Character(2)
	a.do(1, worldtest.Command("target: %d", quarry.ID))
	bytes, views, updates := 0, 0, map[uint64]int{}
	for tick := range int32(40) {
		for id := range CharacterID(crowd) {
			a.do(id+1, worldtest.Command("steer {x: %d}", 1-2*(tick%2)))
		}
		out, heard := a.tick(50)
		for _, f := range out.Frames {
			bytes += len(f.Data)
		}
		for _, m := range heard[1] {
			views++
			for _, id := range m.GetView().Moved {
				updates[id]++
			}
		}
	}
	each, ofViewer, ofTarget := bytes/crowd/2, updates[uint64(viewer.ID)], updates[uint64(quarry.ID)]
	if each > budget*11/10 || ofViewer != views || ofTarget != views || views != 40 {
		t.Errorf("%d bytes a second each; of %d views, %d had the viewer and %d its target",
			each, views, ofViewer, ofTarget)
	}
	var seen, count [2]int // near, and far
	for e := range a.z.Entities.All {
		ring := min(int(viewer.Position.Distance(e.Position))/int(geom.Units(3)), 1)
		if seen[ring], count[ring] = seen[ring]+updates[uint64(e.ID)], count[ring]+1; updates[uint64(e.ID)] == 0 {
			t.Fatalf("%s was never updated", e.Name)
		}
	}
	if near, far := float64(seen[0])/float64(count[0]), float64(seen[1])/float64(count[1]); near < 1.3*far {
		t.Errorf("those near were updated %.1f times, and those far %.1f", near, far)
	}

	for id := range CharacterID(crowd) {
		a.do(id+1, worldtest.Command("steer {}"))
	}
	for range 100 {
		a.tick(50)
	}
	for e := range a.z.Entities.All {
		a.checkScreen(e)
	}
}

func TestWhatACrowdWearsCountsAgainstTheBudget(t *testing.T) {
	const crowd, budget, seconds = 60, 8000, 2
	a := newArena(t, worldtest.Sketch(t, "-- yard --\n"+worldtest.Field(4, 4)), 100)
	a.z.Settings.ViewBytes = budget
	for id := range CharacterID(crowd) {
		a.join(id+2, nav.Cell{})
	}
	a.tick(50)
	dress := func(letter string) {
		a.z.BeginStep() // so that the change is later than the last view
		for id := range CharacterID(crowd) {
			e := a.z.Character(id + 2)
			appearance := e.Appearance
			appearance.Worn = strings.Repeat(letter, 400)
			a.z.SetAppearance(e, appearance)
		}
	}
	bytesIn := func(ticks int) (bytes int) {
		for range ticks {
			out, _ := a.tick(50)
			for _, f := range out.Frames {
				if f.Character == 1 {
					bytes += len(f.Data)
				}
			}
		}
		return bytes
	}

	dress("a")
	a.join(1, nav.Cell{})
	if first := bytesIn(1); first > 10<<10 {
		t.Errorf("the first view has %d bytes", first)
	}
	bytesIn(200)
	if known := len(a.screens[1].Entities); known != crowd+1 {
		t.Fatalf("the newcomer sees %d", known)
	}
	bytes := 0
	for tick := range 20 * seconds {
		dress(string(rune('a' + tick%2)))
		bytes += bytesIn(1)
	}
	if bytes/seconds < budget/2 || bytes/seconds > budget*11/10 {
		t.Errorf("changes of clothes took %d bytes a second", bytes/seconds)
	}
}

func TestViewsKeepToTheRateThatAClientAsksFor(t *testing.T) {
	for asked, want := range map[clock.Rate]int{0: 200, 5: 50, 7: 67, 1000: 200} {
		a := newArena(t, worldtest.Sketch(t, "-- road --\n"+worldtest.Field(40, 1)), 100)
		a.join(1, nav.Cell{X: 20})
		admit := a.inputs[0].Order.(zoneio.Admit)
		admit.ViewRate = asked
		a.inputs[0].Order = admit
		views := 0
		for tick := range int32(1000) {
			a.do(1, worldtest.Command("steer {x: %d}", 1-2*(tick%2)))
			out, _ := a.tick(10)
			views += len(out.Frames)
		}
		if views < want || views > want+2 {
			t.Errorf("asking for %d a second gave %d in ten", asked, views)
		}
	}
}

func TestAMoveAndABlowAllocateNothing(t *testing.T) {
	const pit = "-- world.toml --\n[player]\npvp = true\nhealth = 1000000\ncooldown = \"0s\"\nreach = 8\n" +
		"-- pit --\n...\n..."
	a := newArena(t, worldtest.Sketch(t, pit), 100)
	a.join(1, nav.Cell{})
	a.join(2, nav.Cell{X: 1})
	a.tick(50)
	inputs := []zoneio.Input{
		{Character: 1, Command: zoneio.Command{Epoch: 1, Kind: zoneio.Steer, Direction: Point{X: 1}}},
		{Character: 2, Command: zoneio.Command{Epoch: 1, Kind: zoneio.Attack, Target: a.z.Character(1).ID}},
	}
	writes := 0
	allocations := testing.AllocsPerRun(1, func() {
		for range 200 {
			inputs[0].Command.Direction.X *= -1
			writes += len(a.Step(a.z.Now+50, inputs).Frames)
		}
	})
	if allocations > 0 || writes != 800 || a.z.Character(1).Health > 1_000_000-1000 {
		t.Errorf("%v allocations in 200 steps, with %d writes", allocations, writes)
	}
}
