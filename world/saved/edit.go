package saved

import (
	"slices"

	"github.com/tickhold/tickhold/world/content"
)

// Edits is what following a world has done to a character.
type Edits struct {
	// Renamed is in its bag, and RenamedStored in its other containers.
	Renamed, RenamedStored []RenamedGoods
	TakenOff               []*content.Item
	Steps                  []StepChange
}

// FollowKinds gives c's items, skills and quests the names and the rules that they have in w. The caller must book
// what was renamed. A character that comes from a later edition, on a node that has reloaded first, stays as it is.
func (c *Character) FollowKinds(w *content.World) (edits Edits) {
	if c.Edition > w.Edition() {
		return edits
	}
	c.followTraits(w)
	c.followItems(w, &edits)
	edits.Steps = c.followQuests(w)
	c.followSkills(w)
	c.Quickbar = slices.Clone(c.Quickbar)
	for i, s := range c.Quickbar {
		c.Quickbar[i] = Shortcut{
			w.CurrentName(content.SkillThing, s.Skill, c.Edition), w.CurrentName(content.ItemThing, s.Item, c.Edition),
		}
	}
	c.Edition = w.Edition()
	return edits
}

// Reference is a kind that a save names, and for an item how many of it that has.
type Reference struct {
	content.Name
	Amount int64
}

// References lists the kinds that c's save names, other than maps.
func (c *Character) References() []Reference {
	names := slices.Concat(c.skillNames(), c.traitNames())
	for _, p := range c.Quests {
		names = append(names, content.Name{Thing: content.QuestThing, Kind: p.Quest})
	}
	for _, s := range c.Quickbar {
		names = append(names, content.Name{Thing: content.SkillThing, Kind: s.Skill})
	}
	all := c.itemReferences()
	for _, n := range names {
		all = append(all, Reference{Name: n})
	}
	return all
}
