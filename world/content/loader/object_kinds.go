package loader

import (
	"cmp"

	"github.com/tickhold/tickhold/world/content"
)

func (r kindReader) readObjects() {
	readKinds(r, "object", r.manifest.Objects, func(kind string, one *content.Object, at locator) {
		r.names.noteOldNames("object", kind, one.Was, at("was"))
		one.Kind, one.Name = content.Key(kind), cmp.Or(one.Name, kind)
		r.world.Objects[one.Kind] = one
	})
}
