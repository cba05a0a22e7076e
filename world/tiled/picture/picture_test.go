package picture_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"io"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world/tiled"
	"github.com/tickhold/tickhold/world/tiled/picture"
)

// The pixels are tested in a browser, by art.test.js and rasterizer.test.js in net/web/tests.

const sheet = `<image source="a.png" width="32" height="16"/>`

func tileset(attributes, inside string) string {
	return `<tileset firstgid="1" tilewidth="16" tileheight="16" ` + attributes + `>` + inside + `</tileset>`
}

func layer(attributes, inside string) string {
	return `<layer ` + attributes + `>` + inside + `<data encoding="csv">1,2</data></layer>`
}

func draw(value string) string {
	return `<properties><property name="Draw" value="` + value + `"/></properties>`
}

func folder(tmx string) fstest.MapFS {
	var sheet bytes.Buffer
	_ = png.Encode(&sheet, image.NewGray(image.Rect(0, 0, 32, 16)))
	return fstest.MapFS{
		"a.png": {Data: sheet.Bytes()}, "text.png": {Data: []byte("text")}, "folder.png/x": {},
		"m.tmx": {Data: []byte(tmx)},
		"p.tiled-project": {Data: []byte(`{"propertyTypes": [{"name": "Roof", "type": "class", "useAs": ["layer"],
			"members": [{"name": "draw", "type": "string", "value": "over"}]}]}`)},
	}
}

var source = picture.Source{
	File: "m.tmx", Project: "p.tiled-project", Markers: []string{"npc", ""}, SkipProperty: "ignore",
}

// read returns the picture of a map of two cells. Its parts begin on line 2.
func read(attributes string, parts ...string) *picture.Picture {
	return picture.Read(folder(`<map width="2" height="1" tilewidth="16" tileheight="16" `+attributes+">\n"+
		strings.Join(parts, "\n")+`</map>`), source)
}

func TestALayerStandsWhereItsPropertyItsNameOrTheLayerBelowSays(t *testing.T) {
	named := func(names ...string) (layers string) {
		for _, name := range names {
			layers += layer(`name="`+name+`"`, "")
		}
		return layers
	}
	for layers, want := range map[string]string{
		named("Ground", "Overworld", "Above ground", "Cover", "Foreground"): "under under under under under",
		named("Ground1", "FRINGE", "Decor", "Over 2", "Clouds"):             "under sorted sorted over over",
		named("Ground", "Above Player"):                                     "under over",
		named("Over", "Decor"):                                              "under under",

		named("Ground", "Over") + layer(`name="Over2"`, draw(" Under ")) + named("Decor"): "under over under under",
		named("Ground") + `<group name="Over">` + named("a", "Fringe") + `</group>`:       "under over sorted",
		named("Ground") + `<group>` + draw("sorted") + named("Over") + `</group>`:         "under sorted",
		named("Ground") + layer(`name="Over" visible="0"`, "") + named("Clouds"):          "under over",
		named("Ground") + layer(`class="Roof"`, ""):                                       "under over",
	} {
		var got []string
		for _, l := range read("", tileset("", sheet), layers).Layers {
			got = append(got, string(l.Depth))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %s, want %s, for\n%s", got, want, layers)
		}
	}
}

func TestTileObjectsThatOnlyMarkAPlaceAreNotDrawn(t *testing.T) {
	p := read("", tileset("", sheet+`<tile id="1" class="NPC"/>`), `<objectgroup>
		<object gid="1" x="1"/> <object gid="1" x="2" class="npc"/> <object gid="2" x="3"/>
		<object gid="2" x="4" class="warp"/> <object x="5" width="9" height="9"/>
		<object gid="1" x="6"><properties><property name="ignore" value="true"/></properties></object></objectgroup>`)
	if diff := cmp.Diff([]picture.Object{{Sprite: 1, X: 1}, {Sprite: 2, X: 4}}, p.Layers[0].Objects); diff != "" {
		t.Error(diff)
	}
}

func TestAFaultIsNamedAndTheRestIsDrawn(t *testing.T) {
	plain, tiles := tileset("", sheet), layer("", "")
	image := func(attributes string) string { return tileset("", `<image `+attributes+`/>`) }
	animated := func(frame string) string {
		return tileset("", sheet+`<tile id="0"><animation><frame `+frame+`/></animation></tile>`)
	}
	for _, c := range []struct {
		settings, tileset, layer, want string
		sprites                        int
	}{
		{`backgroundcolor="blue"`, plain, tiles, `1: backgroundcolor must be a colour`, 2},
		{`renderorder="down"`, plain, tiles, `1: renderorder must be one of ["right-down"`, 2},
		{`parallaxoriginx="NaN"`, plain, tiles, `1: parallaxoriginx must be a number`, 2},
		{"", tileset(`fillmode="fit"`, sheet), tiles, `2: fillmode must be one of`, 2},
		{"", plain, layer(`tintcolor="#12"`, ""), `3: tintcolor must be a colour`, 2},
		{"", plain, layer(`parallaxx="Inf"`, ""), `3: parallaxx must be a number`, 2},
		{"", plain, layer(`name="a"`, draw("ovre")), `3: the property "draw" of the layer "a" must be "under", ` +
			`"sorted" or "over", not "ovre"; did you mean "over"?`, 2},
		{"", image(`source="a.png" trans="pink"`), tiles, `2: trans must be a colour`, 2},
		{"", image(`source="a.png" width="64"`), tiles, `2: the image "a.png" is 32 pixels wide, and was 64`, 2},
		{"", image(`source="text.png"`), tiles, `2: the image "text.png" is damaged`, 2},
		{"", image(`source="a.svg"`), tiles, `2: the image "a.svg" is not drawn; save it as PNG`, 0},
		{"", image(`source="folder.png"`), tiles, `2: the image "folder.png" cannot be read`, 0},
		{"", tileset("", `<image><data/></image>`), tiles, `2: an image that is embedded`, 0},
		{"", tileset(`columns="1"`, sheet), tiles, `2: m.tmx uses tiles that lie outside the image "a.png"`, 1},
		{"", tileset("", sheet+`<tileoffset x="5000"/>`), tiles, `3: the layer "" has tiles that reach over`, 2},
		{"", animated(`tileid="-1" duration="5"`), tiles, `2: a frame of tile 0 must name a tile`, 2},
		{"", animated(`tileid="1" duration="long"`), tiles, `2: duration must be a number`, 2},
	} {
		p := read(c.settings, c.tileset, c.layer)
		named := len(p.Faults) == 1 && strings.HasPrefix(p.Faults[0].Error(), "m.tmx:"+c.want)
		if !named || len(p.Sprites) != c.sprites {
			t.Errorf("got %d sprites and %q, want %d and %s", len(p.Sprites), p.Faults, c.sprites, c.want)
		}
		if _, err := json.Marshal(p); err != nil {
			t.Errorf("%s: %v", c.want, err)
		}
	}
}

func TestAnImageGivesItsOwnSizeIfTheTilesetHasNone(t *testing.T) {
	p := read("", tileset("", `<image source="a.png"/>`), layer("", ""))
	if got := p.Sprites[1][0].Part; got != [4]int{16, 0, 16, 16} || len(p.Faults) > 0 {
		t.Errorf("the second tile is %v, with the faults %v", got, p.Faults)
	}
}

func TestAnAnimationStopsAtAFrameThatLastsNoTime(t *testing.T) {
	p := read("", tileset("", sheet+`<tile id="0"><animation><frame tileid="0" duration="9"/>
		<frame tileid="1" duration="0"/></animation></tile>`), layer("", ""))
	want := [][]picture.Frame{{{Part: [4]int{16, 0, 16, 16}, Matrix: tiled.Matrix{1, 0, 0, 1, 0, 0}}}}
	if diff := cmp.Diff(want, p.Sprites); diff != "" {
		t.Error(diff)
	}
}

func wideMap(width, height int, gidAt func(x, y int) int) fstest.MapFS {
	var cells strings.Builder
	for i := range width * height {
		fmt.Fprintf(&cells, "%d,", gidAt(i%width, i/width))
	}
	return folder(fmt.Sprintf(`<map width="%d" height="%d" tilewidth="16" tileheight="16">%s
		<layer><data encoding="csv">%s</data></layer></map>`, width, height, tileset("", sheet), &cells))
}

func TestChunksHoldEveryCellOnce(t *testing.T) {
	const width, height = 300, 130
	gidAt := func(x, y int) int {
		if x >= width || y >= height || x/128 == 1 {
			return 0
		}
		return (1 + x + 2*y) % 3 // the tiles first occur in their own order, so their sprites have the same numbers
	}
	p := picture.Read(wideMap(width, height, gidAt), source)
	for chunk := range 6 {
		column, row := chunk%3, chunk/3
		layers, ok := p.Chunk(column, row)
		if !ok || (layers[0] == nil) != (column == 1) {
			t.Fatalf("chunk %d,%d is %v, %v", column, row, layers, ok)
		}
		if column == 1 {
			continue
		}
		packed, err := zlib.NewReader(bytes.NewReader(layers[0]))
		if err != nil {
			t.Fatal(err)
		}
		cells, _ := io.ReadAll(packed)
		for i := range p.ChunkSide * p.ChunkSide {
			x, y := column*p.ChunkSide+i%p.ChunkSide, row*p.ChunkSide+i/p.ChunkSide
			if got := int(binary.LittleEndian.Uint32(cells[4*i:])); got != gidAt(x, y) {
				t.Fatalf("(%d, %d) has the sprite %d, want %d", x, y, got, gidAt(x, y))
			}
		}
	}
}

func BenchmarkReadTheLargestMap(b *testing.B) {
	files := wideMap(tiled.MaxSide, tiled.MaxSide, func(x, y int) int { return 1 + (x*x+y*y)/7%2 })
	b.ReportAllocs()
	for b.Loop() {
		picture.Read(files, source)
	}
}
