package loader

import (
	"cmp"

	"github.com/tickhold/tickhold/world/content"
)

func (r kindReader) readRecipes() {
	readKinds(r, "recipe", r.manifest.Recipes, func(kind string, one *content.Recipe, at locator) {
		r.names.noteOldNames("recipe", kind, one.Was, at("was"))
		one.Kind, one.Name = content.Key(kind), cmp.Or(one.Name, kind)
		r.world.Recipes[one.Kind] = one
	})
}
