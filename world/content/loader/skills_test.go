package loader_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world/content"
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

func TestMistakesInTheEffectsOfSkillsNameTheirPlace(t *testing.T) {
	_, report := loader.Load(worldtest.Files(`
-- items.toml --
[arrow]
-- skills.toml --
[a]
range = 1
uses = [{ item = "arow" }, { item = "arrow" }, { item = "Arrow" }]
requires.classes = ["mage"]
[b]
range = 1
damage_plus = "2 * manna"
buff = { lasts = "1s", plus.sped = 1, hurts_plus = "1 +" }
[c]
affects = "friends"
root = "1s"
[d]
radius = 1
projectile.speed = 5
[e]
range = 1
stun = "1s"
[f]
range = 1
heals_plus = "level"
[g]
range = 1
projectile.look = "arrow"
-- town --
..`))
	want := []string{
		`error skills.toml:23: g.projectile.speed is missing`,
		`error skills.toml:4: there is no class "mage"`,
		`error skills.toml:3: there is no item "arow"; did you mean "arrow"?`,
		`error skills.toml:3: a uses "arrow" twice; give it one entry with a count`,
		`error skills.toml:8: there is no stat "sped"; did you mean "speed"?`,
		`error skills.toml:7: b: damage_plus = "2 * manna": there is no stat "manna"; did you mean "mana"?`,
		`error skills.toml:8: b: buff.hurts_plus = "1 +": it cannot be read from character 4 on; a formula has only ` +
			`numbers, names, + - * /, brackets, min(a, b), max(a, b), floor(a) and sqrt(a)`,
		`error skills.toml:9: c: stun, root, push and projectile need affects = "enemies"`,
		`error skills.toml:14: d: a projectile needs a range, which is how far it flies`,
		`warning skills.toml:17: e: its stun (1s) lasts until it can be cast again, so its target may never act; ` +
			`give it a longer cooldown`,
		`error skills.toml:18: f: a skill that heals needs affects = "friends"`,
	}
	if diff := cmp.Diff(want, problems(report)); diff != "" {
		t.Errorf("problems (-want +got):\n%s", diff)
	}
}

func TestTheSkillbookMustFitInAFrame(t *testing.T) {
	for description, want := range map[int]int{0: 0, 200: 1} {
		text := "-- town --\n..\n-- skills.toml --\n"
		for i := range content.MaxSkills {
			text += fmt.Sprintf("%060d = { range = 32, radius = 32, cost = 100, cooldown = '720h', description = %q }\n",
				i, strings.Repeat("x", description))
		}
		_, report := loader.Load(worldtest.Files(text))
		if got := problems(report); len(got) != want || want > 0 && !strings.Contains(got[0], "shorten some descriptions") {
			t.Errorf("with descriptions of %d bytes, got %q", description, got)
		}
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
