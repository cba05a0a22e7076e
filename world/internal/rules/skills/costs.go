package skills

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
)

// A skill costs a character mana, items and its cooldown. It costs a mob only the cooldown.

func (r *Rules) cooldownsOf(e *entity.Entity) *[]saved.Spell {
	if e.Player != nil {
		return &e.Player.Cooldowns
	}
	return &r.casters.Of(e).cooldowns
}

// checkCosts returns why e cannot pay for a skill now.
func (r *Rules) checkCosts(e *entity.Entity, s *content.Skill) zone.Refusal {
	z := r.z
	for _, cooldown := range *r.cooldownsOf(e) {
		if cooldown.Skill == s.Kind && cooldown.Until > z.Now {
			return z.RefuseUntil(proto.Reason_COOLDOWN, cooldown.Until)
		}
	}
	if e.Player == nil {
		return zone.Accepted
	}
	lacks := func(share content.Share) bool { return e.Player.Bag.Count(share.Item) < int64(share.Count) }
	switch p := r.poolOf(e); {
	case s.Cost > p.most:
		return zone.Refuse(proto.Reason_NO_MANA)
	case s.Cost > r.Mana(e):
		return z.RefuseUntil(proto.Reason_NO_MANA, e.Player.ManaFullAt-p.timeToRegain(float64(p.most-s.Cost)))
	case slices.ContainsFunc(s.Uses, lacks):
		return zone.Refuse(proto.Reason_NOT_ENOUGH)
	}
	return zone.Accepted
}

// pay takes what checkCosts has found there: all of it, or with a refusal nothing.
func (r *Rules) pay(e *entity.Entity, s *content.Skill) zone.Refusal {
	z, p := r.z, e.Player
	if p != nil && len(s.Uses) > 0 {
		if refused := r.items.Exchange(e, saved.KitGoods(s.Uses), nil, "skill"); refused != zone.Accepted {
			return refused
		}
	}
	cooldowns := r.cooldownsOf(e)
	*cooldowns = slices.DeleteFunc(slices.Clone(*cooldowns), func(c saved.Spell) bool { return c.Until <= z.Now })
	*cooldowns = append(*cooldowns, saved.Spell{Skill: s.Kind, Until: z.Now.Add(s.Cooldown)})
	if p != nil {
		p.ManaFullAt = max(p.ManaFullAt, z.Now) + r.poolOf(e).timeToRegain(float64(s.Cost))
		r.vigourChanged(e)
	}
	return zone.Accepted
}

// shortenCooldowns has none last longer than its skill, which may be new, can make it.
func (r *Rules) shortenCooldowns(e *entity.Entity) {
	z, cooldowns := r.z, r.cooldownsOf(e)
	for i, spell := range *cooldowns {
		if s := z.World.Skill(spell.Skill); s != nil && spell.Until > z.Now.Add(s.Cooldown) {
			*cooldowns = slices.Clone(*cooldowns)
			(*cooldowns)[i].Until = z.Now.Add(s.Cooldown)
		}
	}
}
