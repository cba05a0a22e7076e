package loader

import (
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/script"
)

// checkScriptNames warns of calls that will fail when they run, as they name something that the world does not have.
// It needs a world without errors, in which every kind has been read.
func (c checker) checkScriptNames() {
	for _, file := range c.scripts {
		for _, written := range script.WrittenNames(file) {
			if hint, missing := c.isMissing(written.Thing, written.Name); missing {
				c.report.add(Warning, source{file.File, written.Line},
					"this call will fail, as there is no %s %q%s", written.Thing, written.Name, hint)
			}
		}
	}
}

func (c checker) isMissing(thing, name string) (hint string, missing bool) {
	switch {
	case name == "" || thing == "state": // which states there are depends on the object
		return "", false
	case thing == content.MapThing && c.world.Map(name) == nil:
		return c.world.SuggestMap(name), true
	case thing == content.MapThing || c.names.defined[content.Name{Thing: thing, Kind: content.Key(name)}]:
		return "", false
	}
	return c.names.suggest(name, c.names.kinds[thing]), true
}
