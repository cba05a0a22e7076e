package view

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/zoneio"
)

// firstViewBytes is the least room in the first view after an arrival.
const firstViewBytes = 8 << 10

// bytesPerView returns how many bytes one view may spend on entities.
func (v *Views) bytesPerView(p *viewer) int {
	bytes := 1 << 24
	if perSecond := v.z.Settings.ViewBytes; perSecond > 0 {
		bytes = perSecond * int(p.every) / int(v.rounds.rate) / (1 + int(v.level))
	}
	if p.first {
		return max(bytes, firstViewBytes)
	}
	return bytes
}

// degradation is what one level of overload saves. Each level also takes away some of a view's room.
type degradation struct {
	// edgeWait is how many views a change waits at the edge of sight. Nearer ones wait in proportion.
	edgeWait int
	// skipped is how many views in a row have only the viewer and its target.
	skipped int
}

var degradations = [zoneio.MaxDegradation + 1]degradation{{0, 0}, {4, 0}, {8, 1}, {16, 3}, {32, 7}}

// leastDelay returns a budget's delay, for views that are so many steps apart.
func (d degradation) leastDelay(apart entity.Step, sight int32) float32 {
	const mostApart = 20 // so that a client with a low view rate does not wait for many seconds
	return float32(d.edgeWait*int(min(apart, mostApart))) / float32(sight)
}

// budget shares out the room in one view. An entity must wait in proportion to its distance, and that proportion
// follows the demand. So the near are told often and the far seldom, and nobody has to be sorted.
type budget struct {
	delay        float32 // steps to wait, for each unit of distance
	room, wanted int
	withheld     bool
}

// ripe reports whether an entity at a distance has waited long enough.
func (b *budget) ripe(distance int32, waited entity.Step) bool {
	return float32(int64(waited)) >= b.delay*float32(distance+proto.UnitsPerCell)
}

// fits counts the demand for some bytes, and reports whether they go in this view.
func (b *budget) fits(size int) bool {
	fits := b.wanted < b.room
	b.wanted, b.withheld = b.wanted+size, b.withheld || !fits
	return fits
}

// roomForNewcomers returns how many of so many go in this view. They always get a little, or changes could keep them
// out for good. They claim at most half, or those who are near would stand still while a crowd is being told.
func (b *budget) roomForNewcomers(waiting, sizeOfEach int, saved bool) int {
	fit := min(waiting, (1+count(saved))*max(b.room-b.wanted, b.room/8)/sizeOfEach+1)
	b.wanted, b.withheld = b.wanted+min(waiting*sizeOfEach, b.room/2), b.withheld || fit < waiting
	return fit
}

// saveForNewcomers makes their claim in a view that does not look for them. The next then has twice the room for them.
func (b *budget) saveForNewcomers() { b.wanted, b.withheld = b.wanted+b.room/2, true }

// nextDelay aims at a little less than the room, as what does not fit is cut off whatever its distance.
func (b *budget) nextDelay() float32 {
	const least, aim = 1.0 / (1 << 10), 0.85
	if !b.withheld {
		return 0
	}
	demand := min(float32(b.wanted)/(aim*float32(b.room)), 4)
	return max(b.delay, least) * (0.75 + demand/4)
}
