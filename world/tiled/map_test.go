package tiled_test

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"errors"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world/tiled"
)

func read(text string) (*tiled.Map, error) {
	m, err := tiled.NewReader(fstest.MapFS{"a.tmx": {Data: []byte(text)}}).Read("a.tmx")
	if err == nil && len(m.Faults) > 0 {
		err = m.Faults[0]
	}
	if err == nil && len(m.Layers) > 0 {
		_, err = m.Layers[0].FlippedTiles()
	}
	return m, err
}

const head = `<map width="2" height="1" tilewidth="10" tileheight="10">` + "\n"

const jsonHead = `{"width": 2, "height": 1, "tilewidth": 10, "tileheight": 10, "layers": [` + "\n"

func TestBadMaps(t *testing.T) {
	var bomb bytes.Buffer
	w := zlib.NewWriter(&bomb)
	_, _ = w.Write(make([]byte, 1<<20))
	_ = w.Close()
	layer := func(attributes, data string) string {
		return head + `<layer name="c"><data ` + attributes + `>` + data + `</data></layer></map>`
	}
	for text, want := range map[string]string{
		"":                       `a.tmx: the file holds neither XML nor a JSON object`,
		`{"width": 2}`:           `a.tmx:1: expected a Tiled map, but found "JSON with no layers"`,
		"{\n\"layers\": [\n1,]}": `a.tmx:3: broken JSON: invalid character ']' looking for beginning of value`,
		"{\n\"layers\": [":       `a.tmx:2: broken JSON: unexpected end of JSON input`,
		"{\n\"a\": \"caf\xe9\"}": `a.tmx:2: the text is not UTF-8; save the file in that encoding`,
		`{"a":` + strings.Repeat("[", 99) + strings.Repeat("]", 99) + "}": `a.tmx:1: ` +
			`values are nested more than 64 deep`,
		jsonHead + `{"type": "tilelayer", "name": "c",` + "\n" + `"data": [1, -1]}]}`: `a.tmx:3: ` +
			`layer "c": tile 2 is "-1", which is not a tile id`,
		jsonHead + `{"type": "objectgroup", "objects": [{"x": "far"}]}]}`: `a.tmx:2: ` +
			`x must be a number, not "far"`,
		`<map infinite="1"><chunk width="1" height="1"/>` + "\n" +
			`<chunk x="-4096" width="1" height="1"/></map>`: `a.tmx:2: with this chunk the map spans 4097×1 cells, ` +
			`and a side may have 4096`,
		layer(`encoding="csv"`, `<chunk x="2" width="1" height="1">1</chunk>`): `a.tmx:2: ` +
			`layer "c" has a chunk outside the map, which is not infinite`,
		layer(`encoding="csv"`, "\n1,\r\n2\n&"): `a.tmx:5: broken XML: invalid character entity & (no semicolon)`,
		head + "<layer><data encoding='csv'>\n1,\n2</data></layer>\n<layer x='far'/></map>": `a.tmx:5: ` +
			`x must be a number, not "far"`,
		layer(`encoding="csv"`, "4294967296,1"): `a.tmx:2: layer "c": tile 1 is "4294967296", which is not a tile id`,
		`<tileset/>`:                            `a.tmx:1: expected a Tiled map, but found "tileset"`,
		`<map width="4097"/>`:                   `a.tmx:1: width must be a whole number from 1 to 4096, not "4097"`,
		head + strings.Repeat("<group>", 99999): `a.tmx:2: elements are nested more than 64 deep`,
		layer(`encoding="csv"`, "1"):            `a.tmx:2: layer "c" has 1 tiles, but the map has 2 cells`,
		layer(`encoding="csv"`, "1,x"):          `a.tmx:2: layer "c": tile 2 is "x", which is not a tile id`,
		layer(`encoding="base64" compression="zlib"`, base64.StdEncoding.EncodeToString(bomb.Bytes())): `a.tmx:2: ` +
			`layer "c" has more tiles than the map's 2 cells`,
		head + `<objectgroup><object x="NaN"/></objectgroup></map>`: `a.tmx:2: ` +
			`x must be a number, not "NaN"`,
		head + `<objectgroup><object template="t.tx"/></objectgroup></map>`: `a.tmx:2: ` +
			`cannot read the template: t.tx: file does not exist`,
	} {
		if _, err := read(text); err == nil || err.Error() != want {
			t.Errorf("%.80q: got %v, want %s", text, err, want)
		}
	}
}

func TestTilesMayBeWrittenInAnyWayThatXMLAllows(t *testing.T) {
	for _, prolog := range []string{"", "\ufeff", `<?xml version="1.0" encoding="ISO-8859-1"?>`} {
		for _, data := range []string{"12,34", "\r\n12 ,\r\n 34,", "1<!-- c -->2,3&#52;", "1<![CDATA[2,3]]>4"} {
			m, err := read(prolog + head + `<layer><data encoding="csv">` + data + `</data></layer></map>`)
			if err != nil {
				t.Fatalf("%q after %q: %v", data, prolog, err)
			}
			if tiles, _ := m.Layers[0].FlippedTiles(); !cmp.Equal(tiles, []uint32{12, 34}) {
				t.Errorf("%q after %q gives %v", data, prolog, tiles)
			}
		}
	}
}

func TestShapes(t *testing.T) {
	for object, want := range map[string][2]tiled.Point{
		`x="10" y="20" width="30" height="5">`:                  {{10, 20}, {40, 25}},
		`x="10" y="20" width="30" height="5" gid="1">`:          {{10, 15}, {40, 20}},
		`x="10" y="20" width="30" height="5" rotation="90">`:    {{5, 20}, {10, 50}},
		`x="10" y="20" width="30" height="4"><ellipse/>`:        {{10, 20}, {40, 24}},
		`x="10" y="20"><polygon points="0,0 -5,3 7.5,-2.5"/>`:   {{5, 17.5}, {17.5, 23}},
		`x="10" y="20" width="30" height="4"><capsule/>`:        {{10, 20}, {40, 24}},
		`x="10" y="20" width="30" height="4" gid="2147483653">`: {{-5, 18}, {25, 22}},
		`x="10" y="20"><point/>`:                                {{10, 20}, {10, 20}},
	} {
		m, err := read(head + `<tileset firstgid="5" objectalignment="center"/><objectgroup><object ` +
			object + "</object></objectgroup></map>")
		if err != nil {
			t.Fatal(err)
		}
		if least, most := m.Objects[0].Shape.Bounds(); [2]tiled.Point{least, most} != want {
			t.Errorf("%s spans %v to %v, want %v", object, least, most, want)
		}
	}
}

func TestAnObjectInheritsFromItsTemplateAndThenItsTile(t *testing.T) {
	m, err := tiled.NewReader(fstest.MapFS{
		"a.tmx": {Data: []byte(head + `<objectgroup><object template="t/door.tj"><properties>
			<property name="dest" type="class"><properties><property name="x" value="1"/></properties></property>
</properties></object></objectgroup></map>`)},
		"t/door.tj": {Data: []byte(`{"tileset": {"firstgid": 1, "source": "old.json"},
			"object": {"gid": 3,
"properties": [{"name": "dest", "value": {"x": 2, "y": 3}},
{"name": "keys", "value": [{"value": "red"}]}]}}`)},
		"t/old.json": {Data: []byte(`{"tiles": {"2": {"type": "warp"}}, "tileproperties": {"2": {"locked": true}}}`)},
	}).Read("a.tmx")
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{"class": m.Objects[0].TileClass}
	want := map[string]string{"class": "warp", "dest.x": "1", "dest.y": "3", "keys.1": "red", "LOCKED": "true"}
	for name := range want {
		if value, ok := m.Objects[0].Properties.Get(name); ok {
			got[name] = value
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func FuzzAMap(f *testing.F) {
	f.Add(head + `<tileset firstgid="1" tilewidth="4" tileheight="4">
<tile id="0" class="a"><objectgroup><object width="3" height="2"><ellipse/></object>
</objectgroup></tile></tileset>
		<group offsetx="1">
<layer><data encoding="base64" compression="zlib">eJxjZGBgYARiAAAYAAM=</data></layer>
<layer><data><tile gid="1"/><tile/></data></layer></group>
		<objectgroup><object gid="1" template="a.tmx"/>
<object rotation="9"><polygon points="0,0 1,2 3,0"/>
<properties><property name="a" value="1"/></properties></object></objectgroup></map>`)
	f.Add(`<map infinite="1" tilewidth="1" tileheight="1">` +
		`<layer><data encoding="csv"><chunk x="-2" y="0" width="2" height="1">1,2</chunk></data></layer></map>`)
	f.Add(jsonHead + `{"type": "tilelayer", "data": [1, 2]},
{"type": "objectgroup", "objects": [{"polygon": [{"x": 1, "y": 2}], "properties": {"a": [{"value": 1}]}}]}],
		"tilesets": [{"firstgid": 1, "image": "a.png", "columns": 2, "tiles": {"0": {"type": "a"}}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		m, err := tiled.NewReader(fstest.MapFS{"a.tmx": {Data: []byte(text)}}).Read("a.tmx")
		if fault, ok := errors.AsType[*tiled.Error](err); err != nil {
			if !ok || fault.File == "" {
				t.Errorf("%v names no place", err)
			}
			return
		}
		for _, layer := range m.Layers {
			if tiles, err := layer.FlippedTiles(); err == nil && len(tiles) != m.Width*m.Height {
				t.Errorf("a map of %d×%d has %d tiles", m.Width, m.Height, len(tiles))
			}
		}
		for _, o := range m.Objects {
			o.Shape.Bounds()
		}
		if tile, ok := m.Tile(1); ok {
			details, _ := tile.Details()
			place, err := m.Place(1)
			for _, shape := range details.Shapes {
				if least, most := place.Move(shape).Bounds(); err == nil && math.IsNaN(most.X-least.X+most.Y-least.Y) {
					t.Errorf("a shape spans %v to %v", least, most)
				}
			}
		}
	})
}
