package saved

import (
	"slices"

	"github.com/tickhold/tickhold/world/content"
)

// Container is what a character keeps in one container other than its bag. Stacks is never changed in place.
type Container struct {
	Kind   string  `json:"kind"`
	Gold   int64   `json:"gold,omitempty"`
	Stacks []Stack `json:"items,omitempty"`
}

// Contents returns what is in the container.
func (c Container) Contents() Bag { return Bag{c.Gold, c.Stacks} }

// Stored returns what c has in the container of a kind.
func (c *Character) Stored(kind string) Bag {
	for _, container := range c.Containers {
		if container.Kind == kind {
			return container.Contents()
		}
	}
	return Bag{}
}

// Store replaces what c has in the container of a kind.
func (c *Character) Store(kind string, contents Bag) {
	c.Containers = slices.DeleteFunc(slices.Clone(c.Containers), func(old Container) bool { return old.Kind == kind })
	if contents.Gold != 0 || len(contents.Stacks) > 0 {
		c.Containers = append(c.Containers, Container{kind, contents.Gold, contents.Stacks})
	}
}

// StoredGoods lists what is in all of c's containers.
func (c *Character) StoredGoods() (all []Goods) {
	for _, container := range c.Containers {
		all = append(all, container.Contents().Goods()...)
	}
	return all
}

// followContainers renames the containers and what is in them. Two that have become one keep all that both held,
// and take no more while that is too much.
func (c *Character) followContainers(w *content.World) (renamed []RenamedGoods) {
	if c.Edition == w.Edition() {
		return nil
	}
	old := c.Containers
	c.Containers = nil
	for _, container := range old {
		kind := w.CurrentName(content.ContainerThing, container.Kind, c.Edition)
		contents, changes := container.Contents().renamed(w, c.Edition)
		other := c.Stored(kind)
		c.Store(kind, Bag{other.Gold + contents.Gold, slices.Concat(other.Stacks, contents.Stacks)})
		renamed = append(renamed, changes...)
	}
	return renamed
}
