package shard_test

import (
	"fmt"
	"hash"
	"hash/fnv"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/workers"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

// In the workload battle, each character sees about 300 others. Each changes course twice a second, strikes once a
// second, and every three seconds casts a bolt that burns. The shard has the default settings.
const (
	battleWorld = `-- world.toml --
[player]
pvp = true
health = 1000000
cooldown = "900ms"
reach = 12
-- skills.toml --
[bolt]
cooldown = "2s"
range = 12
min_damage = 10
max_damage = 14
buff = { lasts = "2s", hurts = 2 }
-- plain --
`
	battleTick = 10 * time.Millisecond
	// These are in ticks.
	steerEvery, strikeEvery, castEvery = 50, 100, 300
)

// battle is that workload in one shard. Its frames are copied, as the gateway would, but go to no socket.
type battle struct {
	*shard.Shard
	inbox    *shard.Inbox
	screen   worldtest.Screen // of the first character
	fighters []*fighter
	random   *rand.Rand
	ticks    int

	copied []byte
	bytes  int
	hash   hash.Hash64 // if set, of all frames
	// inWorkers is the time of the stages that workers can share.
	inWorkers time.Duration
	stages    int
}

type fighter struct {
	route   *shard.Route
	seq     uint32
	home    nav.Cell
	id      zoneio.EntityID
	heading world.Point
	strike  zoneio.Command
	cast    zoneio.Command
}

type timedPool struct {
	*workers.Pool
	battle *battle
}

func (p timedPool) Run(tasks int, do func(worker, task int)) {
	began := time.Now()
	p.Pool.Run(tasks, do)
	p.battle.inWorkers += time.Since(began)
	p.battle.stages++
}

func newBattle(t testing.TB, characters, workerCount int) *battle {
	side := int32(16 / (1 - math.Sqrt(1-math.Sqrt(300/float64(characters)))))
	w, inbox := worldtest.Sketch(t, battleWorld+worldtest.Field(int(side), int(side))), shard.NewInbox()
	b := &battle{inbox: inbox, random: rand.New(rand.NewPCG(1, 0))}
	b.Shard = shard.New(world.Config{
		World: w, Map: w.Maps[0], ViewRate: 20, Settings: zoneio.Settings{ViewBytes: 24 << 10},
		Workers: timedPool{workers.New(workerCount), b},
	}, inbox)
	for i := range characters {
		f := &fighter{home: nav.Cell{X: b.random.Int32N(side), Y: b.random.Int32N(side)}}
		c := saved.NewCharacter(w, fmt.Sprint("bot-battle-", i), nav.Place{Cell: f.home})
		c.ID, c.Epoch = world.CharacterID(i+1), 1
		f.route, b.fighters = shard.NewRoute(c.ID, b, 16), append(b.fighters, f)
		admit := zoneio.Admit{Handoff: zoneio.Handoff{Character: c}}
		inbox.Post(shard.Order{Character: c.ID, Order: admit, Route: f.route})
	}
	for _, d := range b.step().Deliveries {
		screen := new(worldtest.Screen)
		if d.Route.Character() == 1 {
			screen = &b.screen
		}
		arrival := screen.Read(t, d.Data)[0].GetArrival()
		f := b.fighters[d.Route.Character()-1]
		f.id = zoneio.EntityID(arrival.Self)
	}
	for _, f := range b.fighters {
		b.chooseFoe(f)
	}
	return b
}

func (b *battle) chooseFoe(f *fighter) {
	foe := f
	for foe == f || math.Hypot(float64(foe.home.X-f.home.X), float64(foe.home.Y-f.home.Y)) > 6 {
		foe = b.fighters[b.random.IntN(len(b.fighters))]
	}
	f.strike = zoneio.Command{Kind: zoneio.Attack, Target: foe.id}
	f.cast = worldtest.Command(`cast {skill: "bolt" target: %d}`, foe.id)
}

func (b *battle) Send(frames []byte) { b.copied = append(b.copied, frames...) }

func (*battle) End(proto.Reason) {}

func (f *fighter) send(c zoneio.Command) {
	f.seq++
	c.Seq, c.Epoch = f.seq, 1
	f.route.Push(c)
}

// tick has those whose turn it is send their commands, and takes a step.
func (b *battle) tick() *shard.Output {
	for i := b.ticks % steerEvery; i < len(b.fighters); i += steerEvery {
		f := b.fighters[i]
		f.heading = world.Point{X: -f.heading.X, Y: -f.heading.Y} // back home
		if b.ticks/steerEvery%2 == 0 || f.heading == (world.Point{}) {
			y, x := math.Sincos(2 * math.Pi * b.random.Float64())
			f.heading = world.Point{X: int32(1000 * x), Y: int32(1000 * y)}
		}
		f.send(zoneio.Command{Kind: zoneio.Steer, Direction: f.heading})
	}
	for i := (b.ticks + 17) % strikeEvery; i < len(b.fighters); i += strikeEvery {
		b.fighters[i].send(b.fighters[i].strike)
	}
	for i := (b.ticks + 33) % castEvery; i < len(b.fighters); i += castEvery {
		b.fighters[i].send(b.fighters[i].cast)
	}
	b.ticks++
	return b.step()
}

func (b *battle) step() *shard.Output {
	out := b.Step(world.Time(1_000_000).Add(time.Duration(b.ticks) * battleTick))
	if out.Crash != nil {
		panic(out.Crash.Cause + "\n" + out.Crash.Stack)
	}
	b.copied = b.copied[:0]
	for _, d := range out.Deliveries {
		d.Route.Send(d.Data)
	}
	b.bytes += len(b.copied)
	if b.hash != nil {
		b.hash.Write(b.copied)
	}
	return out
}

func (b *battle) run(ticks int) (took time.Duration) {
	began := time.Now()
	for range ticks {
		b.tick()
	}
	return time.Since(began)
}

// watch plays some ticks, and adds up the views of the first character.
func (b *battle) watch(t *testing.T, ticks int) *proto.View {
	sum := new(proto.View)
	for range ticks {
		for _, d := range b.tick().Deliveries {
			if d.Route.Character() == 1 {
				for _, m := range b.screen.Read(t, d.Data) {
					protobuf.Merge(sum, m.GetView())
				}
			}
		}
	}
	return sum
}

func TestTheBattleIsFought(t *testing.T) {
	b := newBattle(t, 400, 1)
	seen := b.watch(t, castEvery)
	casts := slices.ContainsFunc(seen.Events, func(e *proto.Event) bool { return e.GetCast() != nil })
	refused := slices.ContainsFunc(seen.Answers, func(a *proto.Answer) bool { return a.Refusal != 0 })
	if len(seen.Answers) != 10 || refused || !casts || len(seen.Events) < 500 || len(seen.Moved) < 500 {
		t.Errorf("it saw %d events and %d moves, and its answers were %v",
			len(seen.Events), len(seen.Moved), seen.Answers)
	}
}

func TestOverloadSlowsTheFarFirstAndKeepsOneselfAndTheTargetCurrent(t *testing.T) {
	b := newBattle(t, 400, 1)
	first := b.fighters[0]
	b.watch(t, strikeEvery)
	var moves []int
	for _, level := range []zoneio.Degradation{0, 1, 2, 3, 4, 0} {
		b.inbox.Post(shard.Order{Order: zoneio.Degrade{Level: level}})
		b.watch(t, strikeEvery)
		seen := b.watch(t, 2*strikeEvery)
		of := map[zoneio.EntityID]int{}
		for _, id := range seen.Moved {
			of[zoneio.EntityID(id)]++
		}
		if of[first.id] < 4 || of[first.strike.Target] < 4 || len(seen.Answers) < 6 {
			t.Errorf("level %d: of 4 turns each, it saw %d of its own and %d of its target's, with %d answers",
				level, of[first.id], of[first.strike.Target], len(seen.Answers))
		}
		moves = append(moves, len(seen.Moved))
	}
	if moves[4] > moves[0]/2 || moves[2] > moves[0] || moves[4] > moves[2] || moves[5] < moves[0]*8/10 {
		t.Errorf("at the levels 0 to 4, and 0 again, it saw %v moves", moves)
	}
}

func TestAnyNumberOfWorkersWritesTheSameBytes(t *testing.T) {
	var hashes []uint64
	for _, count := range []int{1, 2, 8} {
		b := newBattle(t, 700, count)
		b.hash = fnv.New64()
		b.run(110)
		if b.stages < 10 {
			t.Fatalf("only %d steps borrowed workers", b.stages)
		}
		hashes = append(hashes, b.hash.Sum64())
	}
	if len(slices.Compact(slices.Clone(hashes))) != 1 {
		t.Errorf("the frames of 1, 2 and 8 workers have the hashes %x", hashes)
	}
}

// BenchmarkBattleWorkers runs 5,000 characters as fast as it can, with one worker and with two in turn.
func BenchmarkBattleWorkers(b *testing.B) {
	one, two := newBattle(b, 5000, 1), newBattle(b, 5000, 2)
	one.run(castEvery)
	two.run(castEvery)
	one.inWorkers = 0
	var alone, together time.Duration
	for b.Loop() {
		alone, together = alone+one.run(100), together+two.run(100)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(alone.Seconds()*10/float64(b.N), "ms/tick@1")
	b.ReportMetric(together.Seconds()*10/float64(b.N), "ms/tick@2")
	b.ReportMetric(alone.Seconds()/together.Seconds(), "×one")
	b.ReportMetric(100*(1-one.inWorkers.Seconds()/alone.Seconds()), "%serial")
}

// BenchmarkBattle runs 5,000 characters by the clock, with two workers. An op is a second.
func BenchmarkBattle(b *testing.B) {
	const characters = 5000
	fight := newBattle(b, characters, 2)
	fight.run(castEvery)
	fight.bytes = 0
	late, due := 0, time.Now()
	var took []time.Duration
	for b.Loop() {
		for range 100 {
			time.Sleep(time.Until(due))
			took, due = append(took, fight.run(1)), due.Add(battleTick)
			if time.Now().After(due) {
				late++
			}
		}
	}
	slices.Sort(took)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(late)/float64(b.N), "%late")
	b.ReportMetric(took[len(took)/2].Seconds()*1000, "ms/tick-p50")
	b.ReportMetric(took[len(took)*99/100].Seconds()*1000, "ms/tick-p99")
	b.ReportMetric(float64(fight.bytes)/float64(characters*b.N)/1000, "kB/client-s")
}

// A client finds each entity by going on from the last, which is only quick while this holds.
func TestMovesAreListedInTheOrderThatEntitiesEntered(t *testing.T) {
	b := newBattle(t, 700, 1)
	first, entered, leaves := b.fighters[0], map[uint64]int{}, 0
	for range 200 {
		view := b.watch(t, 1)
		others := slices.DeleteFunc(view.Moved, func(id uint64) bool {
			_, counted := entered[id]
			return !counted || id == uint64(first.strike.Target)
		})
		if !slices.IsSortedFunc(others, func(x, y uint64) int { return entered[x] - entered[y] }) {
			t.Fatalf("the moves came as %v", others)
		}
		for i, e := range view.Enters {
			entered[e.Status.Id] = b.ticks*1000 + i
		}
		leaves += len(view.Leaves)
	}
	if leaves == 0 {
		t.Error("nobody left its sight")
	}
}

func TestOneWhoArrivesInACrowdSeesTheNearestFirstAndSeesThemMove(t *testing.T) {
	b := newBattle(t, 400, 1)
	b.inbox.Post(shard.Order{Order: zoneio.Degrade{Level: zoneio.MaxDegradation}})
	me, distances := b.screen.Entities[b.screen.Arrival.Self], map[bool][]int32{}
	for _, e := range b.Zone().Figures() {
		distance := e.Position.SquareDistance(world.Point{X: me.X, Y: me.Y})
		known := slices.ContainsFunc(slices.Collect(maps.Values(b.screen.Entities)), func(seen *proto.Entity) bool {
			return seen.Name == e.Name
		})
		distances[known] = append(distances[known], distance)
	}
	if told, untold := slices.Max(distances[true]), slices.Min(distances[false]); told > untold+proto.UnitsPerCell {
		t.Errorf("it was told of one at %d, and not of one at %d", told, untold)
	}
	if seen := b.watch(t, 200); len(seen.Enters) < 50 || len(seen.Moved) < 100 {
		t.Errorf("in two seconds it was told of %d newcomers and %d moves", len(seen.Enters), len(seen.Moved))
	}
}
