package skills

import (
	"math"
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
)

// Mana is kept as the time at which it will be full, so it needs no timer.

func (r *Rules) maxMana(e *entity.Entity) int {
	return r.z.World.Player.Mana + (e.Level-1)*r.z.World.Player.ManaPerLevel
}

func (r *Rules) timeToRegain(mana int) clock.Time {
	return clock.Time(float64(mana) * 1000 / r.z.World.Player.ManaRegen)
}

// Mana returns what a character has now.
func (r *Rules) Mana(e *entity.Entity) int {
	missing := math.Ceil(float64(max(e.Player.ManaFullAt-r.z.Now, 0)) * r.z.World.Player.ManaRegen / 1000)
	return max(r.maxMana(e)-int(missing), 0)
}

// pay takes a skill's mana and starts its cooldown, if e is ready for it.
func (r *Rules) pay(e *entity.Entity, s *content.Skill) zone.Refusal {
	z, p := r.z, e.Player
	running := slices.DeleteFunc(slices.Clone(p.Cooldowns), func(c saved.Spell) bool { return c.Until <= z.Now })
	at := slices.IndexFunc(running, func(c saved.Spell) bool { return c.Skill == s.Kind })
	switch {
	case at >= 0:
		return z.RefuseUntil(proto.Reason_COOLDOWN, running[at].Until)
	case s.Cost > r.maxMana(e):
		return zone.Refuse(proto.Reason_NO_MANA)
	case s.Cost > r.Mana(e):
		return z.RefuseUntil(proto.Reason_NO_MANA, p.ManaFullAt-r.timeToRegain(r.maxMana(e)-s.Cost))
	}
	p.Cooldowns = append(running, saved.Spell{Skill: s.Kind, Until: z.Now.Add(s.Cooldown)}) //nolint:gocritic // a copy
	p.ManaFullAt = max(p.ManaFullAt, z.Now) + r.timeToRegain(s.Cost)
	r.vigourChanged(e)
	return zone.Accepted
}

// shortenWaits has no cooldown or lack of mana last longer than the world's rules, which may be new, can make it.
func (r *Rules) shortenWaits(e *entity.Entity) {
	z, p := r.z, e.Player
	p.ManaFullAt = min(p.ManaFullAt, z.Now+r.timeToRegain(r.maxMana(e)))
	for i, spell := range p.Cooldowns {
		if s := z.World.Skill(spell.Skill); s != nil && spell.Until > z.Now.Add(s.Cooldown) {
			p.Cooldowns = slices.Clone(p.Cooldowns)
			p.Cooldowns[i].Until = z.Now.Add(s.Cooldown)
		}
	}
}
