package world

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	protobuf "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/interest"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

// arena drives one zone, and shows its frames on screens.
type arena struct {
	*Zone
	t       testing.TB
	time    Time
	inputs  []zoneio.Input
	screens map[CharacterID]*worldtest.Screen
	sent    map[CharacterID]uint32
}

const viewRate clock.Rate = 20

var lenient = zoneio.DeathConfig{CorpseExpiry: 5 * time.Second, Batch: 10, Patience: time.Hour}

func newArena(t testing.TB, w *content.World, budget int, features ...func(*game.Registry)) *arena {
	zone := NewZone(Config{
		World: w, Map: w.Maps[0], Shard: 1, ViewRate: viewRate, SearchBudget: budget, Seed: 1,
		Settings: zoneio.Settings{Death: lenient}, Extensions: Extensions{Features: features},
	})
	return &arena{
		Zone: zone, t: t, time: 1_000_000,
		screens: map[CharacterID]*worldtest.Screen{}, sent: map[CharacterID]uint32{},
	}
}

func (a *arena) join(id CharacterID, at nav.Cell) {
	c := saved.NewCharacter(a.z.World, fmt.Sprint("c", id), nav.Place{Cell: at})
	c.ID, c.Epoch = id, 1
	a.screens[id], a.sent[id] = new(worldtest.Screen), 0
	a.order(id, zoneio.Admit{Handoff: zoneio.Handoff{Character: c}})
}

func (a *arena) order(id CharacterID, o zoneio.Order) {
	a.inputs = append(a.inputs, zoneio.Input{Character: id, Order: o})
}

func (a *arena) do(id CharacterID, c zoneio.Command) {
	a.sent[id]++
	c.Seq, c.Epoch = a.sent[id], 1
	a.inputs = append(a.inputs, zoneio.Input{Character: id, Command: c})
}

func (a *arena) tick(ms Time) (out *zoneio.Output, heard map[CharacterID][]*proto.ServerMessage) {
	a.time += ms
	out, heard = a.Step(a.time, a.inputs), map[CharacterID][]*proto.ServerMessage{}
	a.inputs = a.inputs[:0]
	for _, f := range out.Frames {
		if heard[f.Character] != nil {
			a.t.Fatalf("character %d got two writes in a tick", f.Character)
		}
		heard[f.Character] = a.screens[f.Character].Read(a.t, f.Data)
	}
	return out, heard
}

func maze(t testing.TB, random *rand.Rand, speed float64) *content.World {
	var rows strings.Builder
	for y := range 40 {
		for x := range 40 {
			rows.WriteByte("....#"[random.IntN(5)*min(1, x*y)])
		}
		rows.WriteByte('\n')
	}
	return worldtest.Sketch(t, fmt.Sprintf(`-- world.toml --
[player]
sight = 6
pvp = true
speed = %v
-- mobs.toml --
[wolf]
notice = 4
max_damage = 60
respawn = "1s"
-- maze --
%sspawn 1,1,39,39 wolf 40
warp 0,20,1,3 maze 30,0
graveyard 0,0`, speed, &rows))
}

// playAtRandom plays random commands, and calls check after each round of views.
func playAtRandom(t *testing.T, seed uint64, check func(*arena)) (digest [32]byte) {
	random := rand.New(rand.NewPCG(seed, 0))
	a := newArena(t, maze(t, random, []float64{6, 32}[seed%2]), 300)
	hash := sha256.New()
	for range 600 {
		for range 4 {
			id := CharacterID(1 + random.IntN(30))
			if slices.ContainsFunc(a.inputs, func(in zoneio.Input) bool { return in.Character == id }) {
				continue
			}
			switch e := a.z.Character(id); {
			case e == nil:
				a.join(id, nav.Cell{X: random.Int32N(40)})
			case e.Player.Trip != nil:
				a.order(id, zoneio.Stay{})
				a.combat.SetLife(e, Ghost) // there is no roster, so it haunts where it fell
			case random.IntN(40) == 0:
				a.order(id, zoneio.Logout{Now: true})
			case e.Life == Dead:
				a.do(id, worldtest.Command("release {}"))
			case e.Life == Ghost && random.IntN(10) == 0:
				a.do(id, worldtest.Command("revive: 0"))
			default:
				cell := fmt.Sprintf("x: %d y: %d", random.Int32N(60)-20, random.Int32N(60)-20)
				known := slices.Sorted(maps.Keys(a.screens[id].Entities))
				other := fmt.Sprint(known[random.IntN(len(known))])
				actions := []string{
					"steer {" + cell + "}", "steer {" + cell + "}", "walk {" + cell + "}", "walk {" + cell + "}",
					"face {" + cell + "}", "ask_way {map: 'maze' " + cell + "}",
					"target: " + other, "attack: " + other, "attack: " + other, "say: 'hi'",
				}
				a.do(id, worldtest.Command("%s", actions[random.IntN(len(actions))]))
			}
		}
		beat := viewRate.Beat(a.time)
		out, _ := a.tick([]Time{10, 10, 10, 130}[random.IntN(4)])
		fmt.Fprint(hash, out)
		if viewRate.Beat(a.time) != beat {
			check(a)
		}
	}
	return [32]byte(hash.Sum(nil))
}

func TestEachClientsViewEqualsTheZone(t *testing.T) {
	states := map[Life]bool{}
	for seed := range uint64(6) {
		playAtRandom(t, seed, func(a *arena) {
			for _, id := range a.z.Characters {
				a.checkScreen(a.z.Entities.Get(id))
				states[a.z.Entities.Get(id).Life] = true
			}
			a.checkIndexes()
		})
	}
	if len(states) != 4 {
		t.Errorf("the only states of life were %v", states)
	}
}

func (a *arena) checkScreen(viewer *entity.Entity) {
	seen := a.Sight(viewer.Player.ID)
	if seen == nil {
		return // it has had this beat's view early
	}
	screen, sent := a.screens[viewer.Player.ID], a.sent[viewer.Player.ID]
	for _, want := range seen {
		shown := screen.Entities[want.Status.Id]
		if shown == nil {
			a.t.Fatalf("%s does not see %s", viewer.Name, want.Name)
		}
		if !protobuf.Equal(want.Status, shown.Status) {
			diff := cmp.Diff(want.Status, shown.Status, protocmp.Transform())
			a.t.Fatalf("%s as %s sees it (-want +got):\n%s", want.Name, viewer.Name, diff)
		}
		x, y := screen.Position(want.Status.Id, int64(a.z.Now))
		if at := (Point{X: want.X, Y: want.Y}); !at.InSquare(Point{X: x, Y: y}, 1) {
			a.t.Fatalf("%s is at %v, and %s sees it at %d,%d", want.Name, at, viewer.Name, x, y)
		}
	}
	if len(seen) != len(screen.Entities) || screen.Answered != sent {
		a.t.Fatalf("%s knows %d of %d entities, and has %d of %d answers",
			viewer.Name, len(screen.Entities), len(seen), screen.Answered, sent)
	}
}

// checkIndexes checks what the zone records twice.
func (a *arena) checkIndexes() {
	targeters, filed := map[entity.ID]int{}, 0
	for e := range a.z.Entities.All {
		targeters[e.Target]++
	}
	for bucket := range interest.Around(a.z.Grid, Point{}, 1<<20) {
		for i, b := range bucket.Bodies {
			filed++
			belongs := a.z.Grid.BucketAt(b.Position)
			if b.Entity.IndexInBucket != int32(i) || b.Bucket != bucket.Index || belongs != b.Bucket {
				a.t.Fatalf("%s is misfiled", b.Entity.Name)
			}
		}
	}
	if filed != a.z.Entities.Len() {
		a.t.Fatalf("%d of %d entities are in the grid", filed, a.z.Entities.Len())
	}
	for e := range a.z.Entities.All {
		if !a.z.Map.Grid.Free(e.Position.Cell()) {
			a.t.Fatalf("%s is in a wall at %v", e.Name, e.Position)
		}
		if len(e.TargetedBy) != targeters[e.ID] {
			a.t.Fatalf("%d target %s, which lists %v", targeters[e.ID], e.Name, e.TargetedBy)
		}
	}
}

func TestTheSameInputsGiveTheSameOutputs(t *testing.T) {
	run := func(seed uint64) [32]byte { return playAtRandom(t, seed, func(*arena) {}) }
	if first := run(1); first != run(1) || first == run(3) {
		t.Error("the outputs do not follow from the seed alone")
	}
}

func TestABlowAtSomeoneWhoLeftEarlierInTheTickIsRefused(t *testing.T) {
	a := newArena(t, worldtest.Sketch(t, "-- world.toml --\n[player]\npvp = true\n-- pit --\n.."), 100)
	a.join(1, nav.Cell{})
	a.join(2, nav.Cell{})
	a.tick(10)
	victim := a.z.Character(2).ID
	a.order(2, zoneio.Logout{Now: true})
	a.join(3, nav.Cell{})
	a.do(1, worldtest.Command("attack: %d", victim))
	_, now := a.tick(10)
	a.join(4, nav.Cell{}) // takes the victim's slot
	a.do(1, worldtest.Command("attack: %d", victim))
	_, later := a.tick(10)

	if a.z.Character(4).ID%(1<<20) != victim%(1<<20) {
		t.Fatal("the slot was not reused")
	}
	for _, heard := range [][]*proto.ServerMessage{now[1], later[1]} {
		if got := heard[0].GetView().Answers[0].Refusal; got != proto.Reason_TARGET_GONE {
			t.Errorf("the blow got %v", got)
		}
	}
}

func TestGoingStraightCostsNoBytes(t *testing.T) {
	a := newArena(t, worldtest.Sketch(t, "-- road --\n"+worldtest.Field(40, 1)), 100)
	a.join(1, nav.Cell{})
	a.do(1, worldtest.Command("steer {x: 1}"))
	a.tick(50)
	for range 300 {
		if out, heard := a.tick(10); len(out.Frames) > 0 {
			t.Fatalf("the client was sent %v", heard)
		}
	}
}

func TestALongSearchIsSpreadOverTicks(t *testing.T) {
	pillars, wall := strings.Repeat(".#.", 20)+"\n"+worldtest.Field(60, 1), strings.Repeat("#", 59)+".\n"
	a := newArena(t, worldtest.Sketch(t, "-- yard --\n"+strings.Repeat(pillars, 15)+wall+worldtest.Field(60, 1)), 20)
	a.join(1, nav.Cell{Y: 29})
	a.do(1, worldtest.Command("walk {y: 31}"))
	ticks := 0
	for a.tick(10); !a.z.Character(1).Moving() && ticks < 1000; ticks++ {
		a.tick(10)
	}
	a.tick(30_000)
	if at := a.z.Character(1).Position.Cell(); ticks < 5 || at != (nav.Cell{Y: 31}) {
		t.Errorf("the search took %d ticks, and the walk ended at %v", ticks, at)
	}
}

func TestExtremeDirectionsGiveTheNormalSpeed(t *testing.T) {
	for _, d := range []Point{{X: math.MinInt32, Y: math.MinInt32}, {X: math.MaxInt32, Y: 1}, {X: 1, Y: -1}} {
		if speed := d.Scaled(1536).Length(); speed > 1536 || speed < 1534 {
			t.Errorf("%v gives the speed %v", d, speed)
		}
	}
}

func TestAnEmptyZoneSleepsAndJumpsForward(t *testing.T) {
	a := newArena(t, maze(t, rand.New(rand.NewPCG(1, 0)), 6), 1000)
	if a.Due() != Never {
		t.Error("a new zone wants a step")
	}
	a.join(1, nav.Cell{X: 20})
	for !slices.ContainsFunc(a.Inspect("wolf"), func(wolf Inspection) bool { return wolf.Velocity != Point{} }) {
		a.tick(10)
	}
	positions := func() map[zoneio.EntityID]Point {
		at := map[zoneio.EntityID]Point{}
		for e := range a.z.Entities.All {
			if e != nil {
				at[e.ID] = e.Position
			}
		}
		return at
	}
	a.order(1, zoneio.Logout{Now: true})
	a.tick(10)
	before := positions()
	if a.Due() != Never {
		t.Error("an empty zone wants a step")
	}
	a.tick(24 * 3600 * 1000)
	if !maps.Equal(before, positions()) {
		t.Error("mobs moved while nobody was there")
	}
	for range 100 {
		a.tick(100)
	}
	if a.Census().Timers > 0 {
		t.Errorf("%d timers still run for mobs that nobody sees", a.Census().Timers)
	}
}

func TestRatesKeepTheirCount(t *testing.T) {
	for _, rate := range []clock.Rate{1, 7, 60, 100, 999, 1000} {
		first := rate.Beat(1_800_000_000_000)
		for beat := first; beat <= first+int64(rate); beat++ {
			if at := rate.Time(beat); rate.Beat(at) != beat || rate.Beat(at-1) != beat-1 {
				t.Fatalf("at %d a second, beat %d falls at %d", rate, beat, at)
			}
		}
	}
}

func TestNewsOfAnOldCorpseLeavesANewOneAlone(t *testing.T) {
	a := newArena(t, worldtest.Sketch(t, "-- town --\n."), 100)
	latest := Corpse{Owner: 1, Number: 2, Expires: Never}
	a.order(1, zoneio.PlaceCorpse{Corpse: latest})
	a.order(1, zoneio.PlaceCorpse{Corpse: Corpse{Owner: 1, Number: 1, Expires: Never}})
	a.order(1, zoneio.RemoveCorpse{Number: 1})
	a.tick(10)
	if !slices.Equal(a.Corpses(), []Corpse{latest}) {
		t.Errorf("the corpses are %v", a.Corpses())
	}
	a.order(1, zoneio.RemoveCorpse{Number: 2})
	a.tick(10)
	if len(a.Corpses()) > 0 {
		t.Errorf("%v was not buried", a.Corpses())
	}
}

func TestTheRulesTakeNoNoticeOfViews(t *testing.T) {
	const lair = "-- mobs.toml --\n[wolf]\nnotice = 5\nwander = 0\n-- road --\n"
	w := worldtest.Sketch(t, "-- world.toml --\n[player]\nsight = 6\n"+lair+worldtest.Field(60, 1)+"spawn 40,0 wolf 1")
	history := func(views clock.Rate, bytes int) (states []string) {
		settings := zoneio.Settings{ViewBytes: bytes}
		zone := NewZone(Config{World: w, Map: w.Maps[0], ViewRate: 20, SearchBudget: 100, Settings: settings})
		c := saved.NewCharacter(w, "ada", nav.Place{})
		c.ID = 1
		admit := zoneio.Admit{Handoff: zoneio.Handoff{Character: c}, ViewRate: views}
		inputs := []zoneio.Input{{Character: 1, Order: admit}}
		for tick := range Time(1500) {
			zone.Step(1_000_000+10*tick, inputs)
			wolf, ada := zone.Inspect("wolf")[0], zone.Inspect("ada")[0]
			states = append(states, fmt.Sprint(wolf, ada.Position, ada.Health, ada.Target))
			inputs = []zoneio.Input{{Character: 1, Command: worldtest.Command("target: %d", wolf.ID)}}
			if tick == 0 {
				inputs[0].Command = worldtest.Command("walk {x: 59}")
			} else if ada.Position.X > wolf.Position.X {
				inputs = nil
			}
		}
		return states
	}
	often := history(0, 0)
	if !strings.Contains(strings.Join(often, ""), "FIGHTING") {
		t.Error("the wolf never noticed her")
	}
	if diff := cmp.Diff(often, history(1, 1)); diff != "" {
		t.Errorf("with few and small views (-often +seldom):\n%.2000s", diff)
	}
}
