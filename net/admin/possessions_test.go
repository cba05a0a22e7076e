package admin

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
)

func TestPossessionsAreShownAsPlainLines(t *testing.T) {
	c := world.Character{
		Traits:  saved.Traits{Classes: []string{"smith"}, Pets: []saved.Pet{{Mob: "wolf", Name: "Re\x1bx"}}},
		Bag:     world.Bag{Gold: 3, Stacks: []world.Stack{{Item: "axe", Count: 1, Worn: true}}},
		Recipes: []string{"axe"}, Lessons: []saved.Lesson{{Skill: "kick", Forgotten: true}},
	}
	c.Store("bank", world.Bag{Stacks: []world.Stack{{Item: "axe", Count: 1, Instance: &saved.Instance{ID: "1-2-3"}}}})
	want := []string{
		"classes: smith", `pets: Re\x1bx`, "skills forgotten: kick", "recipes learnt: axe",
		"bag: 3 gold, 1 axe (worn)", "bank: 0 gold, 1 axe #1-2-3",
	}
	if diff := cmp.Diff(want, possessionsOf(&c).Lines()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
