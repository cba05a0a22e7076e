package world

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/worldtest"
)

const (
	searchBudget = 10_000
	searchTick   = 10 // ms
	longSearches = 20
	// shortWalker is the character that asks for little. The others count from 1.
	shortWalker CharacterID = 100
)

// thicket returns a square map of scattered walls, with its mobs at (0, 2). Its top row is cut off but for the far end
// of a corridor round the map, so a search for the walk from (0, 2) to (0, 0) visits nearly all of it.
func thicket(t testing.TB, side, mobs int) *content.World {
	random := rand.New(rand.NewPCG(1, 0))
	var rows strings.Builder
	rows.WriteString(worldtest.Field(side, 1) + strings.Repeat("#", side-1) + ".\n")
	for y := 2; y < side-1; y++ {
		for range side - 2 {
			if y > 2 && random.IntN(8) == 0 {
				rows.WriteByte('#')
			} else {
				rows.WriteByte('.')
			}
		}
		rows.WriteString("#.\n")
	}
	return worldtest.Sketch(t, fmt.Sprintf("-- mobs.toml --\n[rat]\nwander = 0\n-- thicket --\n%s%sspawn 0,2 rat %d",
		&rows, worldtest.Field(side, 1), mobs))
}

// searchArena has everyone stand at (0, 2) of a thicket.
type searchArena struct {
	*arena
	mobs     []*entity.Entity
	answered map[CharacterID]bool // their ask_way
}

func newSearchArena(t testing.TB, w *content.World) *searchArena {
	a := &searchArena{arena: newArena(t, w, searchBudget), answered: map[CharacterID]bool{}}
	for id := range CharacterID(longSearches) {
		a.join(id+1, nav.Cell{Y: 2})
	}
	a.join(shortWalker, nav.Cell{Y: 2})
	a.tick(searchTick)
	a.tick(1000)
	for _, found := range a.Inspect("rat") {
		a.mobs = append(a.mobs, a.z.Entities.Get(found.ID))
	}
	return a
}

func (a *searchArena) allDo(command string) {
	for id := range CharacterID(longSearches) {
		a.do(id+1, worldtest.Command("%s", command))
	}
}

func (a *searchArena) send(mob *entity.Entity, goal nav.Cell) {
	if refused := a.z.Movement.Paths.Walk(mob, goal, 0); refused != zone.Accepted {
		a.t.Fatalf("a mob may not walk to %v: %v", goal, refused)
	}
}

// timeUntil runs ticks until done, and calls each before every one.
func (a *searchArena) timeUntil(done func() bool, each func(*searchArena)) (ms int) {
	for ; !done(); ms += searchTick {
		if ms > 60_000 {
			a.t.Fatal("a search never ended")
		}
		if each != nil {
			each(a)
		}
		_, heard := a.tick(searchTick)
		for id, messages := range heard {
			for _, m := range messages {
				for _, event := range m.GetView().GetEvents() {
					a.answered[id] = a.answered[id] || event.GetWaypoint() != nil
				}
			}
		}
	}
	return ms
}

const longWalk, longQuestion = "walk {y: 0}", "ask_way {map: 'thicket'}"

func TestNoLongSearchesHoldUpAShortOne(t *testing.T) {
	w := thicket(t, 400, 200)
	loads := map[string]struct{ once, eachTick func(*searchArena) }{
		"long walks":               {once: func(a *searchArena) { a.allDo(longWalk) }},
		"long walks at every tick": {eachTick: func(a *searchArena) { a.allDo(longWalk) }},
		"long questions":           {once: func(a *searchArena) { a.allDo(longQuestion) }},
		"mobs on long walks": {once: func(a *searchArena) {
			for _, mob := range a.mobs[1:] {
				a.send(mob, nav.Cell{})
			}
		}},
	}
	for name, load := range loads {
		t.Run(name, func(t *testing.T) {
			a := newSearchArena(t, w)
			if load.once != nil {
				load.once(a)
			}
			a.timeUntil(func() bool { return len(a.inputs) == 0 }, load.eachTick)
			a.do(shortWalker, worldtest.Command("walk {x: 3, y: 2}"))
			a.do(shortWalker, worldtest.Command("ask_way {map: 'thicket', x: 3, y: 2}"))
			a.send(a.mobs[0], nav.Cell{X: 3, Y: 2})
			walked, mobWalked := false, false
			took := a.timeUntil(func() bool {
				walked, mobWalked = walked || a.z.Character(shortWalker).Moving(), mobWalked || a.mobs[0].Moving()
				return walked && mobWalked && a.answered[shortWalker]
			}, load.eachTick)
			if took > 100 {
				t.Errorf("the short searches took %d ms", took)
			}
			if a.z.Character(longSearches).Moving() || a.answered[longSearches] {
				t.Error("the long searches are over, which tests too little")
			}
		})
	}
}

func TestLongSearchesFinishAmongOthersThatNeverStop(t *testing.T) {
	w := thicket(t, 300, 1)
	alone := newSearchArena(t, w)
	finish := func(a *searchArena, each func(*searchArena)) (ms int) {
		a.do(shortWalker, worldtest.Command(longWalk))
		a.do(shortWalker, worldtest.Command(longQuestion))
		return a.timeUntil(func() bool { return a.z.Character(shortWalker).Moving() && a.answered[shortWalker] }, each)
	}
	least := finish(alone, nil)
	took := finish(newSearchArena(t, w), func(a *searchArena) { a.allDo(longWalk) })
	if least < 100 || took > 3*least {
		t.Errorf("the searches took %d ms alone, and %d ms among others", least, took)
	}
}

func TestTheMemoryOfSearchesDoesNotGrowWithTheirNumber(t *testing.T) {
	w := thicket(t, 400, 1)
	peak := func(walkers CharacterID) (most int) {
		a := newSearchArena(t, w)
		before := worldtest.LiveHeap()
		for id := range walkers {
			a.do(id+1, worldtest.Command(longWalk))
		}
		a.timeUntil(a.z.Character(1).Moving, func(*searchArena) { most = max(most, worldtest.LiveHeap()-before) })
		return most
	}
	if one, many := peak(1), peak(longSearches); many > 2*one {
		t.Errorf("one search took %d bytes, and %d took %d", one, longSearches, many)
	}
}

// BenchmarkShortWalkAmongLongOnes gives the game's time until a walk of three cells begins, and until the last of the
// long ones that were asked for before it does.
func BenchmarkShortWalkAmongLongOnes(b *testing.B) {
	w := thicket(b, 700, 1)
	for b.Loop() {
		a := newSearchArena(b, w)
		a.allDo(longWalk)
		a.do(shortWalker, worldtest.Command("walk {x: 3, y: 2}"))
		short := a.timeUntil(a.z.Character(shortWalker).Moving, nil)
		b.ReportMetric(float64(short), "ms/short")
		b.ReportMetric(float64(short+a.timeUntil(a.z.Character(longSearches).Moving, nil)), "ms/long")
	}
}
