package bot

import (
	"slices"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
)

// castSomething uses the first skill that is ready and of use against a foe, which may be
// nil, and reports whether there was one. It knows only what the skillbook says.
func (p *player) castSomething(b *Bot, foe *client.Entity) bool {
	view := b.session.View
	if b.session.Unanswered() > 0 {
		return false
	}
	now := view.Time(b.now)
	for _, s := range view.Skillbook.GetSkills() {
		cooling := func(c *proto.Spell) bool { return c.Skill == s.Kind && world.Time(c.Until) > now }
		if s.Level > view.Me().Level || s.Cost > view.Mana(now) ||
			slices.ContainsFunc(view.Vigour.GetCooldowns(), cooling) {
			continue
		}
		if target := p.targetFor(b, s, foe); target != nil {
			b.do(client.Cast(s.Kind, target.ID))
			return true
		}
	}
	return false
}

func (p *player) targetFor(b *Bot, s *proto.Skill, foe *client.Entity) *client.Entity {
	view := b.session.View
	switch {
	case s.Heals:
		return b.sight().nearest(func(e *client.Entity) bool {
			return e.State <= proto.State_FIGHTING && e.Health < e.MaxHealth*2/3 &&
				(e.ID == view.Self || b.isMate(e.Name) && b.sight().reaches(e, s.Range))
		})
	case foe == nil:
	case s.Friendly:
		return view.Me()
	case s.Range > 0 && b.sight().reaches(foe, s.Range), s.Range == 0 && b.sight().reaches(foe, s.Radius):
		return foe
	}
	return nil
}

func (b *Bot) isMate(name string) bool {
	return slices.ContainsFunc(b.session.Circles.Party, func(m *proto.Member) bool { return m.Name == name })
}
