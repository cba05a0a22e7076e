package loader_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world/content/loader"
)

func TestCheckNamesEachMissingImageOnce(t *testing.T) {
	const (
		tmx = `<map width="2" height="1" tilewidth="8" tileheight="8"><tileset firstgid="1" source="t.tsx"/>
			<layer tintcolor="red"><data encoding="csv">1,1</data></layer>
			<imagelayer><image source="sky.bmp"/></imagelayer>
			<imagelayer visible="0"><image source="sketch.png"/></imagelayer></map>`
		tint = `a.tmx:2: tintcolor must be a colour of the form #RRGGBB or #AARRGGBB, not "red"`
	)
	for name, c := range map[string]struct {
		settings, image string
		want            []string
	}{
		"one is missing": {"", "SKY.bmp", []string{tint, `t.tsx:1: the image "tiles.png" does not exist, ` +
			`so what uses it is not drawn; add it, or correct its path in Tiled`}},
		"all are missing": {"", "other.bmp", []string{tint, `t.tsx:1: the image "tiles.png" does not exist, ` +
			`nor does any other of the maps, so the page draws only their walls; ` +
			`add the images, or write images = false under [tiled.maps] in world.toml`}},
		"none are wanted": {"tiled.maps.images = false", "other.bmp", nil},
	} {
		files := fstest.MapFS{
			"world.toml": {Data: []byte("start = { map = \"a\", x = 0, y = 0 }\n" + c.settings)},
			"t.tsx":      {Data: []byte(`<tileset tilewidth="8" tileheight="8"><image source="tiles.png"/></tileset>`)},
			"a.tmx":      {Data: []byte(tmx)},
			"b.tmx":      {Data: []byte(strings.Replace(tmx, `tintcolor="red"`, "", 1))},
			c.image:      {},
		}
		var got []string
		for _, p := range loader.Check(files).Problems {
			if !strings.Contains(p.Message, "cannot be reached") {
				got = append(got, p.String())
			}
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		if _, report := loader.Load(files); len(report.Problems) > 0 {
			t.Errorf("%s: loading reports %v", name, report.Problems)
		}
	}
}
