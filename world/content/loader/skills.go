package loader

import (
	"cmp"
	"slices"

	"github.com/tickhold/tickhold/world/content"
)

// maxSkills keeps a skillbook within a frame.
const maxSkills = 64

func (r kindReader) readSkills() {
	readKinds(r, "skill", r.manifest.Skills, func(kind string, s *content.Skill, at locator) {
		r.names.noteOldNames("skill", kind, s.Was, at("was"))
		s.Kind, s.Name, s.MaxDamage = content.Key(kind), cmp.Or(s.Name, kind), cmp.Or(s.MaxDamage, s.MinDamage)
		r.report.checkStats(content.Stats{MinDamage: s.MinDamage, MaxDamage: s.MaxDamage}, at(), kind)
		switch player := &r.world.Player; {
		case len(r.world.Skills) == maxSkills:
			r.report.add(Error, at(), "%s: a world has at most %d skills", kind, maxSkills)
		case len(s.Name) > maxKindSize:
			r.report.add(Error, at("name"), "a skill's name has at most %d bytes", maxKindSize)
		case s.Friendly() && s.MaxDamage+s.Buff.Hurts > 0:
			r.report.add(Error, at(), `%s: a skill with affects = "friends" cannot hurt`, kind)
		case !s.Friendly() && s.Heals+s.Buff.Heals > 0:
			r.report.add(Error, at(), `%s: a skill that heals needs affects = "friends"`, kind)
		case !s.Friendly() && s.Range+s.Radius == 0:
			r.report.add(Error, at(), `%s: a skill for enemies needs a range or a radius; `+
				`for one that is cast on oneself, write affects = "friends"`, kind)
		case s.Level > player.MaxLevel || s.Cost > player.Mana+(player.MaxLevel-1)*player.ManaPerLevel:
			r.report.add(Warning, at(), "%s: no character will ever have the level or the mana to cast it", kind)
		}
		r.world.Skills = append(r.world.Skills, s)
	})
	slices.SortStableFunc(r.world.Skills, func(a, b *content.Skill) int { return a.Level - b.Level })
}
