package skills

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
)

const quickbarSlots = 10

// quickbar returns a copy of e's own, without the skills that it has lost. Until it has one, that is the first
// skills of its skillbook.
func (r *Rules) quickbar(e *entity.Entity) []saved.Shortcut {
	bar := make([]saved.Shortcut, quickbarSlots)
	copy(bar, e.Player.Quickbar)
	for i, shortcut := range bar {
		if s := r.z.World.Skill(shortcut.Skill); s != nil && !r.inSkillbook(e, s) {
			bar[i] = saved.Shortcut{}
		}
	}
	if len(e.Player.Quickbar) == 0 {
		book := r.skillsOf(e)
		for i, s := range book[:min(len(book), quickbarSlots)] {
			bar[i].Skill = s.Kind
		}
	}
	return bar
}

// addShortcut puts a skill in the first free slot, unless it has one.
func (r *Rules) addShortcut(e *entity.Entity, s *content.Skill) {
	bar, added := r.quickbar(e), saved.Shortcut{Skill: s.Kind}
	if free := slices.Index(bar, saved.Shortcut{}); free >= 0 && !slices.Contains(bar, added) {
		bar[free] = added
		e.Player.Quickbar = bar
	}
}

func (r *Rules) assign(by command.Request, c *proto.Command_Assign) zone.Refusal {
	e, to := by.Actor, saved.Shortcut{Skill: c.Assign.Skill, Item: c.Assign.Item}
	switch s := r.z.World.Skill(to.Skill); {
	case c.Assign.Slot >= quickbarSlots, to.Item != "" && (to.Skill != "" || r.z.World.Item(to.Item) == nil):
		return zone.Refuse(proto.Reason_INVALID)
	case to.Skill != "" && (s == nil || !r.inSkillbook(e, s)):
		return zone.Refuse(proto.Reason_UNKNOWN_SKILL)
	}
	bar := r.quickbar(e)
	bar[c.Assign.Slot] = to
	e.Player.Quickbar = bar
	r.skillbook.Resend(e)
	r.z.Saves.Soon(e)
	return zone.Accepted
}
