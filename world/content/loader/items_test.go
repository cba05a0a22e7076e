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
		`error items.toml:1: item "Gold" is already defined in the server`,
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
