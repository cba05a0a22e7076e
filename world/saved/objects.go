package saved

import (
	"slices"

	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
)

// ObjectState is the state in which one character has left a personal object. An object that is as it started
// has none.
type ObjectState struct {
	// Map is a [content.Key]. With Key, that of a [content.Placement], and Kind, it names the object.
	Map  string `json:"map"`
	Key  string `json:"key"`
	Kind string `json:"kind"`

	State string     `json:"state"`
	Since clock.Time `json:"since"`
}

func (c *Character) followObjects(w *content.World) {
	c.Objects = slices.Clone(c.Objects)
	for i := range c.Objects {
		o := &c.Objects[i]
		o.Map = w.CurrentName(content.MapThing, o.Map, c.Edition)
		o.Kind = w.CurrentName(content.ObjectThing, o.Kind, c.Edition)
	}
}

func (c *Character) objectTimes() (times []*clock.Time) {
	for i := range c.Objects {
		times = append(times, &c.Objects[i].Since)
	}
	return times
}
