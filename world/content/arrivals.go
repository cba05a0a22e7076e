package content

import (
	"fmt"

	"github.com/tickhold/tickhold/world/nav"
)

// checkArrivals warns of each warp whose coordinates lie inside a warp. That one does not fire for whoever arrives,
// so it neither leads them on nor back. A door has no coordinates, and arrives where it must.
func (l *loader) checkArrivals() {
	for _, d := range l.drafts {
		for i, warp := range d.warps {
			o, to := d.warpObjects[i], l.drafts[warp.To.Map]
			inside := to.result.Grid.WarpAt(warp.To.Cell)
			if inside == nav.NoWarp || l.manifest.Tiled.Door.leads(o) {
				continue
			}
			object := to.warpObjects[inside]
			other := fmt.Sprintf("%s of %s:%d", describe("warp", object), to.file, object.Line)
			x, y := to.result.Coordinates(warp.To.Cell)
			l.report.add(Warning, source{d.file, o.Line},
				"%s arrives at (%d, %d) of %q, inside %s, which fires only after a step off it and back; %s",
				describe("warp", o), x, y, to.result.Name, other, betterArrival(to.result, warp.To.Cell))
		}
	}
}

// betterArrival names the nearest cell that is in no warp, and that no wall separates from c.
func betterArrival(m *Map, c nav.Cell) string {
	advice, least := "move one of them", int32(suggestionRange*suggestionRange+1)
	for other := range around([]nav.Cell{c}, suggestionRange).Cells {
		dx, dy := other.X-c.X, other.Y-c.Y
		if dx*dx+dy*dy < least && m.Grid.Connected(c, other) && m.Grid.WarpAt(other) == nav.NoWarp {
			x, y := m.Coordinates(other)
			advice, least = fmt.Sprintf("(%d, %d) is outside it", x, y), dx*dx+dy*dy
		}
	}
	return advice
}
