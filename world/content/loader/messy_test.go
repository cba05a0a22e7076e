package loader_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/worldtest"
)

// summary is what a world's files come to, without their spelling.
func summary(w *content.World) (lines []string) {
	lines = append(lines, fmt.Sprint(w.Name, w.Start, w.Player, w.Graveyards))
	for _, m := range w.Maps {
		lines = append(lines, fmt.Sprint(content.Key(m.Name), gridHash(m.Grid), m.Grid.Warps()))
		for _, s := range m.Spawns {
			lines = append(lines, fmt.Sprint(s.Kind.Kind, s.Kind.Stats, s.Count, slices.Collect(s.Cells.All)))
		}
	}
	return lines
}

func folder(files map[string]string) fstest.MapFS {
	folder := fstest.MapFS{}
	for name, text := range files {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return folder
}

var clean = map[string]string{
	"world.toml": "name = 'Vale'\nmaps = ['maps/*']\nstart = { map = 'forêt', x = 1, y = 0 }\n" +
		"[player]\nspeed = 4.5\npvp = true\n",
	"mobs.toml":  "['bête']\nhealth = 12\n",
	"sets/a.tsx": `<tileset tilewidth="16" tileheight="16"><tile id="1" type="graveyard"/></tileset>`,
	"maps/forêt.tmx": `<map width="4" height="1" tilewidth="16" tileheight="16">
<tileset firstgid="1" source="../sets/a.tsx"/>
		<layer name="Collision"><data encoding="csv">
1,0,0,0
</data></layer><objectgroup><object gid="2" x="16" y="16" width="16" height="16"/>
		<object type="spawn" x="32" width="16" height="16"><properties>
			<property name="mob" value="bête"/><property name="count" type="int" value="2"/></properties></object>
		<object type="warp" x="48" width="16" height="16"><properties><property name="dest_map" value="forêt"/>
			<property name="dest_x" value="1"/><property name="dest_y" value="0"/>
</properties></object></objectgroup></map>`,
}

const asJSON = `{"type": "map", "width": 4, "height": "1", "tilewidth": 16, "tileheight": 16,
	"tilesets": [{"firstgid": 1, "source": "..\\sets\\a.tsx"}],
	"layers": [{"type": "tilelayer", "name": "Collision", "width": 4, "height": 1, "data": [1, 0, 0, 0]},
	{"type": "objectgroup", "objects": [{"gid": 2, "x": 16, "y": 16, "width": 16, "height": 16},
		{"class": "spawn", "x": "32", "y": 0, "width": 16, "height": 16,
"properties": [{"name": "mob", "value": "bête"}, {"name": "count", "value": "2"}]},
		{"type": "warp", "x": 48, "y": 0, "width": 16, "height": 16,
			"properties": [{"name": "dest_map", "value": "forêt"},
{"name": "dest_x", "value": 1}, {"name": "dest_y", "value": 0}]}]}]}`

func TestFilesAsPeopleSaveThemGiveTheSameWorld(t *testing.T) {
	replacing := func(pairs ...string) func(name, text string) (string, string) {
		r := strings.NewReplacer(pairs...)
		return func(name, text string) (string, string) { return name, r.Replace(text) }
	}
	want := summary(worldtest.Load(t, folder(clean)))
	for habit, save := range map[string]func(name, text string) (string, string){
		"a byte-order mark": func(name, text string) (string, string) { return name, "\ufeff" + text },
		"names in capitals": func(name, text string) (string, string) { return strings.ToUpper(name), text },
		"decomposed file name": func(name, text string) (string, string) {
			return strings.ReplaceAll(name, "ê", "e\u0302"), text
		},
		"decomposed accents": replacing("ê", "e\u0302"),
		"CRLF":               replacing("\n", "\r\n"),
		"other case": replacing("speed", "Speed", "[player]", "[Player]", "health", "HEALTH",
			"'bête'", "'BÊTE'", "warp", "Warp", "dest_", "Dest_"),
		"stray spaces": replacing("'forêt'", "' forêt '", `value="`, `value=" `, `"spawn"`, `"spawn "`,
			`"mob"`, `" mob"`, "0,", "0, ", "*'", "* '"),
		"numbers as strings": replacing("4.5", "'4.5'", "12", `"12"`, "x = 1", "x = '1'",
			"true", "'true'", ` type="int"`, ""),
		"backslashes": replacing("maps/", `maps\`, "../sets/", `..\sets\`),
		"JSON": func(name, text string) (string, string) {
			if strings.HasSuffix(name, ".tmx") {
				return "maps/forêt.tmj", "\ufeff" + strings.ReplaceAll(asJSON, "\n", "\r\n")
			}
			return name, text
		},
		"an infinite map": replacing("<map ", `<map infinite="1" `, "\n1,0,0,0\n",
			`<chunk x="-4" y="0" width="4" height="1">1,0,0,0</chunk>`,
			"<objectgroup>", `<objectgroup offsetx="-64">`, "x = 1", "x = -3", `value="1"`, `value="-3"`),
	} {
		saved := map[string]string{}
		for name, text := range clean {
			name, text = save(name, text)
			saved[name] = text
		}
		w, report := loader.Load(folder(saved))
		if len(report.Problems) > 0 {
			t.Errorf("%s: %v", habit, report.Problems)
		} else if diff := cmp.Diff(want, summary(w)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", habit, diff)
		}
	}
}
