package skills

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
)

// skillsOf returns those of a character's skillbook, in order of level.
func (r *Rules) skillsOf(e *entity.Entity) (book []*content.Skill) {
	for _, s := range r.z.World.Skills {
		if r.inSkillbook(e, s) {
			book = append(book, s)
		}
	}
	return book
}

// resend has e's client told all about skills again, if there is anything to tell.
func (r *Rules) resend(e *entity.Entity) {
	if len(r.z.World.Skills)+len(e.Player.Quickbar) > 0 || e.Held() {
		r.skillbook.Resend(e)
		r.vigour.Resend(e)
	}
}

// vigourChanged follows a change of a character's mana or cooldowns.
func (r *Rules) vigourChanged(e *entity.Entity) {
	r.z.Saves.Soon(e)
	if len(r.z.World.Skills) > 0 {
		r.vigour.Flush(e)
	}
}

func (r *Rules) writeSkillbook(f view.Frame) {
	book := new(proto.Skillbook)
	for _, s := range r.skillsOf(f.Entity) {
		m := s.Message(r.z.World)
		m.Locked = r.Knows(f.Entity, s) != zone.Accepted
		book.Skills = append(book.Skills, m)
	}
	for slot, s := range r.quickbar(f.Entity) {
		if s != (saved.Shortcut{}) {
			book.Quickbar = append(book.Quickbar, &proto.Shortcut{Slot: uint32(slot), Skill: s.Skill, Item: s.Item})
		}
	}
	f.Add(&proto.View{Skillbook: book})
}

func (r *Rules) writeVigour(f view.Frame) {
	z, e, p := r.z, f.Entity, r.poolOf(f.Entity)
	m := &proto.Vigour{
		Mana: uint32(r.Mana(e)), MaxMana: uint32(p.most), ManaPerSecond: float32(p.regen),
		StunnedUntil: uint64(r.effects.HeldUntil(e, saved.Stun)), RootedUntil: uint64(r.effects.HeldUntil(e, saved.Root)),
	}
	for _, c := range e.Player.Cooldowns {
		if c.Until > z.Now && z.World.Skill(c.Skill) != nil {
			m.Cooldowns = append(m.Cooldowns, &proto.Spell{Skill: c.Skill, Until: uint64(c.Until)})
		}
	}
	for _, b := range r.effects.Buffs(e) {
		if s := z.World.Skill(b.Skill); s != nil && b.Until > z.Now {
			spell := &proto.Spell{Skill: s.Kind, Until: uint64(b.Until), Name: s.Name, Harmful: !s.Friendly()}
			m.Buffs = append(m.Buffs, spell)
		}
	}
	f.Add(&proto.View{Vigour: m})
}
