package view

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/internal/entity"
)

// firstViewBytes is the least room in the first view after an arrival.
const firstViewBytes = 8 << 10

// bytesPerView returns how many bytes one view may spend on entities.
func (v *Views) bytesPerView(p *viewer) int {
	bytes := 1 << 24
	if perSecond := v.z.Settings.ViewBytes; perSecond > 0 {
		bytes = perSecond * int(p.every) / int(v.rounds.rate)
	}
	if p.first {
		return max(bytes, firstViewBytes)
	}
	return bytes
}

// budget shares out the room in one view. An entity must wait in proportion to its distance, and that proportion
// follows the demand. So the near are told often and the far seldom, and nobody has to be sorted.
type budget struct {
	viewer       *entity.Body
	target       entity.ID
	delay        float32 // steps to wait, for each unit of distance
	room, wanted int
	withheld     bool
}

// admits reports whether an entity's change goes in this view.
func (b *budget) admits(other *entity.Body, waited entity.Step, size int) bool {
	if other != b.viewer && other.ID != b.target {
		if b.delay > 0 {
			distance := other.Position.SquareDistance(b.viewer.Position) + proto.UnitsPerCell
			if float32(int64(waited)) < b.delay*float32(distance) {
				b.withheld = true
				return false
			}
		}
		if b.wanted >= b.room {
			b.wanted, b.withheld = b.wanted+size, true
			return false
		}
	}
	b.wanted += size
	return true
}

// nextDelay aims at a little less than the room, as what does not fit is cut off whatever its distance.
func (b *budget) nextDelay() float32 {
	const least, aim = 1.0 / (1 << 10), 0.85
	if !b.withheld {
		return 0
	}
	demand := min(float32(b.wanted)/(aim*float32(b.room)), 4)
	return max(b.delay, least) * (0.75 + demand/4)
}
