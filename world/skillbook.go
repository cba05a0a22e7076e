package world

import "github.com/tickhold/tickhold/proto"

const quickbarSlots = 10

// quickbar returns e's own, or until it has changed a slot, the world's first skills.
func (z *Zone) quickbar(e *entity) []Shortcut {
	bar := make([]Shortcut, quickbarSlots)
	if copy(bar, e.player.Quickbar) == 0 {
		for i, s := range z.world.Skills[:min(len(z.world.Skills), quickbarSlots)] {
			bar[i].Skill = s.Kind
		}
	}
	return bar
}

func (z *Zone) assign(e *entity, slot int, to Shortcut) refusal {
	switch {
	case slot < 0 || slot >= quickbarSlots || to.Item != "" && (to.Skill != "" || z.world.Item(to.Item) == nil):
		return refuse(proto.Reason_INVALID)
	case to.Skill != "" && z.world.Skill(to.Skill) == nil:
		return refuse(proto.Reason_UNKNOWN_SKILL)
	}
	bar := z.quickbar(e)
	bar[slot] = to
	e.player.Quickbar, e.player.newSkillbook = bar, true
	z.saveSoon(e)
	return accepted
}

// repeatSkills has e's client told all about them again, if there is anything to tell.
func (z *Zone) repeatSkills(e *entity) {
	if p := e.player; len(z.world.Skills)+len(p.Quickbar) > 0 {
		p.newSkillbook, p.newVigour = true, true
	}
}

func (z *Zone) changedVigour(e *entity) {
	if len(z.world.Skills) > 0 {
		e.player.newVigour = true
		z.saveSoon(e)
		z.hurry(e)
	}
}

func (z *Zone) skillbook(e *entity) *proto.Skillbook {
	book := new(proto.Skillbook)
	for _, s := range z.world.Skills {
		book.Skills = append(book.Skills, &proto.Skill{
			Kind: s.Kind, Name: s.Name, Level: uint32(s.Level), Cost: uint32(s.Cost), CooldownMs: uint32(s.Cooldown.Milliseconds()),
			Range: uint32(units(s.Range)), Radius: uint32(units(s.Radius)), Friendly: s.Friendly(), Heals: s.Heals+s.Buff.Heals > 0,
			LastsMs: uint32(s.Buff.Lasts.Milliseconds()),
		})
	}
	for slot, s := range z.quickbar(e) {
		if s != (Shortcut{}) {
			book.Quickbar = append(book.Quickbar, &proto.Shortcut{Slot: uint32(slot), Skill: s.Skill, Item: s.Item})
		}
	}
	return book
}

func (z *Zone) vigour(e *entity) *proto.Vigour {
	running := func(all []Spell) (notices []*proto.Spell) {
		for _, s := range all {
			if s.Until > z.now && z.world.Skill(s.Skill) != nil {
				notices = append(notices, &proto.Spell{Skill: s.Skill, Until: uint64(s.Until)})
			}
		}
		return notices
	}
	return &proto.Vigour{
		Mana: uint32(z.mana(e)), MaxMana: uint32(z.maxMana(e)), ManaPerSecond: float32(z.world.Player.ManaRegen),
		Cooldowns: running(e.player.Cooldowns), Buffs: running(e.buffs.spells()),
	}
}
