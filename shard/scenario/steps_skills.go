package scenario

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/suggest"
)

// skillsArea is skills, mana and the quickbar.
func skillsArea() area {
	return area{
		title: "Skills",
		actions: []action{
			{"cast", "SKILL [NAME...]", "Casts a skill, on a target if one is named.", func(s *stage, a *actor, args []string) {
				s.do(a, "cast {skill: %q target: %d}", args[0], s.find(a, args[1:]...))
			}},
			{"throw", "SKILL X,Y", "Casts a projectile in a direction, such as `1,0`.", func(s *stage, a *actor, args []string) {
				s.do(a, "cast {skill: %q direction_x: %d direction_y: %d}", args[0], s.cell(args[1]).X, s.cell(args[1]).Y)
			}},
			{"skills", "", "Shows the skillbook, and what each locked skill requires.", tellSkills},
			{"vigour", "", "Shows mana, cooldowns, buffs, and any stun or root.", tellVigour},
			{"assign", "SLOT [skill|item KIND]", "Fills a slot of the quickbar, or empties it.", assign},
			{"quickbar", "", "Shows the quickbar.", tellQuickbar},
		},
		traits: []trait{{"skills", "SKILL,...", "Skills that it has been taught.", teach}},
		event:  narrateSkills,
	}
}

func teach(s *stage, c *saved.Character, value string) {
	kinds := map[string]bool{}
	for _, skill := range s.World.Skills {
		kinds[skill.Kind] = true
	}
	for kind := range strings.SplitSeq(content.Key(value), ",") {
		if !kinds[kind] {
			s.fail("there is no skill %q%s", kind, suggest.Hint(kind, slices.Sorted(maps.Keys(kinds))))
		}
		c.Lessons = append(c.Lessons, saved.Lesson{Skill: kind})
	}
}

func assign(s *stage, a *actor, args []string) {
	if len(args) == 1 {
		s.do(a, "assign {slot: %d}", s.number(args[0]))
		return
	}
	s.checkUsage(a.name+" assign", "SLOT skill|item KIND", args)
	s.do(a, "assign {slot: %d %s: %q}", s.number(args[0]), args[1], args[2])
}

func narrateSkills(s *stage, a *actor, event *proto.Event) {
	switch what := event.What.(type) {
	case *proto.Event_Cast:
		switch {
		case !s.speaksFor(a, what.Cast.Caster):
		case what.Cast.Target == 0:
			s.tell("%s casts %s", a.names[what.Cast.Caster], what.Cast.Skill)
		default:
			s.tell("%s casts %s on %s", a.names[what.Cast.Caster], what.Cast.Skill, a.names[what.Cast.Target])
		}
	case *proto.Event_Heal:
		if s.speaksFor(a, what.Heal.Target) {
			s.tell("%s heals %s by %d", a.who(what.Heal.Healer), a.names[what.Heal.Target], what.Heal.Amount)
		}
	case *proto.Event_Push:
		if pushed := a.who(what.Push.Target); pushed == a.name || s.actors[pushed] == nil {
			s.tell("%s is pushed to %s", pushed, cells(what.Push.X, what.Push.Y))
		}
	case *proto.Event_Projectile:
		narrateProjectile(s, a, what.Projectile)
	}
}

// projectileEvent is a launch or an end.
type projectileEvent struct {
	id, time uint64
	x, y     int32
	ended    bool
}

// narrateProjectile tells of each event once, for the first who has seen it.
func narrateProjectile(s *stage, a *actor, p *proto.Projectile) {
	event := projectileEvent{p.Id, p.Time, p.X, p.Y, p.Ended}
	toldBy := func(other *actor) bool { return (*stateOf[map[projectileEvent]bool](other))[event] }
	if slices.ContainsFunc(s.cast, toldBy) {
		return
	}
	told := stateOf[map[projectileEvent]bool](a)
	if *told == nil {
		*told = map[projectileEvent]bool{}
	}
	(*told)[event] = true
	switch {
	case !p.Ended:
		s.tell("%s flies from %s, for up to %d ms", cmp.Or(p.Look, p.Skill), cells(p.X, p.Y), p.Expires-p.Time)
	case p.Target != 0:
		s.tell("%s reaches %s", p.Skill, a.who(p.Target))
	default:
		s.tell("%s falls at %s", p.Skill, cells(p.X, p.Y))
	}
}

func tellSkills(s *stage, a *actor, _ []string) {
	s.mustHaveArrived(a)
	var parts []string
	for _, skill := range a.Skillbook.GetSkills() {
		if skill.Locked {
			parts = append(parts, fmt.Sprintf("%s (needs %s)", skill.Kind, strings.Join(skill.Requires, " and ")))
		} else {
			parts = append(parts, skill.Kind)
		}
	}
	s.tell("%s's skills: %s", a.name, cmp.Or(strings.Join(parts, ", "), "none"))
}

func tellVigour(s *stage, a *actor, _ []string) {
	s.mustHaveArrived(a)
	v := a.Vigour
	line := fmt.Sprintf("%s was told of %d/%d mana", a.name, v.GetMana(), v.GetMaxMana())
	add := func(words string, until uint64) {
		if until != 0 {
			line += fmt.Sprintf(", %s %d ms", words, int64(until)-int64(s.Now))
		}
	}
	for _, spell := range v.GetCooldowns() {
		add(spell.Skill+" cools for", spell.Until)
	}
	for _, spell := range v.GetBuffs() {
		add(spell.Skill+" lasts", spell.Until)
	}
	add("stunned for", v.GetStunnedUntil())
	add("rooted for", v.GetRootedUntil())
	s.tell("%s", line)
}

func tellQuickbar(s *stage, a *actor, _ []string) {
	s.mustHaveArrived(a)
	line := ""
	for _, slot := range a.Skillbook.GetQuickbar() {
		line += fmt.Sprintf(" %d=%s", slot.Slot, slot.Skill+slot.Item)
	}
	s.tell("%s's quickbar:%s", a.name, line)
}
