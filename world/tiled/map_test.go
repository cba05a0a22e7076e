package tiled_test

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world/tiled"
	"github.com/tickhold/tickhold/world/worldtest"
)

func TestOutsideMaps(t *testing.T) {
	reader := tiled.NewReader(os.DirFS(worldtest.Shared(t, "tiled")))
	want := map[string][]string{}
	for _, row := range worldtest.Table(t, "tiled/layers.tsv") {
		want[row["file"]] = append(want[row["file"]], row["nonempty"]+" "+row["gid_sum"])
	}
	read := 0
	for _, row := range worldtest.Table(t, "tiled/expected.tsv") {
		file := row["file"]
		m, err := reader.Read(file)
		if !strings.HasSuffix(file, ".tmx") || row["orientation"] != "orthogonal" || row["infinite"] != "0" {
			if err == nil {
				t.Errorf("%s was not refused", file)
			}
			continue
		}
		if err != nil {
			t.Error(err)
			continue
		}
		var got []string
		for _, layer := range m.Layers {
			tiles, err := layer.Tiles()
			if err != nil {
				t.Error(err)
			}
			count, sum := 0, 0
			for _, gid := range tiles {
				count, sum = count+int(min(gid, 1)), sum+int(gid)
			}
			got = append(got, fmt.Sprint(count, sum))
		}
		if diff := cmp.Diff(want[file], got); diff != "" || strconv.Itoa(len(m.Objects)) != row["objects"] {
			t.Errorf("%s has %d objects, want %s; layers (-want +got):\n%s", file, len(m.Objects), row["objects"], diff)
		}
		read++
	}
	if read < 40 {
		t.Errorf("read only %d maps", read)
	}
}

func read(text string) (*tiled.Map, error) {
	m, err := tiled.NewReader(fstest.MapFS{"a.tmx": {Data: []byte(text)}}).Read("a.tmx")
	if err == nil && len(m.Layers) > 0 {
		_, err = m.Layers[0].Tiles()
	}
	return m, err
}

const head = `<map width="2" height="1" tilewidth="10" tileheight="10">` + "\n"

func TestBadMaps(t *testing.T) {
	var bomb bytes.Buffer
	w := zlib.NewWriter(&bomb)
	_, _ = w.Write(make([]byte, 1<<20))
	_ = w.Close()
	layer := func(attributes, data string) string {
		return head + `<layer name="c"><data ` + attributes + `>` + data + `</data></layer></map>`
	}
	for text, want := range map[string]string{
		"":                                      `a.tmx: the file holds no XML`,
		`{"width": 2}`:                          `a.tmx:1: the file is JSON; save it from Tiled in the XML format`,
		`<tileset/>`:                            `a.tmx:1: expected a Tiled <map>, but found <tileset>`,
		`<map width="4097"/>`:                   `a.tmx:1: width must be a whole number from 1 to 4096, not "4097"`,
		head + strings.Repeat("<group>", 99999): `a.tmx:2: elements are nested more than 64 deep`,
		layer(`encoding="csv"`, "1"):            `a.tmx:2: layer "c" has 1 tiles, but the map has 2 cells`,
		layer(`encoding="csv"`, "1,x"):          `a.tmx:2: layer "c": tile 2 is "x", which is not a tile id`,
		layer(`encoding="base64" compression="zlib"`, base64.StdEncoding.EncodeToString(bomb.Bytes())): `a.tmx:2: layer "c" has more tiles than the map's 2 cells`,
		head + `<objectgroup><object x="NaN"/></objectgroup></map>`:                                    `a.tmx:2: x must be a number, not "NaN"`,
		head + `<objectgroup><object template="t.tx"/></objectgroup></map>`:                            `a.tmx:2: cannot read the template: t.tx: file does not exist`,
	} {
		if _, err := read(text); err == nil || err.Error() != want {
			t.Errorf("%.80q: got %v, want %s", text, err, want)
		}
	}
}

func TestShapes(t *testing.T) {
	for object, want := range map[string][2]tiled.Point{
		`x="10" y="20" width="30" height="5">`:                {{10, 20}, {40, 25}},
		`x="10" y="20" width="30" height="5" gid="1">`:        {{10, 15}, {40, 20}},
		`x="10" y="20" width="30" height="5" rotation="90">`:  {{5, 20}, {10, 50}},
		`x="10" y="20" width="30" height="4"><ellipse/>`:      {{10, 20}, {40, 24}},
		`x="10" y="20"><polygon points="0,0 -5,3 7.5,-2.5"/>`: {{5, 17.5}, {17.5, 23}},
		`x="10" y="20"><point/>`:                              {{10, 20}, {10, 20}},
	} {
		m, err := read(head + "<objectgroup><object " + object + "</object></objectgroup></map>")
		if err != nil {
			t.Fatal(err)
		}
		if least, most := m.Objects[0].Shape.Bounds(); [2]tiled.Point{least, most} != want {
			t.Errorf("%s spans %v to %v, want %v", object, least, most, want)
		}
	}
}
