package world

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

// restlessDoors is a world whose doors overlap, and open and close by themselves and by a script that may refuse.
func restlessDoors(random *rand.Rand, speed int) string {
	var doors strings.Builder
	for range 60 {
		fmt.Fprintf(&doors, "object %d,%d,%d,1 door state=%s\n",
			random.IntN(18), random.IntN(20), 1+random.IntN(3), []string{"open", "shut"}[random.IntN(2)])
	}
	return fmt.Sprintf(`-- world.toml --
[player]
speed = %d
health = 1000000
-- mobs.toml --
wolf = { notice = 6, speed = %[1]d }
-- objects.toml --
[door]
start = "shut"
states.shut = { blocks = true, after = "700ms", to = "open" }
states.open = { after = "450ms", to = "shut" }
[crate]
blocks = true
-- doors.lua --
game.on("message", "meddle", function(event)
  local me = game.entity(event.id)
  for _, crate in ipairs(game.objects(me.x, me.y, 8, "crate")) do game.remove(crate) end
  for _, door in ipairs(game.objects(me.x, me.y, 3, "door")) do game.set_state(door, "shut") end
  game.place("crate", me.x, me.y)
  return math.random(2) == 1
end)
-- field --
%sspawn 0,0,20,20 wolf 10
npc 9,9 cat says=Miaow wander=8
%s`, speed, worldtest.Field(20, 20), &doors)
}

// cellsUnderBlockingObjects returns what a zone's barriers should be.
func (a *arena) cellsUnderBlockingObjects() (cells []uint32) {
	for e := range a.z.Entities.All {
		if o := e.Use; e.Object != nil && (e.Object.Solid || e.Object.States[e.ObjectState].Blocks) {
			for c := range (nav.Rect{X: o.X, Y: o.Y, Width: int32(o.Width), Height: int32(o.Height)}).Cells {
				cells = append(cells, a.z.Map.Grid.Index(c))
			}
		}
	}
	slices.Sort(cells)
	return cells
}

func TestNobodyIsEverInAClosedDoorAndClientsKnowThemAll(t *testing.T) {
	for seed, speed := range []int{6, 32} {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		a := newArena(t, worldtest.Sketch(t, restlessDoors(random, speed)), 200)
		known, meddled := map[CharacterID][]uint32{}, false
		for range 1500 {
			id, cell := CharacterID(1+random.IntN(12)), nav.Cell{X: random.Int32N(20), Y: random.Int32N(20)}
			switch roll := random.IntN(20); {
			case a.z.Character(id) == nil:
				a.join(id, cell)
				known[id] = nil
			case roll == 0:
				a.order(id, zoneio.Logout{Now: true})
			case roll < 4:
				a.do(id, worldtest.Command(`message {name: "meddle"}`))
			case roll < 9:
				a.do(id, worldtest.Command("steer {x: %d y: %d}", cell.X-10, cell.Y-10))
			default:
				a.do(id, worldtest.Command("walk {x: %d y: %d}", cell.X, cell.Y))
			}
			_, heard := a.tick([]Time{10, 10, 130}[random.IntN(3)])
			want := a.cellsUnderBlockingObjects()
			if got := a.z.Map.Grid.Barriers(); !slices.Equal(got, want) {
				t.Fatalf("the zone has the barriers %v, and its objects block %v", got, want)
			}
			for e := range a.z.Entities.All {
				meddled = meddled || e.ContentKind() == "crate"
				if e.Object == nil && !a.z.Map.Grid.Free(e.Position.Cell()) {
					t.Fatalf("at speed %d, %s is in a barrier at %v", speed, e.Name, e.Position)
				}
			}
			want = slices.Compact(want)
			for id, messages := range heard {
				for _, m := range messages {
					known[id] = m.GetView().GetBarriers().AppliedTo(known[id])
				}
				if a.z.Character(id) != nil && !slices.Equal(known[id], want) {
					t.Fatalf("character %d knows of the barriers %v, and there are %v", id, known[id], want)
				}
			}
		}
		if !meddled || len(a.z.World.Maps[0].Grid.Barriers()) > 0 {
			t.Error("the script never placed a crate, or the world's own map has barriers")
		}
	}
}
