package saved

import (
	"slices"

	"github.com/tickhold/tickhold/world/content"
)

// Edits is what following a world has done to a character.
type Edits struct {
	Renamed  []RenamedGoods
	TakenOff []*content.Item
	Steps    []StepChange
}

// FollowKinds gives c's items, skills and quests the names and the rules that they have in w. The caller must book
// what was renamed. A character that comes from a later edition, on a node that has reloaded first, stays as it is.
func (c *Character) FollowKinds(w *content.World) (edits Edits) {
	if c.Edition > w.Edition() {
		return edits
	}
	c.Bag, edits.Renamed = c.Bag.renamed(w, c.Edition)
	c.Bag, edits.TakenOff = c.Bag.refitted(w)
	edits.Steps = c.followQuests(w)
	c.Cooldowns, c.Buffs = renamedSpells(w, c.Cooldowns, c.Edition), renamedSpells(w, c.Buffs, c.Edition)
	c.Quickbar = slices.Clone(c.Quickbar)
	for i, s := range c.Quickbar {
		c.Quickbar[i] = Shortcut{
			w.CurrentName(content.SkillThing, s.Skill, c.Edition), w.CurrentName(content.ItemThing, s.Item, c.Edition),
		}
	}
	c.Edition = w.Edition()
	return edits
}

// renamedSpells keeps the later end of two that have become one.
func renamedSpells(w *content.World, spells []Spell, edition int) (renamed []Spell) {
	for _, s := range spells {
		s.Skill = w.CurrentName(content.SkillThing, s.Skill, edition)
		if at := slices.IndexFunc(renamed, func(other Spell) bool { return other.Skill == s.Skill }); at >= 0 {
			renamed[at].Until = max(renamed[at].Until, s.Until)
		} else {
			renamed = append(renamed, s)
		}
	}
	return renamed
}
