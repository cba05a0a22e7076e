package loader_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/demo"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/worldtest"
)

func problems(report *loader.Report) (lines []string) {
	for _, p := range report.Problems {
		lines = append(lines, string(p.Severity)+" "+p.String())
	}
	return lines
}

func TestBrokenThingsAreSwitchedOff(t *testing.T) {
	w, report := loader.Load(worldtest.Files(`
-- town --
..#
warp 1,0 twon 0,0
warp 1,0 town 9,0
warp 1,0 town 2,0
warp 2,0 town 0,0
warp 1,0 town
warp 1,0 town x,0
warp 1,0 TOWN 0,0
spawn 2,0 rat 1
spawn 1,0 rat many
spawn 1,0 rat 2
spawn 1,0 bat
graveyard 2,0
`))
	want := []string{
		`warning maps/town.tmx:3: warp (object 1) is switched off: ` +
			`it leads to "twon", which is not a map; did you mean "town"?`,
		`warning maps/town.tmx:4: warp (object 2) is switched off: it leads to (9, 0), which is off the 3×1 map "town"`,
		`warning maps/town.tmx:5: warp (object 3) is switched off: ` +
			`it leads to (2, 0) of "town", which is a wall; (1, 0) is free`,
		`warning maps/town.tmx:6: warp (object 4) is switched off: it has no free cell to step on`,
		`warning maps/town.tmx:7: warp (object 5) is switched off: it has no property "dest_x"`,
		`warning maps/town.tmx:8: warp (object 6) is switched off: its destination's x is "x", which is not a number`,
		`warning maps/town.tmx:10: spawn area (object 8) is switched off: it has no free cell`,
		`warning maps/town.tmx:11: spawn area (object 9) is switched off: ` +
			`its count is "many", which is not a whole number from 0 to 100000`,
		`warning maps/town.tmx:14: graveyard (object 12) is switched off: ` +
			`it is at (2, 0) of "town", which is a wall; (1, 0) is free`,
		`warning world.toml: 2 mob kinds have no definition, and get the default stats: "rat" "bat"`,
	}
	if diff := cmp.Diff(want, problems(report)); diff != "" {
		t.Fatalf("problems (-want +got):\n%s", diff)
	}
	town := w.Map("town")
	if len(town.Grid.Warps()) != 1 || len(town.Spawns) != 2 ||
		town.Spawns[1].Count != 1 || town.Spawns[1].Kind.MinDamage == 0 {
		t.Errorf("what works was not kept: warps %v, spawns %v", town.Grid.Warps(), town.Spawns)
	}
}

func TestErrorsKeepAWorldFromLoading(t *testing.T) {
	const town = "-- town --\n.#\n"
	for sketch, want := range map[string]string{
		"-- world.toml --\nnmae = 'x'\n" + town: `world.toml:2: ` +
			`unknown key nmae; did you mean "name"?`,
		"-- world.toml --\nstart = {map='town', x=1, y=0}\n" + town: `world.toml:1: ` +
			`start is at (1, 0) of "town", which is a wall; (0, 0) is free`,
		"-- world.toml --\nstart = {map='town', x=1}\n" + town: `world.toml:1: start.y is missing`,
		"-- world.toml --\nstart = {map='town', x=0, y=0}\n": `world.toml: the world has no maps: ` +
			`none matches ["maps/*.tmx" "maps/*.tmj" "maps/*.json" "*.tmx" "*.tmj" "*.json"]`,
		"-- world.toml --\n[tiled.warp]\npattern='(?P<map>.)(?P<x>.)'\n" + town: `world.toml:3: ` +
			`tiled.warp.pattern has no group (?P<y>...)`,
		"-- mobs.toml --\n[rat]\nhealth = 0\n" + town: `mobs.toml:2: ` +
			`rat.health must be a whole number from 1 to 1000000000, not 0`,
		"-- mobs.toml --\n[rat]\nmin_damage = 9\n" + town: `mobs.toml:1: ` +
			`rat: min_damage (9) is above max_damage (6)`,
		"-- mobs.toml --\n[rat]\n-- mobs/more.toml --\n[Rat]\n" + town: `mobs/more.toml:1: ` +
			`mob "Rat" is already defined in mobs.toml`,
		town + "-- Town --\n.\n": `maps/town.tmx:1: ` +
			`the name "maps/town" is taken by maps/Town.tmx; ` +
			`rename one, or list only one under maps`,
		town + "-- maps/a.tmx --\n<map>\n<layer>\n</map>": `maps/a.tmx:3: ` +
			`broken XML: element <layer> closed by </map>`,
		town + "-- maps/\x1b[2J.tmx --\n<map orientation='hexagonal' " +
			"width='1' height='1' tilewidth='1' tileheight='1'></map>\n\n\n": `maps/\x1b[2J.tmx:1: ` +
			`the map is "hexagonal"; only orthogonal maps can be run`,
	} {
		w, report := loader.Load(worldtest.Files(sketch))
		if diff := cmp.Diff([]string{"error " + want}, problems(report)); diff != "" || w != nil {
			t.Errorf("%q (-want +got):\n%s", sketch, diff)
		}
	}
}

// ruled returns a world of one map of 6×1 cells of 16 pixels, read by rules.
func ruled(t *testing.T, rules, inside string) *content.World {
	t.Helper()
	return worldtest.Load(t, fstest.MapFS{
		"world.toml": {Data: []byte("start = {map='a', x=0, y=0}\n" + rules)},
		"set.tsx": {Data: []byte(`<tileset tilewidth="16" tileheight="16">
			<tile id="1"><objectgroup><object width="16" height="8"/></objectgroup></tile>
			<tile id="2"><objectgroup><object width="16" height="8"/>
<object width="8" height="16"/></objectgroup></tile>
			<tile id="3"><properties><property name="Solid" value="true"/></properties></tile></tileset>`)},
		"door.tx": {Data: []byte(`<template><object type="warp" width="16" height="16">
<properties><property name="dest_map" value="a"/>
			<property name="dest_x" value="1"/><property name="dest_y" value="0"/></properties></object></template>`)},
		"maps/a.tmx": {Data: []byte(`<map width="6" height="1" tilewidth="16" tileheight="16">` +
			`<tileset firstgid="11" source="..\set.tsx"/>` + inside + `</map>`)},
	})
}

func TestCollisionRules(t *testing.T) {
	const layers = `<group><layer name="COLLISIONS"><data encoding="csv">0,11,12,2147483661,0,0</data></layer></group>
		<layer name="Props"><data encoding="csv">0,0,0,0,14,11</data></layer>
		<objectgroup offsetx="16"><object class="Rock" x="64" width="16" height="16"><ellipse/></object></objectgroup>`
	for rules, want := range map[string]string{
		"":                                      ".###..",
		"free_tiles = [0, 2]":                   "..#...",
		"tile_shapes = true":                    "...#..",
		"layers = ['props']":                    "....##",
		"layers = []\ntile_property = 'solid'":  "....#.",
		"free_tiles = [0, 1]\nobjects = 'rock'": "...#.#",
	} {
		grid, got := ruled(t, "[tiled.collision]\n"+rules, layers).Maps[0].Grid, ""
		for c := range grid.Bounds().Cells {
			got += map[bool]string{true: ".", false: "#"}[grid.Free(c)]
		}
		if got != want {
			t.Errorf("%q gives %s, want %s", rules, got, want)
		}
	}
}

func TestWarpRules(t *testing.T) {
	object := func(class string, properties ...string) string {
		var list strings.Builder
		for i := 0; i < len(properties); i += 2 {
			fmt.Fprintf(&list, `<property name=%q value=%q/>`, properties[i], properties[i+1])
		}
		return `<object type="` + class + `" x="63" y="1" width="18" height="14"><properties>` +
			list.String() + `</properties></object>`
	}
	want := []nav.Warp{{Area: nav.Rect{X: 4, Width: 1, Height: 1}, To: nav.Place{Cell: nav.Cell{X: 2}}}}
	for _, test := range []struct{ rules, objects string }{
		{"", object("Warp", "DEST_MAP", " ../maps/A.tmx", "dest_x", "2.0", "dest_y", "0")},
		{"", object("warp", "ignore", "yes") +
			object("warp", "ignore", "false", "dest_map", "a", "dest_x", "2", "dest_y", "0")},
		{"", `<object template="../door.tx" x="64">` +
			`<properties><property name="dest_x" value="2"/></properties></object>`},
		{"class='door'\nmap='m'\nx='px'\ny='py'\nunits='pixels'", object("door", "m", "a", "px", "47", "py", "15")},
		{`pattern='go (?P<map>\w+) (?P<x>\d+),(?P<y>\d+)'`, object("warp", "note", "hi", "act", "go a 2,0")},
		{
			"class=''\n" + `pattern='go (?P<map>\w+) (?P<x>\d+),(?P<y>\d+)'`,
			object("sign", "act", "read") + object("event", "act", "go a 2,0"),
		},
	} {
		w := ruled(t, "[tiled.warp]\n"+test.rules, "<objectgroup>"+test.objects+"</objectgroup>")
		if diff := cmp.Diff(want, w.Maps[0].Grid.Warps()); diff != "" {
			t.Errorf("%q with %s (-want +got):\n%s", test.rules, test.objects, diff)
		}
	}
}

func TestNamingRules(t *testing.T) {
	w := ruled(t, "[tiled.maps]\nname_property='title'\n[tiled.spawn]\nmob=''",
		`<properties><property name="title" value="A"/></properties>
		<objectgroup><object class="spawn" name="Rat" width="0" height="0"/></objectgroup>`)
	if m := w.Maps[0]; m.Name != "A" || m.Spawns[0].Kind.Name != "Rat" || m.Spawns[0].Cells.Len() != 6 {
		t.Errorf("got the map %q with %+v", m.Name, m.Spawns)
	}
}

func TestDemoIsCleanAndJoinedUp(t *testing.T) {
	w, report := worldtest.Load(t, demo.Files()), loader.Check(demo.Files())
	if len(report.Problems) > 0 {
		t.Fatal(report.Problems)
	}
	var finder nav.Finder
	for _, m := range w.Maps {
		for _, spawn := range m.Spawns {
			den := nav.Place{Map: m.Index, Cell: spawn.Cells.At(0)}
			_, there := w.Atlas.Distance(&finder, w.Start, den)
			_, back := w.Atlas.Distance(&finder, den, w.Start)
			if !there || !back {
				t.Errorf("%s on %s: way there %v, way back %v", spawn.Kind.Name, m.Name, there, back)
			}
		}
	}
	crypt := w.Map("crypt")
	inCrypt := nav.Place{Map: crypt.Index, Cell: crypt.Spawns[0].Cells.At(0)}
	if got, _, _ := w.Graveyard(inCrypt); w.Maps[got.Map].Name != "forest" {
		t.Errorf("the crypt's graveyard is on %s", w.Maps[got.Map].Name)
	}
}
