package loader_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/worldtest"
)

// The flip bits of a tile id.
const (
	flipH = 1 << 31
	flipV = 1 << 30
	flipD = 1 << 29
)

// grid4x3 returns a map of 4×3 cells of 16 pixels.
func grid4x3(inside string) string {
	return `<map width="4" height="3" tilewidth="16" tileheight="16">` + inside + `</map>`
}

func tileset(width, height int, attributes string, inside ...string) string {
	return fmt.Sprintf(`<tileset firstgid="1" tilewidth="%d" tileheight="%d" %s>%s</tileset>`,
		width, height, attributes, strings.Join(inside, ""))
}

func shapedTile(objects string) string {
	return `<tile id="0"><objectgroup>` + objects + `</objectgroup></tile>`
}

func rect(x, y, width, height float64) string {
	return fmt.Sprintf(`<object x="%v" y="%v" width="%v" height="%v"/>`, x, y, width, height)
}

func poly(kind, points string) string {
	return `<object><` + kind + ` points="` + points + `"/></object>`
}

// oneTile returns a layer with a tile in the cell (1, 1).
func oneTile(attributes string, gid uint32) string {
	return fmt.Sprintf(`<layer %s><data encoding="csv">0,0,0,0, 0,%d,0,0, 0,0,0,0</data></layer>`, attributes, gid)
}

func objects(list ...string) string {
	return `<objectgroup name="things">` + strings.Join(list, "") + `</objectgroup>`
}

func wallLine(points string) string {
	return objects(`<object class="wall"><polyline points="` + points + `"/></object>`)
}

func worldWithMap(rules, text string) map[string]string {
	return map[string]string{
		"world.toml": "start = {map='start', x=0, y=0}\n[tiled.collision]\n" + rules,
		"a.tmx":      text,
		"start.tmx": `<map width="1" height="1" tilewidth="1" tileheight="1">
			<layer><data encoding="csv">1</data></layer></map>`,
	}
}

func wallsOf(t *testing.T, rules, text string) string {
	t.Helper()
	grid, walls := worldtest.Load(t, folder(worldWithMap(rules, text))).Map("a").Grid, ""
	for c := range grid.Bounds().Cells {
		if c.X == 0 && c.Y > 0 {
			walls += " "
		}
		walls += map[bool]string{true: ".", false: "#"}[grid.Free(c)]
	}
	return walls
}

type wallTest struct{ name, rules, inside, want string }

func expectWalls(t *testing.T, tests []wallTest) {
	t.Helper()
	for _, test := range tests {
		tmx := grid4x3(test.inside)
		for format, text := range map[string]string{"TMX": tmx, "JSON": exportJSON(t, tmx)} {
			if got := wallsOf(t, test.rules, text); got != test.want {
				t.Errorf("%s, in %s: got %s, want %s", test.name, format, got, test.want)
			}
		}
	}
}

const (
	collision = `name="collision" `
	ground    = `name="ground" `
	noWalls   = ".... .... ...."
	oneWall   = ".... .#.. ...."
)

func TestATileBlocksWhereItIsDrawn(t *testing.T) {
	plain, wall := tileset(16, 16, ""), oneTile(collision, 1)
	solid := `<tile id="0"><properties><property name="solid" value="true"/></properties></tile>`
	expectWalls(t, []wallTest{
		{"a layer's offset", "", plain + oneTile(collision+`offsetx="32" offsety="-16"`, 1), "...# .... ...."},
		{"an offset of a few pixels", "", plain + oneTile(collision+`offsetx="7" offsety="-7"`, 1), oneWall},
		{"an offset of most of a cell", "", plain + oneTile(collision+`offsetx="9"`, 1), ".... ..#. ...."},
		{"an offset off the map", "", plain + oneTile(collision+`offsetx="-32"`, 1), noWalls},
		{"an offset far off the map", "", plain + oneTile(collision+`offsety="4000000000"`, 1), noWalls},
		{"the offsets of groups", "", plain + `<group offsetx="8"><group offsety="16">` +
			oneTile(collision+`offsetx="8"`, 1) + `</group></group>`, ".... .... ..#."},
		{"a layer's position in cells", "", plain + oneTile(collision+`x="1" y="-1"`, 1), "..#. .... ...."},
		{"a missing tileset", "", `<tileset firstgid="1" source="no.tsx"/>` + oneTile(collision+`offsetx="16"`, 1),
			".... ..#. ...."},
		{"a tileoffset", "", tileset(16, 16, "", `<tileoffset x="-16" y="16"/>`) + wall, ".... .... #..."},
		{"a tile with a property", "tile_property = 'solid'",
			tileset(16, 16, "", `<tileoffset y="16"/>`, solid) + oneTile(ground+`offsetx="16"`, 1), ".... .... ..#."},
		{"a small tile", "", tileset(4, 4, "") + wall, oneWall},
		{"a large tile", "", tileset(32, 32, "") + wall, oneWall},
		{"a tree that is centred on its cell", "", tileset(48, 32, "", `<tileoffset x="-16"/>`) + wall, oneWall},
		{"all of that tree", "large_tiles = true",
			tileset(48, 32, "", `<tileoffset x="-16"/>`) + wall, "###. ###. ...."},
		{"a turned tile", "large_tiles = true", tileset(16, 32, "") + oneTile(collision, 1|flipD), ".... .##. ...."},
		{"a tile scaled to the grid", "large_tiles = true",
			tileset(64, 64, `tilerendersize="grid"`, `<tileoffset x="64"/>`) + wall, ".... ..#. ...."},
		{"flip bits with no tile", "", plain + oneTile(collision, flipH), noWalls},
	})
}

func TestTheShapesOfTiles(t *testing.T) {
	const onCollision, onAll = "tile_shapes = true", "shape_layers = ['*']"
	wall, art := oneTile(collision, 1), oneTile(ground, 1)
	small := func(objects string) string { return tileset(16, 16, "", shapedTile(objects)) }
	tree := tileset(32, 32, "", shapedTile(rect(0, 16, 16, 16))) // its trunk is at the bottom left
	part := func(shape string) string {
		return tileset(16, 16, "", `<tile id="0" x="32" y="16" width="16" height="16">
			<image source="a.png" width="64" height="64"/><objectgroup>`+shape+`</objectgroup></tile>`)
	}
	expectWalls(t, []wallTest{
		{"a part of an image", onCollision, part(rect(0, 0, 16, 16)) + wall, oneWall},
		{"half of a part of an image", onCollision, part(rect(0, 0, 16, 8)) + wall, noWalls},
		{"a closed polyline", onCollision, small(poly("polyline", "0,0 16,0 16,8 8,16 0,16 0,0")) + wall, oneWall},
		{"a small closed polyline", onCollision, small(poly("polyline", "0,0 8,0 0,8 0.2,0.3")) + wall, noWalls},
		{"a fence", onCollision, small(poly("polyline", "0,8 16,8")) + wall, oneWall},
		{"a fence on the tile's far edges", onCollision, small(poly("polyline", "0,16 16,16 16,0")) + wall, oneWall},
		{"a little over half", onCollision, small(rect(0, 0, 8.1, 16)) + wall, oneWall},
		{"shapes that overlap", onCollision, small(rect(0, 0, 6, 16)+rect(2, 0, 6, 16)) + wall, noWalls},
		{"a circle", onCollision, small(`<object width="16" height="16"><ellipse/></object>`) + wall, oneWall},
		{"a free tile", onCollision + "\nfree_tiles = [0]", small(rect(0, 0, 16, 16)) + wall, noWalls},
		{"half a cell off the grid", onCollision,
			small(rect(0, 0, 16, 16)) + oneTile(collision+`offsetx="8" offsety="8"`, 1), oneWall},
		{"an ordinary layer, by default", "", tree + art, noWalls},
		{"an ordinary layer", onAll, tree + art, oneWall},
		{"another layer", "shape_layers = ['roofs']", tree + art, noWalls},
		{"a tile with no shapes", onAll, tileset(16, 16, "") + art, noWalls},
		{"a thin shape", onAll, small(rect(0, 6, 16, 4)) + art, noWalls},
		{"a thin shape that counts", onAll + "\nshape_cover = 0", small(rect(0, 6, 16, 4)) + art, oneWall},
		{"a large shape", onAll, tileset(48, 32, "", shapedTile(rect(0, 0, 48, 32))) + art, ".### .### ...."},
		{"flipped across", onAll, tree + oneTile(ground, 1|flipH), ".... ..#. ...."},
		{"flipped over", onAll, tree + oneTile(ground, 1|flipV), ".#.. .... ...."},
		{"flipped diagonally", onAll, tree + oneTile(ground, 1|flipD), "..#. .... ...."},
		{"turned right", onAll, tree + oneTile(ground, 1|flipD|flipH), ".#.. .... ...."},
		{"a trunk that a tileoffset centres", onAll,
			tileset(32, 32, "", `<tileoffset x="-8"/>`, shapedTile(rect(8, 16, 16, 16))) + art, oneWall},
		{"scaled to the grid", onAll,
			tileset(4, 8, `tilerendersize="grid"`, shapedTile(rect(0, 0, 4, 8))) + art, oneWall},
		{"scaled in its own ratio", onAll,
			tileset(4, 8, `tilerendersize="grid" fillmode="preserve-aspect-fit"`, shapedTile(rect(0, 0, 4, 8))) + art,
			noWalls},
		{"a tile object", onAll, tree + objects(`<object gid="1" x="16" y="32" width="32" height="32"/>`), oneWall},
		{"a stretched and flipped tile object", onAll,
			tree + objects(`<object gid="2147483649" y="48" width="64" height="32"/>`), ".... .... ..##"},
		{"a turned tile object", onAll,
			tree + objects(`<object gid="1" x="32" width="32" height="32" rotation="90"/>`), "..#. .... ...."},
	})
}

func TestHalfATileIsFreeWhicheverWayItFaces(t *testing.T) {
	var tests []wallTest
	for _, points := range []string{
		"0,0 16,0 0,16", "0,0 16,0 16,16", "16,0 16,16 0,16", "0,0 16,16 0,16", "0,16 8,0 16,16", "0,0 16,5 0,16",
	} {
		closed := points + " " + strings.Fields(points)[0]
		for _, shape := range []string{poly("polygon", points), poly("polyline", closed)} {
			for flips := range uint32(8) {
				inside := tileset(16, 16, "", shapedTile(shape)) + oneTile(collision, 1|flips<<29)
				name := fmt.Sprint(shape, flips)
				tests = append(tests, wallTest{name, "tile_shapes = true", inside, noWalls},
					wallTest{name, "tile_shapes = true\nshape_cover = 0.49", inside, oneWall})
			}
		}
	}
	expectWalls(t, tests)
}

func TestObjectsAsWalls(t *testing.T) {
	const rule = "objects = 'wall'"
	expectWalls(t, []wallTest{
		{"a straight line", rule, wallLine("0,20 48,20"), ".... ###. ...."},
		{"a line between cells", rule, wallLine("16,0 16,32"), ".#.. .#.. ...."},
		{"a line on the map's edge", rule, wallLine("0,48 64,48"), ".... .... ####"},
		{"a corner", rule, wallLine("4,4 60,4 60,44"), "#### ...# ...#"},
		{"a diagonal", rule, wallLine("0,48 48,0"), "..#. .#.. #..."},
		{"a line from far away", rule, wallLine("-1000000,24 1000000,24"), ".... #### ...."},
		{"a closed line", rule, wallLine("0,0 48,0 48,48 0,48 0,0"), "###. ###. ###."},
		{"a tile object with a tileoffset", rule, tileset(16, 16, "", `<tileoffset x="16"/>`) +
			objects(`<object class="wall" gid="1" y="16" width="32" height="16"/>`), "..## .... ...."},
		{"a tile object with no size", rule, tileset(32, 16, "") + objects(`<object class="wall" gid="1" y="16"/>`),
			"##.. .... ...."},
		{"a layer of objects", "object_layers = ['thing*']",
			objects(rect(16, 16, 16, 16), `<object class="sign" width="16" height="16"/>`), oneWall},
	})
}

func TestEmptyCellsAsWalls(t *testing.T) {
	const rule = "empty_cells = true"
	plain := tileset(16, 16, "")
	expectWalls(t, []wallTest{
		{"by default", "", plain + oneTile(ground, 1), noWalls},
		{"any layer", rule, plain + oneTile(ground, 1) + oneTile(`visible="0" offsetx="16"`, 1), "#### #..# ####"},
		{"a large tile", rule, tileset(32, 32, "") + oneTile(ground, 1), "#..# #..# ####"},
		{"a wall on the ground", rule,
			tileset(32, 16, "") + oneTile(ground, 1) + oneTile(collision, 1), "#### ##.# ####"},
	})
	infinite := `<map infinite="1" tilewidth="16" tileheight="16"><layer><data encoding="csv">
		<chunk x="-2" y="0" width="2" height="1">0,1</chunk><chunk x="2" y="0" width="2" height="1">1,1</chunk>
		</data></layer></map>`
	for _, text := range []string{infinite, exportJSON(t, infinite)} {
		if got := wallsOf(t, rule, text); got != "#.##.." {
			t.Errorf("an infinite map has the walls %s", got)
		}
	}
}

func TestNobodyGetsPastALine(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		points := fmt.Sprintf("%d,0", 32+8*random.IntN(16))
		for range random.IntN(5) {
			points += fmt.Sprintf(" %d,%d", 32+8*random.IntN(16), 8*random.IntN(25))
		}
		points += fmt.Sprintf(" %d,192", 32+8*random.IntN(16))
		w := worldtest.Load(t, folder(worldWithMap("objects = 'wall'",
			`<map width="12" height="12" tilewidth="16" tileheight="16">`+wallLine(points)+`</map>`)))
		left := nav.Place{Map: w.Map("a").Index}
		right := nav.Place{Map: left.Map, Cell: nav.Cell{X: 11}}
		if _, _, ok := w.Atlas.Catchment([]nav.Place{left}).Nearest(right); ok {
			t.Errorf("there is a way past %s", points)
		}
	}
}

func TestAWarpAlongALine(t *testing.T) {
	w := worldtest.Load(t, folder(worldWithMap("", grid4x3(objects(`<object class="warp">
		<polyline points="4,4 60,4 60,44"/><properties><property name="dest_map" value="start"/>
		<property name="dest_x" value="0"/><property name="dest_y" value="0"/></properties></object>`)))))
	warp, got := w.Map("a").Grid.Warps()[0], ""
	for c := range w.Map("a").Grid.Bounds().Cells {
		got += map[bool]string{true: "#", false: "."}[warp.Area.Holds(c, warp.Gaps)]
	}
	if got != "####...#...#" {
		t.Errorf("the warp covers %s", got)
	}
}

func TestCheckSuggestsACollisionRule(t *testing.T) {
	floor := `<layer><data encoding="csv">2,2,2,2, 2,2,2,2, 2,2,2,2</data></layer>`
	for _, test := range []struct{ on, off, inside, cell string }{
		{`shape_layers = ["*"]`, "shape_layers = []",
			tileset(16, 16, "", shapedTile(rect(0, 0, 16, 16))) + floor + oneTile(ground, 1), "(1, 1)"},
		{"large_tiles = true", "large_tiles = false", tileset(32, 16, "") + oneTile(collision, 1) + floor, "(2, 1)"},
		{`object_layers = ["collision*"]`, "object_layers = []",
			`<objectgroup name="Collisions">` + rect(48, 0, 16, 16) + `</objectgroup>`, "(3, 0)"},
		{"empty_cells = true", "empty_cells = false", strings.Replace(floor, "2,", "0,", 1), "(0, 0)"},
	} {
		hints := func(rules string) (found []string) {
			files := worldWithMap(rules, grid4x3(test.inside))
			files["b.tmx"] = files["a.tmx"]
			for _, p := range problems(loader.Check(folder(files))) {
				if !strings.Contains(p, "cannot be reached") {
					found = append(found, p)
				}
			}
			return found
		}
		want := test.cell + ", as in 1 more of the maps; to make them walls, set " + test.on
		got := hints("")
		if len(got) != 1 || !strings.HasPrefix(got[0], "warning a.tmx:1: ") || !strings.Contains(got[0], want) {
			t.Errorf("got %q, want one warning with %q", got, want)
		}
		if got := append(hints(test.on), hints(test.off)...); got != nil {
			t.Errorf("once the rule is set: got %q", got)
		}
	}
}

func TestCheckSuggestsNoRuleThatWouldWallInTheStart(t *testing.T) {
	files := map[string]string{"world.toml": "start = {map='a', x=0, y=0}", "a.tmx": grid4x3(oneTile(ground, 1))}
	if got := problems(loader.Check(folder(files))); len(got) > 0 {
		t.Errorf("got %q", got)
	}
}

func TestTilesCannotAskForEndlessWork(t *testing.T) {
	text := `<map width="200" height="200" tilewidth="1" tileheight="1">` + tileset(9999, 9999, "") +
		`<layer name="collision"><data encoding="csv">` + strings.Repeat("1,", 200*200) + `</data></layer></map>`
	_, report := loader.Load(folder(worldWithMap("large_tiles = true", text)))
	if got := fmt.Sprint(problems(report)); !strings.Contains(got, "error a.tmx:1: its tiles and shapes cover") {
		t.Errorf("got %s", got)
	}
}
