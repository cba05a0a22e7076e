package loader

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/nav"
)

// checkArrivals warns of each warp whose coordinates lie inside a warp. That one does not fire for whoever arrives,
// so it neither leads them on nor back. A door has no coordinates, and arrives where it must.
func (c checker) checkArrivals() {
	for _, d := range c.maps.drafts {
		for i, warp := range d.warps {
			o, to := d.warpObjects[i], c.maps.drafts[warp.To.Map]
			inside := to.result.Grid.WarpAt(warp.To.Cell)
			if inside == nav.NoWarp || c.manifest.Tiled.Door.leads(o) {
				continue
			}
			object := to.warpObjects[inside]
			other := fmt.Sprintf("%s of %s:%d", describe("warp", object), to.file, object.Line)
			x, y := to.result.Coordinates(warp.To.Cell)
			c.report.add(Warning, source{d.file, o.Line},
				"%s arrives at (%d, %d) of %q, inside %s, which fires only after a step off it and back; %s",
				describe("warp", o), x, y, to.result.Name, other, betterArrival(to.result, warp.To.Cell))
		}
	}
}

// betterArrival names the nearest cell that is in no warp, and that no wall separates from c.
func betterArrival(m *content.Map, c nav.Cell) string {
	advice, least := "move one of them", int32(suggestionRange*suggestionRange+1)
	for other := range aroundCells(suggestionRange, c).Cells {
		dx, dy := other.X-c.X, other.Y-c.Y
		if dx*dx+dy*dy < least && m.Grid.Connected(c, other) && m.Grid.WarpAt(other) == nav.NoWarp {
			x, y := m.Coordinates(other)
			advice, least = fmt.Sprintf("(%d, %d) is outside it", x, y), dx*dx+dy*dy
		}
	}
	return advice
}

// doorWords tells doors from other things that refer to each other, such as the points of a patrol.
var doorWords = regexp.MustCompile(`(?i)door|portal|warp|teleport|stair|ladder|exit|entrance|\bdest`)

// checkUnusedDoors warns, once, of an object that looks like a door in a world that has no rule for doors.
func (c checker) checkUnusedDoors() {
	if rules := c.manifest.Tiled.Door; rules.Class != "" || rules.Target != "" {
		return
	}
	for _, d := range c.maps.drafts {
		for _, o := range d.Objects {
			if _, err := c.warps.destinationText(o); err == nil {
				continue
			}
			class := cmp.Or(o.Class, o.TileClass)
			for _, p := range references(o) {
				found := d.objectsCalled(p.Value)
				if len(found) != 1 || !doorWords.MatchString(class+" "+o.Name+" "+p.Name) {
					continue
				}
				// A switch that opens a door refers to another kind of thing.
				if cmp.Or(found[0].Class, found[0].TileClass) == class || hasClass(o, c.manifest.Tiled.Warp.Class) {
					c.report.add(Warning, source{d.file, o.Line}, "%s refers to object %s, but leads nowhere; to make "+
						"it a door, add [tiled.door] with class = %q and target = %q to %s",
						describe(cmp.Or(class, "a shape"), o), p.Value, class, p.Name, manifestFile)
					return
				}
			}
		}
	}
}

// checkPatternIsUsed warns of a pattern that is so far off that it picks no warp at all.
func (c checker) checkPatternIsUsed() {
	hasWarps := func(d *draft) bool { return d.counts.Warps > 0 }
	if c.warps.pattern != nil && !slices.ContainsFunc(c.maps.drafts, hasWarps) {
		c.report.add(Warning, c.manifest.at("tiled", "warp", "pattern"),
			"tiled.warp.pattern matches no property of any object, so the world has no warps; "+
				"check it, and tiled.warp.class")
	}
}
