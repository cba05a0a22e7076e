// Package worldtest makes worlds for tests: small ones from a sketch, and real
// ones from the outside test data.
package worldtest

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/loader"
)

// Sketch returns the world that text draws. A section whose name has a dot is a
// file, and any other is a map, with '#' for a wall and then its objects:
//
//	-- mobs.toml --
//	[wolf]
//	health = 5
//	-- town --
//	..#..
//	.....
//	warp 4,0 cave 1,1
//	spawn 0,1,2,1 wolf 3
//	graveyard 0,0
//	npc 1,0 smith
//	region 0,0,2,2 yard
//
// An area is x,y or x,y,width,height. Unless world.toml says otherwise, the
// world starts at (0, 0) of the first map. A line such as "origin -4,0" makes
// a map infinite, with its top left there.
func Sketch(t testing.TB, text string) *content.World {
	t.Helper()
	return Load(t, Files(text))
}

// Load returns the world in files, and fails the test if it does not load.
func Load(t testing.TB, files fs.FS) *content.World {
	t.Helper()
	w, report := loader.Load(files)
	if w == nil {
		t.Fatalf("the world does not load: %v", report.Problems)
	}
	return w
}

// Files returns the folder of the world that text draws, as for [Sketch].
func Files(text string) fstest.MapFS {
	files := fstest.MapFS{"world.toml": {}}
	start := ""
	for _, section := range strings.Split("\n"+text, "\n-- ")[1:] {
		name, body, _ := strings.Cut(section, " --\n")
		if !strings.Contains(name, ".") {
			if start == "" {
				start = fmt.Sprintf("start = { map = %q, x = 0, y = 0 }\n", name)
			}
			name, body = "maps/"+name+".tmx", tmx(body)
		}
		files[name] = &fstest.MapFile{Data: []byte(body)}
	}
	if manifest := files["world.toml"]; !strings.Contains(string(manifest.Data), "start =") {
		manifest.Data = append([]byte(start), manifest.Data...)
	}
	return files
}

// Field returns the rows of a map with no walls, for a sketch.
func Field(width, height int) string { return strings.Repeat(strings.Repeat(".", width)+"\n", height) }

func tmx(sketch string) string {
	var rows, objects, origin []string
	for line := range strings.Lines(sketch) {
		switch words := strings.Fields(line); len(words) {
		case 0:
		case 1:
			rows = append(rows, words[0])
		default:
			if words[0] == "origin" {
				origin = strings.Split(words[1], ",")
			} else {
				objects = append(objects, object(len(objects)+1, words))
			}
		}
	}
	infinite, tiles := 0, strings.NewReplacer(".", "0,", "#", "1,").Replace(strings.Join(rows, ""))
	if origin != nil {
		infinite, tiles = 1, fmt.Sprintf(`<chunk x=%q y=%q width="%d" height="%d">%s</chunk>`,
			origin[0], origin[1], len(rows[0]), len(rows), tiles)
	}
	return fmt.Sprintf(`<map orientation="orthogonal" width="%d" height="%d" tilewidth="1" tileheight="1" infinite="%d">
<tileset firstgid="1"/><layer name="Collision"><data encoding="csv">%s</data></layer><objectgroup>
%s</objectgroup></map>`,
		len(rows[0]), len(rows), infinite, tiles, strings.Join(objects, ""))
}

func object(id int, words []string) string {
	area := strings.Split(words[1]+",1,1", ",")
	names := map[string][]string{"warp": {"dest_map", "dest_x", "dest_y"}, "spawn": {"mob", "count"}}[words[0]]
	var properties strings.Builder
	name := ""
	if words[0] == "npc" || words[0] == "region" {
		name, words = words[2], words[:2]
	}
	for i, value := range strings.Fields(strings.ReplaceAll(strings.Join(words[2:], " "), ",", " ")) {
		fmt.Fprintf(&properties, `<property name=%q value=%q/>`, names[i], value)
	}
	return fmt.Sprintf(
		"<object id=\"%d\" name=%q class=%q x=%q y=%q width=%q height=%q><properties>%s</properties></object>\n",
		id, name, words[0], area[0], area[1], area[2], area[3], &properties)
}
