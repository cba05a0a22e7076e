package content_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/worldtest"
)

func TestMistakesInOldNames(t *testing.T) {
	for _, c := range []struct{ files, want string }{
		{"-- items.toml --\n[a]\n[b]\nwas = ['A']",
			`items.toml:3: b lists "A" in "was", but the world still has the item "a"`},
		{"-- items.toml --\n[a]\nwas = ['gold']", `items.toml:2: a lists "gold" in "was", but the world still`},
		{"-- mobs.toml --\n[a]\nwas = ['c']\n[b]\nwas = ['c']", `mobs.toml:4: a and b both list "c" in "was"`},
		{"-- npcs.toml --\n[a]\nwas = ['']", `npcs.toml:2: a: was has an empty name`},
		{"-- items.toml --\n[a]\nwas = 'b'", `items.toml:2: a.was must be a list`},
		{"-- cave --\n..\n-- world.toml --\nmap.cave.was = ['town']", `world.toml:2: cave lists "town" in "was"`},
		{"-- world.toml --\nremoved.maps = ['Town']",
			`world.toml:2: the map "town" is listed as removed, but the world has it`},
		{"-- world.toml --\nremoved.items = ['b']\n-- items.toml --\n[a]\nwas = ['b']",
			`but a lists it in "was"`},
	} {
		w, report := loader.Load(worldtest.Files("-- town --\n..\n" + c.files))
		if got := fmt.Sprint(report.Problems); w != nil || !strings.Contains(got, c.want) {
			t.Errorf("%q gave %s, want %s", c.files, got, c.want)
		}
	}
}

// editions returns the worlds that one realm runs in turn.
func editions(t *testing.T, sketches ...string) (worlds []*content.World) {
	var previous *content.Identity
	for _, sketch := range sketches {
		w := worldtest.Sketch(t, sketch)
		w.Succeed(previous)
		worlds, previous = append(worlds, w), w.Identity("")
	}
	return worlds
}

func TestARealmRemembersRenames(t *testing.T) {
	var sketches []string
	for _, items := range []string{
		"[a]", "[b]\nwas = ['a']", "[b]\nwas = ['a']\n[x]",
		"[c]\nwas = ['b']\n[a]", "[c]\n[d]\nwas = ['a']", "[a]\nwas = ['c']\n[d]",
	} {
		sketches = append(sketches, "-- town --\n..\n-- items.toml --\n"+items)
	}
	worlds := editions(t, sketches...)
	var got []any
	for _, w := range worlds[3:] {
		got = append(got, w.Edition(), w.CurrentName("item", "a", 0), w.CurrentName("item", "a", worlds[3].Edition()))
	}
	if want := "[2 c a 3 c d 4 a d]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestAMapKeepsItsSavesWhenAnotherTakesOrFreesItsName(t *testing.T) {
	const one = "-- town --\n..\n-- north/inn --\n..\n-- world.toml --\nmaps = ['**/*.tmx']\n"
	worlds := editions(t, one, one+"-- south/inn --\n..", one)
	if m := worlds[1].CurrentMap("Inn", 0); m == nil || m.Name != "maps/north/inn" {
		t.Errorf("inn became %+v", m)
	}
	if m := worlds[2].CurrentMap("maps/north/inn", worlds[1].Edition()); m == nil || m.Name != "inn" {
		t.Errorf("maps/north/inn became %+v", m)
	}
	if m := worlds[2].CurrentMap("maps/south/inn", worlds[1].Edition()); m != nil {
		t.Errorf("maps/south/inn became %s", m.Name)
	}
}

func TestOldNamesMakeAWorldTheSame(t *testing.T) {
	before := worldtest.Sketch(t, "-- town --\n..\n-- items.toml --\n[a]\n[b]\n[c]").Identity("")
	for items, want := range map[string]bool{"[x]\n[y]\n[z]": false, "[x]\nwas = ['a']\n[y]\nwas = ['b']\n[z]": true} {
		after := worldtest.Sketch(t, "-- city --\n...\n-- items.toml --\n"+items).Identity("")
		if got := before.Related(after); got != want {
			t.Errorf("%q: got %t", items, got)
		}
	}
}
