package loader

import (
	"cmp"

	"github.com/tickhold/tickhold/world/content"
)

func (r kindReader) readContainers() {
	readKinds(r, "container", r.manifest.Containers, func(kind string, one *content.Container, at locator) {
		r.names.noteOldNames("container", kind, one.Was, at("was"))
		one.Kind, one.Name = content.Key(kind), cmp.Or(one.Name, kind)
		r.world.Containers[one.Kind] = one
	})
}
