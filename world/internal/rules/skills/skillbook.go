package skills

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
)

const quickbarSlots = 10

// quickbar returns e's own, or until it has changed a slot, the world's first skills.
func (r *Rules) quickbar(e *entity.Entity) []saved.Shortcut {
	bar, all := make([]saved.Shortcut, quickbarSlots), r.z.World.Skills
	copy(bar, e.Player.Quickbar)
	if len(e.Player.Quickbar) == 0 {
		for i, s := range all[:min(len(all), quickbarSlots)] {
			bar[i].Skill = s.Kind
		}
	}
	return bar
}

func (r *Rules) assign(by command.Request, c *proto.Command_Assign) zone.Refusal {
	e, to := by.Actor, saved.Shortcut{Skill: c.Assign.Skill, Item: c.Assign.Item}
	switch {
	case c.Assign.Slot >= quickbarSlots, to.Item != "" && (to.Skill != "" || r.z.World.Item(to.Item) == nil):
		return zone.Refuse(proto.Reason_INVALID)
	case to.Skill != "" && r.z.World.Skill(to.Skill) == nil:
		return zone.Refuse(proto.Reason_UNKNOWN_SKILL)
	}
	bar := r.quickbar(e)
	bar[c.Assign.Slot] = to
	e.Player.Quickbar = bar
	r.skillbook.Resend(e)
	r.z.Saves.Soon(e)
	return zone.Accepted
}

// resend has e's client told all about skills again, if there is anything to tell.
func (r *Rules) resend(e *entity.Entity) {
	if len(r.z.World.Skills)+len(e.Player.Quickbar) > 0 {
		r.skillbook.Resend(e)
		r.vigour.Resend(e)
	}
}

// vigourChanged follows a change of a character's mana, cooldowns or buffs.
func (r *Rules) vigourChanged(e *entity.Entity) {
	if len(r.z.World.Skills) > 0 {
		r.z.Saves.Soon(e)
		r.vigour.Flush(e)
	}
}

func (r *Rules) writeSkillbook(f view.Frame) {
	book := new(proto.Skillbook)
	for _, s := range r.z.World.Skills {
		book.Skills = append(book.Skills, &proto.Skill{
			Kind: s.Kind, Name: s.Name, Level: uint32(s.Level), Cost: uint32(s.Cost),
			CooldownMs: uint32(s.Cooldown.Milliseconds()), LastsMs: uint32(s.Buff.Lasts.Milliseconds()),
			Range: uint32(geom.Units(s.Range)), Radius: uint32(geom.Units(s.Radius)),
			Friendly: s.Friendly(), Heals: s.Heals+s.Buff.Heals > 0,
		})
	}
	for slot, s := range r.quickbar(f.Entity) {
		if s != (saved.Shortcut{}) {
			book.Quickbar = append(book.Quickbar, &proto.Shortcut{Slot: uint32(slot), Skill: s.Skill, Item: s.Item})
		}
	}
	f.Add(&proto.View{Skillbook: book})
}

func (r *Rules) writeVigour(f view.Frame) {
	running := func(all []saved.Spell) (messages []*proto.Spell) {
		for _, s := range all {
			if s.Until > r.z.Now && r.z.World.Skill(s.Skill) != nil {
				messages = append(messages, &proto.Spell{Skill: s.Skill, Until: uint64(s.Until)})
			}
		}
		return messages
	}
	e := f.Entity
	f.Add(&proto.View{Vigour: &proto.Vigour{
		Mana: uint32(r.Mana(e)), MaxMana: uint32(r.maxMana(e)), ManaPerSecond: float32(r.z.World.Player.ManaRegen),
		Cooldowns: running(e.Player.Cooldowns), Buffs: running(r.spellsOn(e)),
	}})
}
