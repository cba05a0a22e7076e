// Package protection keeps a character that has just arrived or revived from being attacked before its player has
// seen anything. It lasts a few seconds, and ends when the character acts.
package protection

import (
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/combat"
	"github.com/tickhold/tickhold/world/internal/zone"
)

// Register adds protection to a zone.
func Register(z *rules.Zone, combat *combat.Rules) {
	timer := entity.NewTimer(z.Entities, func(e *entity.Entity) { combat.SetImmune(e, false) })
	end := func(e *entity.Entity) {
		timer.Cancel(e)
		combat.SetImmune(e, false)
	}
	begin := func(e *entity.Entity) {
		if lasts := z.World.Player.Protection; e.Player != nil && e.Alive() && lasts > 0 {
			combat.SetImmune(e, true)
			timer.Set(e, z.Now.Add(lasts))
		} else {
			end(e)
		}
	}
	z.On.Arrived.Subscribe(func(a zone.Arrival) { begin(a.Entity) })
	z.On.LifeChanged.Subscribe(begin)
	z.On.Acted.Subscribe(end)
}
