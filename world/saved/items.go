package saved

import (
	"maps"
	"slices"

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
	edits.RenamedStored = c.followContainers(w)
	c.ItemCooldowns = slices.Clone(c.ItemCooldowns)
	for i, cooldown := range c.ItemCooldowns { // the group of an item that names none is its kind
		c.ItemCooldowns[i].Group = w.CurrentName(content.ItemThing, cooldown.Group, c.Edition)
	}
	var recipes []string
	for _, kind := range c.Recipes {
		recipes = append(recipes, w.CurrentName(content.RecipeThing, kind, c.Edition))
	}
	slices.Sort(recipes)
	c.Recipes = slices.Compact(recipes)
}

// itemReferences lists the items, stats, containers and recipes that c's save refers to.
func (c *Character) itemReferences() (all []Reference) {
	add := func(thing, kind string, amount int64) {
		all = append(all, Reference{content.Name{Thing: thing, Kind: kind}, amount})
	}
	stacks := slices.Clone(c.Bag.Stacks)
	for _, container := range c.Containers {
		add(content.ContainerThing, container.Kind, 0)
		stacks = append(stacks, container.Stacks...)
	}
	for _, s := range stacks {
		add(content.ItemThing, s.Item, s.Count)
		if s.Instance != nil {
			for _, stat := range slices.Sorted(maps.Keys(s.Instance.Rolls)) {
				add(content.StatThing, stat, 0)
			}
		}
	}
	for _, kind := range c.Recipes {
		add(content.RecipeThing, kind, 0)
	}
	return all
}
