package world

import (
	"cmp"
	"encoding/json"
	"slices"
	"testing"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

// viewStep is what the first character's client is sent, and then what the zone itself holds.
type viewStep struct {
	Note     string            `json:"note"`
	Messages []json.RawMessage `json:"messages"`
	Time     Time              `json:"time"`
	Scene    expectedScene     `json:"scene"`
}

type expectedScene struct {
	Speed    int32            `json:"speed"`
	Gold     int64            `json:"gold"`
	Barriers []uint32         `json:"barriers"`
	Entities []expectedEntity `json:"entities"`
}

type expectedEntity struct {
	ID       uint64   `json:"id,string"`
	Name     string   `json:"name"`
	Kind     string   `json:"kind"`
	State    string   `json:"state"`
	Health   uint32   `json:"health"`
	Target   uint64   `json:"target,string"`
	Held     bool     `json:"held"`
	Object   string   `json:"object"`
	Position [2]int32 `json:"position"`
	Velocity [2]int32 `json:"velocity"`
}

const viewedWorld = `-- world.toml --
[player]
sight = 4
pvp = true
protection = "0s"
regen = 0
-- mobs.toml --
rat = { name = "Rat", health = 1, wander = 0, respawn = "1h" }
-- skills.toml --
snare = { range = 9, root = "300ms" }
shove = { range = 9, push = 2 }
-- objects.toml --
[door]
name = "Door"
start = "shut"
states.shut = { blocks = true }
states.open = { after = "400ms", to = "shut" }
uses = [{ action = "Open", to = "open" }]
-- yard --
..............
..............
..#...........
spawn 0,1 rat 1
object 1,2 door`

// viewRecorder notes the steps of one case.
type viewRecorder struct {
	*arena
	t     *testing.T
	epoch uint64 // of the first character
	steps []any
}

func newViewRecorder(t *testing.T) *viewRecorder {
	r := &viewRecorder{arena: newArena(t, worldtest.Sketch(t, viewedWorld), 1000), t: t}
	r.time = 1_800_000_000_000 // A real time needs more than 32 bits.
	r.join(2, nav.Cell{X: 3})
	r.arrive(nav.Cell{X: 1, Y: 1})
	r.wait("An arrival, and all that is in sight.", 1)
	return r
}

func (r *viewRecorder) arrive(at nav.Cell) {
	r.epoch++
	c := saved.NewCharacter(r.z.World, "Zoë", nav.Place{Cell: at})
	c.ID, c.Epoch = 1, r.epoch
	r.screens[1], r.sent[1] = new(worldtest.Screen), 0
	r.order(1, zoneio.Admit{Handoff: zoneio.Handoff{Character: c}})
}

func (r *viewRecorder) command(who CharacterID, format string, args ...any) {
	r.do(who, worldtest.Command(format, args...))
}

func (r *viewRecorder) idOf(name string) zoneio.EntityID { return r.Inspect(name)[0].ID }

// wait runs so many rounds of views, as one step of the case.
func (r *viewRecorder) wait(note string, rounds int) {
	step := viewStep{Note: note, Messages: []json.RawMessage{}}
	for range rounds {
		_, heard := r.tick(Time(1000 / viewRate))
		for _, m := range heard[1] {
			step.Messages = append(step.Messages, standardJSON(r.t, m))
		}
	}
	me, seen := r.z.Character(1), r.Sight(1)
	if seen == nil {
		r.t.Fatalf("%s: the client has not been told all", note)
	}
	step.Time, step.Scene = r.time, expectedScene{
		Speed: geom.Units(me.Stats.Speed), Gold: me.Player.Bag.Gold,
		Barriers: append([]uint32{}, r.z.Map.Grid.Barriers()...),
	}
	slices.SortFunc(seen, func(a, b *proto.Entity) int { return cmp.Compare(a.Status.Id, b.Status.Id) })
	for _, e := range seen {
		step.Scene.Entities = append(step.Scene.Entities, expectedEntity{
			ID: e.Status.Id, Name: e.Name, Kind: e.Kind.String(), State: e.Status.State.String(),
			Health: e.Status.Health, Target: e.Status.Target,
			Held: e.Appearance.GetRooted() || e.Appearance.GetStunned(), Object: e.Appearance.GetState(),
			Position: [2]int32{e.X, e.Y}, Velocity: [2]int32{e.Vx, e.Vy},
		})
	}
	r.steps = append(r.steps, step)
}

func TestViewVectorsAreCurrent(t *testing.T) {
	var cases []vectorCase
	record := func(name string, play func(r *viewRecorder)) {
		r := newViewRecorder(t)
		play(r)
		cases = append(cases, vectorCase{map[string]string{"name": name}, r.steps})
	}
	record("entities move, leave and enter", func(r *viewRecorder) {
		r.command(2, "steer {x: 9 y: 1}")
		r.command(1, "steer {x: -1 y: -3}")
		r.wait("Two entities change course in one view.", 1)
		r.wait("They keep their courses, so nothing is sent.", 2)
		r.wait("The character meets the border, and the other goes out of sight.", 8)
		r.command(2, "walk {x: 3 y: 1}")
		r.wait("The other comes into sight while it moves.", 12)
		r.wait("It ends its walk.", 12)
	})
	record("statuses and appearances replace those before", func(r *viewRecorder) {
		r.command(1, "attack: %d", r.idOf("Rat"))
		r.wait("A blow kills the rat.", 1)
		r.command(1, "target: %d", r.idOf("c2"))
		r.command(2, `cast {skill: "snare" target: %d}`, r.idOf("Zoë"))
		r.wait("The character selects the other, and is rooted.", 2)
		r.wait("The root ends.", 7)
		r.command(2, `cast {skill: "shove" target: %d}`, r.idOf("Zoë"))
		r.wait("A push moves it at once.", 2)
	})
	record("barriers change, and the bag lasts", func(r *viewRecorder) {
		r.command(1, `conjure {item: "gold" count: 7}`)
		r.wait("The bag changes.", 1)
		r.command(1, "interact: %d", r.idOf("Door"))
		r.wait("The door opens.", 2)
		r.wait("The door shuts.", 8)
		r.command(1, `drop {item: "gold" count: 7}`)
		r.wait("The bag is empty, and loot appears.", 2)
	})
	record("an arrival starts afresh", func(r *viewRecorder) {
		r.command(1, "interact: %d", r.idOf("Door"))
		r.order(1, zoneio.Logout{Now: true})
		r.tick(Time(1000 / viewRate))
		r.arrive(nav.Cell{X: 13})
		r.wait("It arrives elsewhere. No message frees the barrier, or names those who were in sight.", 1)
	})
	checkVectors(t, "views.json", cases)
}
