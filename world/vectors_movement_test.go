package world

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

type movementHead struct {
	Name     string          `json:"name"`
	Rows     []string        `json:"rows"`
	Map      json.RawMessage `json:"map"`
	Barriers []uint32        `json:"barriers"`
	Ghost    bool            `json:"ghost"`
	Speed    int32           `json:"speed"`
	Start    [2]int32        `json:"start"`
}

type movementStep struct {
	Steer    *[2]int32 `json:"steer,omitempty"`
	MS       Time      `json:"ms"`
	Position [2]int32  `json:"position"`
	Velocity [2]int32  `json:"velocity"`
}

// steering is a character's course. In its rows, @ is the start and D a barrier.
type steering struct {
	name, rows string
	speed      float64
	ghost      bool
	steps      []movementStep
}

// hold steers in a direction, and then waits so many steps of a length.
func hold(x, y int32, count int, ms Time) []movementStep {
	steps := slices.Repeat([]movementStep{{MS: ms}}, count)
	steps[0].Steer = &[2]int32{x, y}
	return steps
}

func randomSteering(seed uint64, speed float64) steering {
	random := rand.New(rand.NewPCG(seed, 0))
	s := steering{
		name: fmt.Sprintf("at random, at %v cells a second", speed), speed: speed,
		rows: "..#...#. ....#... #.@....D ...#.... .D...#.. ...#....",
	}
	for range 40 {
		x, y := random.Int32N(2001)-1000, random.Int32N(2001)-1000
		s.steps = append(s.steps, hold(x, y, 1+random.IntN(3), Time(1+random.IntN(int(900/speed))))...)
	}
	return s
}

func TestMovementVectorsAreCurrent(t *testing.T) {
	const open, gate = "..... ..... ..@.. ..... .....", "..#.. @.D.. ..#.."
	var cases []vectorCase
	for _, s := range []steering{
		{"straight, and a stop", open, 6, false, slices.Concat(hold(1, 0, 4, 50), hold(0, 0, 2, 50))},
		{"a diagonal is no faster", open, 6, false, slices.Concat(hold(1, 1, 3, 50), hold(-1, -1, 3, 50))},
		{"the length of a direction does not matter", open, 6, false, slices.Concat(
			hold(3, -4, 2, 50), hold(3000, -4000, 2, 50), hold(-1<<31, 1<<31-1, 2, 50))},
		{"rounding is towards the last turn", open, 0.3, false, slices.Concat(hold(-2, 1, 8, 10), hold(2, -1, 8, 10))},
		{"steering the same way again loses nothing", open, 1, false, slices.Repeat(hold(1, 0, 1, 7), 8)},
		{"a wall stops it, in short steps", "@.#", 6, false, hold(1, 0, 28, 10)},
		{"a wall stops it, in one long step", "@.#", 6, false, hold(1, 0, 1, 1000)},
		{"the map's border is a wall", open, 6, false, hold(-2, -1, 10, 100)},
		{"it slides along a wall, and turns at its end", "...... ###... @.....", 6, false, hold(1, -1, 14, 70)},
		{"it slides along the longer axis first", "... .#. @..", 6, false, hold(1000, -1001, 10, 50)},
		{"it slides along x if the axes are equal", "... .#. @..", 6, false, hold(1, -1, 10, 50)},
		{"it cannot pass between two corners", ".. #. @#", 6, false, hold(1, -1, 4, 50)},
		{"at the highest speed it jumps no wall", "@...#...", 32, false, hold(1, 0, 2, 100)},
		{"a barrier is a wall", gate, 6, false, hold(1, 0, 5, 100)},
		{"a ghost passes a barrier, and no wall", gate, 6, true, slices.Concat(hold(1, 0, 3, 110), hold(0, 1, 2, 100))},
		randomSteering(1, 2.7), randomSteering(2, 6), randomSteering(3, 32),
	} {
		cases = append(cases, s.play(t))
	}
	checkVectors(t, "movement.json", cases)
}

// play runs the course in a zone, and notes what came of each step.
func (s steering) play(t *testing.T) vectorCase {
	rows := strings.Fields(s.rows)
	walls := strings.NewReplacer("@", ".", "D", ".", " ", "\n").Replace(s.rows)
	w := worldtest.Sketch(t, fmt.Sprintf("-- world.toml --\nplayer.speed = %v\n-- yard --\n%s", s.speed, walls))
	a := newArena(t, w, 1000)
	var doors []nav.Rect
	for c := range w.Maps[0].Grid.Bounds().Cells {
		switch rows[c.Y][c.X] {
		case '@':
			a.join(1, c)
		case 'D':
			doors = append(doors, nav.Rect{X: c.X, Y: c.Y, Width: 1, Height: 1})
		}
	}
	a.tick(10)
	for _, door := range doors {
		a.z.Movement.Barriers.Block(door, nil)
	}
	e := a.z.Character(1)
	if s.ghost {
		a.combat.SetLife(e, Ghost)
	}
	var data proto.MapData
	if err := protobuf.Unmarshal(w.Maps[0].Data, &data); err != nil {
		t.Fatal(err)
	}
	played := vectorCase{head: movementHead{
		Name: s.name, Rows: rows, Map: standardJSON(t, &data), Ghost: s.ghost, Speed: geom.Units(e.Stats.Speed),
		Barriers: append([]uint32{}, a.z.Map.Grid.Barriers()...), Start: pair(e.Position),
	}}
	for _, step := range s.steps {
		if step.Steer != nil {
			a.do(1, zoneio.Command{Kind: zoneio.Steer, Direction: Point{X: step.Steer[0], Y: step.Steer[1]}})
			a.tick(0)
		}
		a.tick(step.MS)
		step.Position, step.Velocity = pair(e.Position), pair(e.Velocity)
		played.steps = append(played.steps, step)
	}
	return played
}

func pair(p Point) [2]int32 { return [2]int32{p.X, p.Y} }
