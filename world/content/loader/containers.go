package loader

import (
	"cmp"

	"github.com/tickhold/tickhold/world/content"
)

// maxContainers bounds a character's save.
const maxContainers = 8

func (r kindReader) readContainers() {
	readKinds(r, "container", r.manifest.Containers, func(kind string, one *content.Container, at locator) {
		r.names.noteOldNames("container", kind, one.Was, at("was"))
		one.Kind, one.Name = content.Key(kind), cmp.Or(one.Name, kind)
		r.report.checkLength(one.Name, maxKindSize, at("name"))
		if len(r.world.Containers) == maxContainers {
			r.report.add(Error, at(), "%s: a world has at most %d containers", kind, maxContainers)
		} else if one.Everywhere && len(one.NPCs)+len(one.Objects) > 0 {
			r.report.add(Error, at("everywhere"), "%s is open everywhere, so it takes no npcs or objects", kind)
		}
		r.world.Containers[one.Kind] = one
		r.links = append(r.links, func() {
			for i := range one.NPCs {
				r.names.checkReference("npc", &one.NPCs[i], at("npcs"))
			}
			for i := range one.Objects {
				r.names.checkReference("object", &one.Objects[i], at("objects"))
			}
		})
	})
}
