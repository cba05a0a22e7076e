package scenario

import (
	"fmt"
	"slices"

	"github.com/tickhold/tickhold/proto"
)

// skillsArea is skills, mana and the quickbar.
func skillsArea() area {
	return area{
		title: "Skills",
		actions: []action{
			{"cast", "SKILL [NAME...]", "Casts a skill, on a target if one is named.", func(s *stage, a *actor, args []string) {
				s.do(a, "cast {skill: %q target: %d}", args[0], s.find(a, args[1:]...))
			}},
			{"vigour", "", "Shows mana, cooldowns and buffs.", tellVigour},
			{"assign", "SLOT [skill|item KIND]", "Fills a slot of the quickbar, or empties it.", assign},
			{"quickbar", "", "Shows the quickbar.", tellQuickbar},
		},
		event: narrateSkills,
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
		s.tell("%s casts %s on %s", a.names[what.Cast.Caster], what.Cast.Skill, a.names[what.Cast.Target])
	case *proto.Event_Heal:
		s.tell("%s heals %s by %d", a.who(what.Heal.Healer), a.names[what.Heal.Target], what.Heal.Amount)
	}
}

func tellVigour(s *stage, a *actor, _ []string) {
	s.mustHaveArrived(a)
	v := a.Vigour
	line := fmt.Sprintf("%s was told of %d/%d mana", a.name, v.GetMana(), v.GetMaxMana())
	for i, spell := range slices.Concat(v.GetCooldowns(), v.GetBuffs()) {
		verb := map[bool]string{true: "cools for", false: "lasts"}[i < len(v.Cooldowns)]
		line += fmt.Sprintf(", %s %s %d ms", spell.Skill, verb, int64(spell.Until)-int64(s.Now))
	}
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
