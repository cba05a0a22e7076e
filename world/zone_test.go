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
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

// arena drives one zone, and shows its frames on screens.
type arena struct {
	*Zone
	t       testing.TB
	time    Time
	inputs  []Input
	screens map[CharacterID]*worldtest.Screen
	sent    map[CharacterID]uint32
}

var lenient = DeathConfig{CorpseExpiry: 5 * time.Second, Batch: 10, Patience: time.Hour}

func newArena(t testing.TB, w *content.World, budget int) *arena {
	zone := NewZone(Config{World: w, Map: w.Maps[0], Shard: 1, ViewRate: 20, SearchBudget: budget, Seed: 1, Settings: Settings{Death: lenient}})
	return &arena{Zone: zone, t: t, time: 1_000_000, screens: map[CharacterID]*worldtest.Screen{}, sent: map[CharacterID]uint32{}}
}

func (a *arena) join(id CharacterID, at nav.Cell) {
	c := NewCharacter(a.world, fmt.Sprint("c", id), nav.Place{Cell: at})
	c.ID, c.Epoch = id, 1
	a.screens[id], a.sent[id] = new(worldtest.Screen), 0
	a.order(id, Admit{Handoff: Handoff{Character: c}})
}

func (a *arena) order(id CharacterID, o Order) {
	a.inputs = append(a.inputs, Input{Character: id, Order: o})
}

func (a *arena) do(id CharacterID, c zoneio.Command) {
	a.sent[id]++
	c.Seq, c.Epoch = a.sent[id], 1
	a.inputs = append(a.inputs, Input{Character: id, Command: c})
}

func (a *arena) tick(ms Time) (out *Output, heard map[CharacterID][]*proto.ServerMessage) {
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

// riot plays random commands, and calls check after each round of views.
func riot(t *testing.T, seed uint64, check func(*arena)) (digest [32]byte) {
	random := rand.New(rand.NewPCG(seed, 0))
	a := newArena(t, maze(t, random, []float64{6, 32}[seed%2]), 300)
	hash := sha256.New()
	for range 600 {
		for range 4 {
			id := CharacterID(1 + random.IntN(30))
			if slices.ContainsFunc(a.inputs, func(in Input) bool { return in.Character == id }) {
				continue
			}
			switch e := a.character(id); {
			case e == nil:
				a.join(id, nav.Cell{X: random.Int32N(40)})
			case e.player.trip != nil:
				a.order(id, Stay{})
				a.setLife(e, Ghost) // there is no roster, so it haunts where it fell
			case random.IntN(40) == 0:
				a.order(id, Logout{Now: true})
			case e.life == Dead:
				a.do(id, worldtest.Command("release {}"))
			case e.life == Ghost && random.IntN(10) == 0:
				a.do(id, worldtest.Command("revive: 0"))
			default:
				cell := fmt.Sprintf("x: %d y: %d", random.Int32N(60)-20, random.Int32N(60)-20)
				other := fmt.Sprint(e.player.known[random.IntN(len(e.player.known))].id)
				actions := []string{
					"steer {" + cell + "}", "steer {" + cell + "}", "walk {" + cell + "}", "walk {" + cell + "}", "face {" + cell + "}",
					"target: " + other, "attack: " + other, "attack: " + other, "say: 'hi'", "ask_way {map: 'maze' " + cell + "}",
				}
				a.do(id, worldtest.Command("%s", actions[random.IntN(len(actions))]))
			}
		}
		round := a.round.beat
		out, _ := a.tick([]Time{10, 10, 10, 130}[random.IntN(4)])
		fmt.Fprint(hash, out)
		if a.round.beat != round {
			check(a)
		}
	}
	return [32]byte(hash.Sum(nil))
}

func TestEachClientsViewEqualsTheZone(t *testing.T) {
	states := map[Life]bool{}
	for seed := range uint64(6) {
		riot(t, seed, func(a *arena) {
			for _, id := range a.viewers {
				a.checkScreen(a.entities.get(id))
				states[a.entities.get(id).life] = true
			}
			a.checkBooks()
		})
	}
	if len(states) != 4 {
		t.Errorf("the only states of life were %v", states)
	}
}

func (a *arena) checkScreen(viewer *entity) {
	if viewer.player.viewedAt != a.step {
		return // it has had this beat's view early
	}
	screen, seen := a.screens[viewer.player.ID], 0
	for e := range a.entities.all {
		if !a.sees(viewer, e) {
			continue
		}
		seen++
		shown := screen.Entities[uint64(e.id)]
		if shown == nil {
			a.t.Fatalf("%s does not see %s", viewer.name, e.name)
		}
		want := e.status(new(drafts))
		if got := shown.Status; got.Health != want.Health || got.State != want.State || got.Target != want.Target || got.Facing != want.Facing {
			a.t.Fatalf("%s as %s sees it (-want +got):\n%s", e.name, viewer.name, cmp.Diff(want, got, protocmp.Transform()))
		}
		if x, y := screen.Position(uint64(e.id), int64(a.now)); !e.position.InSquare(Point{x, y}, 1) {
			a.t.Fatalf("%s is at %v, and %s sees it at %d,%d", e.name, e.position, viewer.name, x, y)
		}
	}
	for _, c := range a.corpses.due {
		if shown := screen.Entities[uint64(c.id())]; (shown != nil) != Centre(viewer.position.Cell()).InSquare(c.position, a.sight) {
			a.t.Fatalf("%s at %v is shown %v of the corpse at %v", viewer.name, viewer.position, shown, c.position)
		} else if shown != nil {
			seen++
		}
	}
	if seen != len(screen.Entities) || screen.Answered != a.sent[viewer.player.ID] {
		a.t.Fatalf("%s knows %d of %d entities, and has %d of %d answers", viewer.name, len(screen.Entities), seen, screen.Answered, a.sent[viewer.player.ID])
	}
}

// checkBooks checks what the zone records twice.
func (a *arena) checkBooks() {
	targeters := map[EntityID]int{}
	all := slices.Collect(a.entities.all)
	for _, e := range all {
		targeters[e.target]++
	}
	for _, e := range all {
		switch {
		case !a.area.Grid.Free(e.position.Cell()):
			a.t.Fatalf("%s is in a wall at %v", e.name, e.position)
		case len(e.targetedBy) != targeters[e.id]:
			a.t.Fatalf("%d target %s, which lists %v", targeters[e.id], e.name, e.targetedBy)
		case e.mob != nil && !e.timers[thinkTimer].isSet() && a.watched(e):
			a.t.Fatalf("%s sleeps in sight of a character", e.name)
		}
	}
}

func TestTheSameInputsGiveTheSameOutputs(t *testing.T) {
	run := func(seed uint64) [32]byte { return riot(t, seed, func(*arena) {}) }
	if first := run(1); first != run(1) || first == run(3) {
		t.Error("the outputs do not follow from the seed alone")
	}
}

func TestABlowAtSomeoneWhoLeftEarlierInTheTickIsRefused(t *testing.T) {
	a := newArena(t, worldtest.Sketch(t, "-- world.toml --\n[player]\npvp = true\n-- pit --\n.."), 100)
	a.join(1, nav.Cell{})
	a.join(2, nav.Cell{})
	a.tick(10)
	victim := a.characters[2]
	a.order(2, Logout{Now: true})
	a.join(3, nav.Cell{})
	a.do(1, worldtest.Command("attack: %d", victim))
	_, now := a.tick(10)
	a.join(4, nav.Cell{}) // takes the victim's slot
	a.do(1, worldtest.Command("attack: %d", victim))
	_, later := a.tick(10)

	if slotOf(a.characters[4]) != slotOf(victim) {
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
	for a.tick(10); !a.character(1).moving() && ticks < 1000; ticks++ {
		a.tick(10)
	}
	a.tick(30_000)
	if at := a.character(1).position.Cell(); ticks < 5 || at != (nav.Cell{Y: 31}) {
		t.Errorf("the search took %d ticks, and the walk ended at %v", ticks, at)
	}
}

func TestExtremeDirectionsGiveTheNormalSpeed(t *testing.T) {
	for _, d := range []Point{{math.MinInt32, math.MinInt32}, {math.MaxInt32, 1}, {1, -1}} {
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
	for len(a.movers) == 0 {
		a.tick(10)
	}
	positions := func() map[EntityID]Point {
		at := map[EntityID]Point{}
		for e := range a.entities.all {
			if e != nil {
				at[e.id] = e.position
			}
		}
		return at
	}
	a.order(1, Logout{Now: true})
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
	if a.timers.next() != Never {
		t.Errorf("%d timers still run for mobs that nobody sees", len(a.timers.agenda))
	}
}

func TestRatesKeepTheirCount(t *testing.T) {
	for _, rate := range []Rate{1, 7, 60, 100, 999, 1000} {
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
	for _, order := range []Order{Lay{Corpse: latest}, Lay{Corpse: Corpse{Owner: 1, Number: 1, Expires: Never}}, Bury{Number: 1}} {
		a.order(1, order)
	}
	if a.tick(10); !slices.Equal(a.Corpses(), []Corpse{latest}) {
		t.Errorf("the corpses are %v", a.Corpses())
	}
	a.order(1, Bury{Number: 2})
	if a.tick(10); len(a.Corpses()) > 0 {
		t.Errorf("%v was not buried", a.Corpses())
	}
}

func TestTheRulesTakeNoNoticeOfViews(t *testing.T) {
	const lair = "-- mobs.toml --\n[wolf]\nnotice = 5\nwander = 0\n-- road --\n"
	w := worldtest.Sketch(t, "-- world.toml --\n[player]\nsight = 6\n"+lair+worldtest.Field(60, 1)+"spawn 40,0 wolf 1")
	history := func(views Rate, bytes int) (states []string) {
		zone := NewZone(Config{World: w, Map: w.Maps[0], ViewRate: 20, SearchBudget: 100, Settings: Settings{ViewBytes: bytes}})
		c := NewCharacter(w, "ada", nav.Place{})
		c.ID = 1
		inputs := []Input{{Character: 1, Order: Admit{Handoff: Handoff{Character: c}, ViewRate: views}}}
		for tick := range Time(1500) {
			zone.Step(1_000_000+10*tick, inputs)
			wolf, ada := zone.Inspect("wolf")[0], zone.Inspect("ada")[0]
			states = append(states, fmt.Sprint(wolf, ada.Position, ada.Health, ada.Target))
			inputs = []Input{{Character: 1, Command: worldtest.Command("target: %d", wolf.ID)}}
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
