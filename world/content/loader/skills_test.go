package loader_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/worldtest"
)

func TestMistakesInSkillsAndMapRulesNameTheirPlace(t *testing.T) {
	_, report := loader.Load(worldtest.Files(`
-- world.toml --
[map.town]
private = true
[map.dne]
pvp = true
[map.den]
private = true
entrance = { map = "den", x = 0, y = 0 }
[map.cave]
entrance = { map = "town", x = 0, y = 0 }
-- skills.toml --
[a]
heals = 5
range = 1
[b]
affects = "friends"
min_damage = 1
[c]
[d]
range = 1
buff = { speed = 2 }
[e]
range = 1
cost = 9000
-- cast.lua --
game.on("cast", "f", print)
-- town --
..
-- cave --
..
-- den --
..`))
	want := []string{
		`error skills.toml:10: d.buff.lasts is missing`,
		`error skills.toml:1: a: a skill that heals needs affects = "friends"`,
		`error skills.toml:4: b: a skill with affects = "friends" cannot hurt`,
		`error skills.toml:7: c: a skill for enemies needs a range or a radius; ` +
			`for one that is cast on oneself, write affects = "friends"`,
		`warning skills.toml:11: e: no character will ever have the level or the mana to cast it`,
		`error world.toml:9: the map "cave" has an entrance, which needs private = true`,
		`error world.toml:4: there is no map "dne"; did you mean "den"?`,
		`error world.toml:2: the map "town" has the world's start, so it cannot be private`,
		`error world.toml:8: the entrance of "den" is on the private map "den"; it must be outside`,
		`error cast.lua:1: there is no skill "f"; did you mean "a"?`,
	}
	if diff := cmp.Diff(want, problems(report)); diff != "" {
		t.Errorf("problems (-want +got):\n%s", diff)
	}
}

func TestTheRulesOfEachMap(t *testing.T) {
	w := worldtest.Sketch(t, `
-- world.toml --
[player]
pvp = true
[map.TOWN]
PvP = false
[map.den]
private = true
[map.lair]
private = true
[map.cell]
private = true
[map.vault]
private = true
entrance = { map = "town", x = 2, y = 0 }
-- town --
...
-- den --
..
warp 0,0 town 1,0
-- lair --
..
warp 0,0 den 1,0
-- cell --
.
-- vault --
.`)
	var got []string
	for _, m := range w.Maps {
		got = append(got, fmt.Sprint(m.Name, " ", m.PvP))
		if m.Private {
			got[len(got)-1] += fmt.Sprint(" ", w.Maps[m.Entrance.Map].Name, " ", m.Entrance.X)
		}
	}
	wantMaps := []string{"cell true town 0", "den true town 1", "lair true town 1", "town false", "vault true town 2"}
	if diff := cmp.Diff(wantMaps, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
