package saved

import (
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
)

// ItemCooldown is when a character can next use the items that share a cooldown.
type ItemCooldown struct {
	Group string     `json:"group"`
	Until clock.Time `json:"until"`
}

func (c *Character) itemTimes() (times []*clock.Time) {
	for i := range c.ItemCooldowns {
		times = append(times, &c.ItemCooldowns[i].Until)
	}
	return times
}

func (c *Character) followItems(w *content.World, edits *Edits) {
	c.Bag, edits.Renamed = c.Bag.renamed(w, c.Edition)
	c.Bag, edits.TakenOff = c.Bag.refitted(w)
}

// itemReferences lists the items, containers and recipes that c's save refers to.
func (c *Character) itemReferences() (all []Reference) {
	for _, s := range c.Bag.Stacks {
		all = append(all, Reference{content.Name{Thing: content.ItemThing, Kind: s.Item}, s.Count})
	}
	return all
}
