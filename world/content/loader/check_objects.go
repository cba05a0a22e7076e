package loader

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/nav"
)

// withinReach returns the cells from which an object in an area may be used, were there no walls.
func withinReach(area nav.Rect) nav.Rect {
	const reach = 2 // the whole cells of content.ObjectReach
	last := nav.Cell{X: area.X + area.Width - 1, Y: area.Y + area.Height - 1}
	return aroundCells(reach, nav.Cell{X: area.X, Y: area.Y}, last)
}

// checkPlacements warns of the objects that nobody can walk up to, and of patrols that walls cut. It takes every
// door to be open.
func (c checker) checkPlacements(m *content.Map, walkable *nav.Catchment) {
	for _, p := range m.Placements {
		if !reachesInto(walkable, m, withinReach(p.Area)) {
			c.report.add(Warning, source{m.File, p.Line},
				"nobody can walk near enough to the object %q to use it; move it, or open a way", p.Object.Kind)
		}
	}
	for _, post := range m.Posts {
		cutOff := func(point nav.Cell) bool { return !m.Grid.Connected(post.Cell, point) }
		if at := slices.IndexFunc(post.Patrol, cutOff); at >= 0 {
			x, y := m.Coordinates(post.Patrol[at])
			c.report.add(Warning, source{m.File, post.Line},
				"the NPC %q cannot walk to (%d, %d) of its patrol; move that point, or open a way", post.NPC.Kind, x, y)
		}
	}
}

// checkObjects warns of the kinds and the states that play never brings about. The world must have no errors.
func (c checker) checkObjects() {
	if len(c.world.Objects) == 0 {
		c.checkUndefinedObjects()
		return
	}
	calls, starts := script.FindCalls(c.scripts), map[*content.Object][]string{}
	for _, m := range c.world.Maps {
		for _, p := range m.Placements {
			starts[p.Object] = append(starts[p.Object], p.State)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(c.world.Objects)) {
		o := c.world.Objects[kind]
		switch {
		case calls.MayName("place", kind): // in any state
		case starts[o] == nil:
			c.report.add(Warning, c.names.sources[o](),
				"the object %q is on no map; in Tiled, give an object the class %q and that name",
				kind, c.manifest.Tiled.Object.Class)
		default:
			c.checkStates(o, starts[o], calls)
		}
	}
}

func (c checker) checkStates(o *content.Object, starts []string, calls script.Calls) {
	for _, state := range o.StateNames() {
		if calls.MayName("set_state", state) {
			starts = append(starts, state)
		}
	}
	reached := statesAfter(o, starts...)
	for _, state := range o.StateNames() {
		if !reached[state] {
			c.report.add(Warning, c.names.sources[o]("states", state),
				"%s never gets to the state %q; add a use with to = %[2]q, or call game.set_state", o.Kind, state)
		}
	}
}

// checkUndefinedObjects warns of the first object on the maps of a world that defines none.
func (c checker) checkUndefinedObjects() {
	for _, d := range c.maps.drafts {
		for _, o := range d.Objects {
			if hasClass(o, c.manifest.Tiled.Object.Class) {
				c.report.add(Warning, source{d.file, o.Line},
					`%s is left out, as the world defines no objects; add objects.toml, or set tiled.object.class = ""`,
					describe("object", o))
				return
			}
		}
	}
}

// objectRecipes takes a use that a character can make once to give without limit.
func (c *questCheck) objectRecipes() (recipes []recipe) {
	for _, kind := range slices.Sorted(maps.Keys(c.world.Objects)) {
		for _, use := range c.world.Objects[kind].Uses {
			r, fault := recipeOfUse(&use), "nobody can get the items needed to use that object"
			if c.objects[kind] == reachable {
				recipes = append(recipes, r)
			} else {
				fault = "nobody can get to that object"
			}
			for _, drop := range use.Gives {
				if drop.Chance > 0 {
					c.hint(drop.Item, "the object %q gives it, but %s", kind, fault)
				}
			}
		}
	}
	return recipes
}

func recipeOfUse(use *content.ObjectUse) (r recipe) {
	if use.Needs != "" {
		r.needs = append(r.needs, amount{itemResource(use.Needs), 1})
	}
	for _, share := range use.Takes {
		r.needs = append(r.needs, amount{itemResource(share.Item), int64(share.Count)})
	}
	for _, drop := range use.Gives {
		if drop.Chance > 0 {
			r.gives = append(r.gives, amount{itemResource(drop.Item), unlimited})
		}
	}
	if use.Experience > 0 {
		r.gives = append(r.gives, amount{experience, unlimited})
	}
	return r
}
