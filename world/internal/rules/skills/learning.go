package skills

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
)

// lockedSkills has a bit for each of the world's skills whose requirements a character does not meet.
type lockedSkills uint64

const _ = lockedSkills(1 << (content.MaxSkills - 1)) // there are enough bits

func (r *Rules) lockedOf(e *entity.Entity) (locked lockedSkills) {
	for i, s := range r.z.World.Skills {
		if r.stats.Meets(e, &s.Requires) != zone.Accepted {
			locked |= 1 << i
		}
	}
	return locked
}

// hasLearnt reports whether a character has a skill, whatever that requires.
func hasLearnt(e *entity.Entity, s *content.Skill) bool {
	for _, lesson := range e.Player.Lessons {
		if lesson.Skill == s.Kind {
			return !lesson.Forgotten
		}
	}
	return !s.Taught
}

// inSkillbook reports whether a character knows a skill, or lacks only a level or a stat for it.
func (r *Rules) inSkillbook(e *entity.Entity, s *content.Skill) bool {
	return hasLearnt(e, s) && r.stats.Meets(e, &content.Requirements{Classes: s.Requires.Classes}) == zone.Accepted
}

// Knows returns why a character cannot cast a skill, whatever it can pay.
func (r *Rules) Knows(e *entity.Entity, s *content.Skill) zone.Refusal {
	if !r.inSkillbook(e, s) || e.Level < s.Level {
		return zone.Refuse(proto.Reason_UNKNOWN_SKILL)
	}
	return r.stats.Meets(e, &s.Requires)
}

// Learn teaches a character a skill whose requirements it meets, and puts that on its quickbar.
func (r *Rules) Learn(e *entity.Entity, s *content.Skill) zone.Refusal {
	if refused := r.stats.Meets(e, &s.Requires); refused != zone.Accepted {
		return refused
	}
	if hasLearnt(e, s) {
		return zone.Refuse(proto.Reason_ALREADY_KNOWN)
	}
	r.record(e, saved.Lesson{Skill: s.Kind})
	r.addShortcut(e, s)
	return zone.Accepted
}

// Forget takes a skill from a character until it is taught again. Its cooldown and its buffs run on.
func (r *Rules) Forget(e *entity.Entity, s *content.Skill) zone.Refusal {
	if !hasLearnt(e, s) {
		return zone.Refuse(proto.Reason_UNKNOWN_SKILL)
	}
	r.record(e, saved.Lesson{Skill: s.Kind, Forgotten: true})
	return zone.Accepted
}

func (r *Rules) record(e *entity.Entity, lesson saved.Lesson) {
	p := e.Player
	p.Quickbar = r.quickbar(e) // so that the other skills keep their slots
	p.Lessons = slices.DeleteFunc(slices.Clone(p.Lessons), func(l saved.Lesson) bool { return l.Skill == lesson.Skill })
	p.Lessons = append(p.Lessons, lesson)
	r.z.Saves.ThisStep(e)
	r.skillbook.Flush(e)
}

// followClass gives the skills of a character's classes a place on its own quickbar, if it has one.
func (r *Rules) followClass(e *entity.Entity) {
	c := r.casters.Of(e)
	c.pool, c.locked = r.poolOf(e), r.lockedOf(e) // the class may have changed no stat
	for _, s := range r.z.World.Skills {
		if len(e.Player.Quickbar) > 0 && len(s.Requires.Classes) > 0 && r.inSkillbook(e, s) {
			r.addShortcut(e, s)
		}
	}
	r.resend(e)
}
