package loader_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/worldtest"
)

func TestCheckFindsWarpsThatArriveInsideWarps(t *testing.T) {
	const effect = ", which fires only after a step off it and back; "
	expectProblems(t, `
-- town --
......
......
warp 1,0 cave 2,0
warp 3,0 cave 3,0
warp 4,0,2,1 town 5,0
warp 0,1 closet 0,0
warp 2,1 cave 4,0
-- cave --
.#...
warp 2,0 town 0,0
warp 4,0 nowhere 0,0
-- closet --
.
warp 0,0 town 0,0
`,
		`warning maps/cave.tmx:4: warp (object 2) is switched off: it leads to "nowhere", which is not a map; `+
			`the nearest valid name is "town"`,
		`warning maps/town.tmx:3: warp (object 1) arrives at (2, 0) of "cave", inside warp (object 1) of `+
			`maps/cave.tmx:3`+effect+`(3, 0) is outside it`,
		`warning maps/town.tmx:5: warp (object 3) arrives at (5, 0) of "town", inside warp (object 3) of `+
			`maps/town.tmx:5`+effect+`(5, 1) is outside it`,
		`warning maps/town.tmx:6: warp (object 4) arrives at (0, 0) of "closet", inside warp (object 1) of `+
			`maps/closet.tmx:3`+effect+`move one of them`,
	)
}

// overlay is a folder with one file replaced.
type overlay struct {
	fs.FS
	edited fstest.MapFS
}

func (o overlay) Open(name string) (fs.File, error) {
	if o.edited[name] != nil {
		return o.edited.Open(name)
	}
	return o.FS.Open(name)
}

func TestManaHasOnlyTheArrivalThatIsPlanted(t *testing.T) {
	mana := loader.Folder(worldtest.Shared(t, "mana"))
	var door map[string]string
	for _, row := range worldtest.Table(t, "mana/warps.tsv") {
		if row["lands_on_warp"] == "1" {
			t.Fatalf("the table has a warp that arrives inside another: %v", row)
		}
		if row["map"] == "009-1" && row["status"] == "ok" && row["w"]+row["h"] == "11" {
			door = row
		}
	}
	const file = "maps/009-2.tmx"
	text, err := fs.ReadFile(mana, file)
	if err != nil {
		t.Fatal(err)
	}
	planted := fmt.Sprintf(`<objectgroup><object name="planted" type="warp" width="3200" height="3200"><properties>
<property name="dest_map" value="009-1"/><property name="dest_x" value=%q/><property name="dest_y" value=%q/>
</properties></object></objectgroup></map>`, door["x"], door["y"])
	edited := fstest.MapFS{file: {Data: []byte(strings.Replace(string(text), "</map>", planted, 1))}}
	found := 0
	for _, p := range loader.Check(overlay{mana, edited}).Problems {
		switch {
		case !strings.Contains(p.Message, " arrives at "):
		case strings.HasPrefix(p.Message, `warp "planted"`) && strings.Contains(p.Message, "(object "+door["id"]+")"):
			found++
		case !strings.Contains(p.Message, `inside warp "planted"`):
			t.Errorf("a false alarm: %s", p)
		}
	}
	if found != 1 {
		t.Errorf("the planted warp was reported %d times", found)
	}
}
