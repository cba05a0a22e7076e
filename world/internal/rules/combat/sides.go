package combat

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/zone"
)

// Hostile reports whether a and b are on sides that may fight. A pet is on its owner's.
func (r *Rules) Hostile(a, b *entity.Entity) bool {
	if !b.CanFight() {
		return false
	}
	a, b = r.z.Master(a), r.z.Master(b)
	switch {
	case a == b, a.Faction != nil && b.Faction != nil && !a.Faction.Fights(b.Faction.Kind):
		return false
	case a.Player != nil && b.Player != nil:
		return r.z.Map.PvP && !a.InPartyWith(b)
	}
	return true
}

// MayAttack returns why an attacker may do no harm to a target now, whatever the distance.
func (r *Rules) MayAttack(attacker, target *entity.Entity) zone.Refusal {
	switch {
	case !r.Hostile(attacker, target):
		return zone.Refuse(proto.Reason_NOT_HOSTILE)
	case target.Immune:
		return zone.Refuse(proto.Reason_IMMUNE)
	}
	return zone.Accepted
}

// SetImmune makes e immune to attacks, or ends that.
func (r *Rules) SetImmune(e *entity.Entity, immune bool) {
	appearance := e.Appearance
	appearance.Immune = immune
	r.z.SetAppearance(e, appearance)
}
