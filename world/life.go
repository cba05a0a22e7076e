package world

import (
	"github.com/tickhold/tickhold/proto"
)

// setLife moves an entity on in the round, and ends what it was doing.
func (z *Zone) setLife(e *entity, life Life) {
	z.halt(e)
	z.aim(e, nil)
	z.shakeOff(e)
	z.timers.cancel(&e.timers[calmTimer])
	if e.life = life; e.buffs != nil {
		z.dropBuffs(e)
		z.changedBuffs(e)
	}
	z.changedStatus(e)
	if e.player != nil {
		z.endTrade(e, proto.Trade_CALLED_OFF)
		z.endTalk(e)
		z.setLevel(e, e.level)
		z.save(e)
	}
}
