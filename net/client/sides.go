package client

import (
	"cmp"
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
)

// IsPrey reports whether an entity is a living wild mob that the character may attack now.
func (v *View) IsPrey(e *Entity) bool {
	if e.Kind != proto.Kind_MOB || e.State == proto.State_SLAIN || e.Appearance.GetImmune() ||
		e.Appearance.GetOwner() != 0 {
		return false
	}
	faction := e.Appearance.GetFaction()
	return faction == "" || v.Me().Appearance.GetFaction() == "" || slices.Contains(v.Sheet.GetEnemies(), faction)
}

// BlowCooldown returns the time between the character's blows.
func (v *View) BlowCooldown() time.Duration {
	return time.Duration(cmp.Or(v.Private.GetCooldownMs(), v.CooldownMs)) * time.Millisecond
}
