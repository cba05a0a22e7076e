package loader_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/worldtest"
)

func TestMistakesInItemsNameTheirPlace(t *testing.T) {
	w, report := loader.Load(worldtest.Files(`
-- world.toml --
[economy]
bag_slots = 1
kit = [{ item = "Sword", count = 2 }]
-- items.toml --
[Gold]
[sword]
damage = 3
[hat]
slot = "head"
stack = 2
-- mobs.toml --
[rat]
loot = [{ item = "swrod" }, { item = "gold", count = 5, max = 2 }]
-- town --
..`))
	want := []string{
		`error items.toml:1: item "Gold" is built in; remove this table`,
		`error items.toml:4: hat: an item that is worn cannot stack`,
		`error items.toml:2: sword: health, damage, regen and reach need a slot to be worn in`,
		`error world.toml:4: the kit takes 2 slots, and a bag has 1`,
		`error mobs.toml:2: there is no item "swrod"; did you mean "sword"?`,
		`error mobs.toml:2: gold: max (2) is below count (5)`,
	}
	if diff := cmp.Diff(want, problems(report)); diff != "" || w != nil {
		t.Errorf("problems (-want +got):\n%s", diff)
	}
}

func TestABrokenItemFileIsOneProblem(t *testing.T) {
	_, report := loader.Load(worldtest.Files(
		"-- items.toml --\n[sword\n-- mobs.toml --\n[rat]\nloot = [{ item = \"sword\" }]\n-- town --\n..",
	))
	if got := problems(report); len(got) != 1 || report.Problems[0].File != "items.toml" {
		t.Errorf("problems: %q", got)
	}
}

func TestMistakesInGearRecipesAndContainersNameTheirPlace(t *testing.T) {
	_, report := loader.Load(worldtest.Files(`
-- items.toml --
[arrow]
stack = 20
durability = 3
[bow]
slot = "hand"
ammo = "arow"
rolls = { damage = { min = 3, max = 1 }, helth = { min = 1, max = 2 } }
[cup]
fragile = true
[dart]
binds = "equip"
-- recipes.toml --
[arrow]
takes = [{ item = "cup" }]
makes = [{ item = "arrow", count = 1000 }]
tool = "cup"
station = "anvil"
qualities = [{ name = "Fine", requires = { classes = ["smith"] } }]
[nothing]
makes = []
-- containers.toml --
[bank]
npcs = ["banker"]
everywhere = true
-- town --
..`))
	want := []string{
		`error items.toml:3: arrow: an item with durability cannot stack; remove one of the two`,
		`error items.toml:7: damage: min (3) is above max (1)`,
		`error items.toml:7: there is no stat "helth"; did you mean "health"?`,
		`error items.toml:8: cup: fragile and wears_on need a durability, such as durability = 100`,
		`error items.toml:10: dart: plus, times, rolls, ammo, binds = "equip" and wearing on blows or hits ` +
			`need a slot to be worn in, such as slot = "weapon"`,
		`error containers.toml:3: bank is open everywhere, so it takes no npcs or objects`,
		`error recipes.toml:3: what it makes needs 50 slots, and a bag has 24; raise the stack of an item`,
		`error recipes.toml:5: there is no object "anvil"`,
		`error recipes.toml:4: arrow: a tool is not used up, so "cup" cannot be in takes too`,
		`error recipes.toml:6: there is no class "smith"`,
		`error recipes.toml:6: arrow: only an item that does not stack can have a quality, ` +
			`and every product of this recipe stacks; remove stack from the item`,
		`error recipes.toml:8: nothing makes nothing; write makes = [{ item = "..." }]`,
		`error items.toml:6: there is no item "arow"; did you mean "arrow"?`,
		`error containers.toml:2: there is no npc "banker"`,
	}
	if diff := cmp.Diff(want, problems(report)); diff != "" {
		t.Errorf("problems (-want +got):\n%s", diff)
	}
}
