package loader_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/tiled"
	"github.com/tickhold/tickhold/world/worldtest"
)

// tiles returns a map with square tiles of a size, and '#' for a wall.
func tiles(size int, rows ...string) string {
	return fmt.Sprintf(`<map width="%d" height="%d" tilewidth="%d" tileheight="%[3]d"><tileset firstgid="1"/>
<layer name="Collision"><data encoding="csv">%s</data></layer></map>`,
		len(rows[0]), len(rows), size, strings.NewReplacer(".", "0,", "#", "1,").Replace(strings.Join(rows, "")))
}

// pair returns a world with the map a at (0, 0), and b at a pixel.
func pair(a, b string, x, y int) map[string]string {
	return map[string]string{
		"world.toml": "maps = ['land.world']\nstart = {map = 'a', x = 0, y = 0}",
		"land.world": fmt.Sprintf(`{"maps": [{"fileName": "a.tmx"}, {"fileName": "b.tmx", "x": %d, "y": %d}]}`, x, y),
		"a.tmx":      a, "b.tmx": b,
	}
}

// crossings lists each cell just off a map that leads somewhere.
func crossings(w *content.World) string {
	var all []string
	for _, m := range w.Maps {
		for _, edge := range m.Grid.Edges() {
			for c := range edge.Beyond.Cells {
				to, _ := m.Grid.Beyond(c)
				all = append(all, fmt.Sprintf("%s%d,%d>%s%d,%d", m.Name, c.X, c.Y, w.Maps[to.Map].Name, to.X, to.Y))
			}
		}
	}
	return strings.Join(all, " ")
}

func TestWhereEdgesLead(t *testing.T) {
	t.Parallel()
	one, two := tiles(32, "."), tiles(32, ".", ".")
	infinite := `<map infinite="1" tilewidth="32" tileheight="32"><layer name="Collision"><data encoding="csv">
		<chunk x="-2" y="-1" width="1" height="1">0</chunk></data></layer></map>`
	warped := strings.Replace(two, "</map>", `<objectgroup>
		<object type="warp" y="32" width="32" height="32"><properties>
		<property name="dest_map" value="a"/><property name="dest_x" value="0"/><property name="dest_y" value="0"/>
		</properties></object></objectgroup></map>`, 1)
	for name, test := range map[string]struct {
		files map[string]string
		want  string
	}{
		"side by side":     {pair(two, two, 32, 0), "a1,0>b0,0 a1,1>b0,1 b-1,0>a0,0 b-1,1>a0,1"},
		"above":            {pair(one, two, 0, -64), "a0,-1>b0,1 b0,2>a0,0"},
		"in part":          {pair(two, two, 32, 32), "a1,1>b0,0 b-1,0>a0,1"},
		"at a corner":      {pair(one, one, 32, 32), ""},
		"a wall":           {pair(two, tiles(32, "#", "."), 32, 0), "a1,1>b0,1 b-1,1>a0,1"},
		"a little off":     {pair(one, one, 35, -3), "a1,0>b0,0 b-1,0>a0,0"},
		"a sliver":         {pair(one, tiles(32, "#", "."), 32, -3), ""},
		"half a tile away": {pair(one, one, 48, 0), ""},
		"smaller tiles":    {pair(one, tiles(16, "..", ".."), 32, 0), "a1,0>b0,1 b-1,0>a0,0 b-1,1>a0,0"},
		"one of them free": {pair(one, tiles(8, ".", "#", "#", "#"), 32, 0), "a1,0>b0,0 b-1,0>a0,0"},
		"overlapping":      {pair(tiles(32, "..."), tiles(32, "..."), 32, 0), "a3,0>b2,0 b-1,0>a0,0"},
		"infinite":         {pair(one, infinite, 96, 32), "a1,0>b0,0 b-1,0>a0,0"},
		"a warp":           {pair(warped, two, 32, 0), "a1,0>b0,0 b-1,0>a0,0 b-1,1>a0,1"},
	} {
		if got := crossings(worldtest.Load(t, folder(test.files))); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestEveryCrossingArrivesOnAFreeCellWithAWayBack(t *testing.T) {
	t.Parallel()
	count := 0
	for seed := range uint64(500) {
		rng := rand.New(rand.NewPCG(seed, 0))
		random := func(size int) string {
			rows := []string{".."}
			for range 5 {
				rows = append(rows, []string{"..", "#.", ".#", "##"}[rng.IntN(4)])
			}
			return tiles(size, rows...)
		}
		sizes := []int{8, 16, 24, 32, 33}
		a, b := sizes[rng.IntN(5)], sizes[rng.IntN(5)]
		w := worldtest.Load(t, folder(pair(random(a), random(b), 2*a+rng.IntN(6), rng.IntN(100)-50)))
		for _, m := range w.Maps {
			for _, edge := range m.Grid.Edges() {
				for _, c := range edge.Arrivals {
					other := w.Maps[edge.Map].Grid
					_, back := other.Beyond(nav.Cell{X: c.X + int32(2*m.Index-1), Y: c.Y})
					count++
					if !other.Free(c) || !back {
						t.Fatalf("seed %d: %v is a wall or has no way back, in %s", seed, c, crossings(w))
					}
				}
			}
		}
	}
	if count < 500 {
		t.Errorf("only %d crossings were tried", count)
	}
}

func TestAWorldFilePlacesMapsByListAndByPattern(t *testing.T) {
	t.Parallel()
	one := tiles(16, ".")
	w, report := loader.Load(folder(map[string]string{
		"world.toml": "maps = ['maps/*.world', 'maps/in/*.tmx']\nstart = {map = 'inn', x = 0, y = 0}",
		"maps/land.world": `{"maps": [{"fileName": "In\\Inn.tmx", "x": 100, "y": 16, "width": 999, "height": 0},
			{"fileName": "gone.tmx"}],
			"patterns": [{"regexp": "p(-?\\d+)_(-?\\d+)\\.tmx", "multiplierX": 16, "multiplierY": -16, "offsetX": 100}],
			"type": " World "}`,
		"maps/in/inn.tmx": one, "maps/p0_0.tmx": one, "maps/p-1_0.tmx": one, "maps/p0_1.tmx": one,
		"maps/p1_0.tmx.bak": "", "maps/.p1_0.tmx": "", "maps/deeper/p1_0.tmx": one,
	}))
	wantProblems(t, report, "warning maps/land.world:2: the map maps/gone.tmx is left out: there is no such file")
	want := "inn0,-1>p0_00,0 p-1_01,0>p0_00,0 p0_00,-1>p0_10,0 p0_00,1>inn0,0 p0_0-1,0>p-1_00,0 p0_10,1>p0_00,0"
	if diff := cmp.Diff(want, crossings(w)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestProblemsOfAWorldFile(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"{\n,":                      "2: broken JSON: invalid character ',' looking for beginning of object key string",
		`{"type": "map"}`:           `1: expected a Tiled world, but found "map"`,
		"{\"maps\": [\n{\"x\":1}]}": "2: the map has no fileName",
		`{"maps": [{"fileName": "a.tmx", "x": "left"}]}`: `1: x must be a number, not "left"`,
		`{"maps": [{"fileName": "a.tmx", "y": 0.5}]}`: `1: y must be a whole number ` +
			`of at most 9 digits, not "0.5"`,
		`{"patterns": [{"regexp": "("}]}`: "1: regexp: error parsing regexp: " +
			"missing closing ): `(`",
		`{"patterns": [{"regexp": "(a)"}]}`: `1: the regexp "(a)" needs two groups, ` +
			`for x and y, and has 1`,
		`{"patterns": [{"regexp": "(a).(t)"}]}`: `1: the regexp finds "a" and "t" in a.tmx; ` +
			`both must be whole numbers`,
		`{"patterns": [{"regexp": "()()", "multiplierY": 0}]}`: "1: multiplierX and multiplierY must not be 0",
	} {
		files := pair(tiles(16, "."), tiles(16, "."), 0, 0)
		files["land.world"] = text
		wantProblems(t, loader.Check(folder(files)), "error land.world:"+want)
	}
}

func TestAWorldFileThatIsNotListedJoinsNothing(t *testing.T) {
	t.Parallel()
	const sketch = `-- maps/land.world --
{"maps": [{"fileName": "a.tmx"}, {"fileName": "b.tmx", "x": 2}]}
-- b --
..
-- a --
..
..
`
	if got := crossings(worldtest.Sketch(t, sketch)); got != "" {
		t.Errorf("got %s", got)
	}
	want := `warning maps/land.world: it lays "a" beside "b", but nobody can walk from one onto the other; ` +
		`to join its maps, write maps = ["maps/*.tmx", "maps/land.world"] in world.toml`
	if got := problems(loader.Check(worldtest.Files(sketch))); len(got) == 0 || got[0] != want {
		t.Errorf("got %q, want %s", got, want)
	}
	const listed = "-- world.toml --\nmaps = ['maps/*.tmx', 'maps/land.world']\n"
	wantProblems(t, loader.Check(worldtest.Files(listed+sketch)))
	joinedByWarps := strings.Replace(sketch, "-- a --", "warp 1,0 a 0,0\n-- a --", 1)
	wantProblems(t, loader.Check(worldtest.Files(joinedByWarps)))
}

func TestAnEdgeLeadsOutOfADungeon(t *testing.T) {
	t.Parallel()
	files := pair(tiles(16, ".."), tiles(16, ".."), 32, 0)
	files["world.toml"] += "\n[map.b]\nprivate = true"
	if got := worldtest.Load(t, folder(files)).Map("b").Entrance; got != (nav.Place{Cell: nav.Cell{X: 1}}) {
		t.Errorf("the entrance is %v", got)
	}
}

func TestTheWorldFileOfAnotherProgramsTests(t *testing.T) {
	t.Parallel()
	files := loader.Folder(worldtest.Shared(t, "tiled/pytiled_parser/tests/test_data/world_tests"))
	placements, err := tiled.ReadWorld(files, "both/world.world")
	var got []string
	for _, p := range placements {
		got = append(got, fmt.Sprint(p.File, " ", p.X, p.Y))
	}
	want := []string{"both/map_manual_one.json -160 0", "both/map_p0-n0.json 0 0", "both/map_p0-n1.json 0 160"}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}
