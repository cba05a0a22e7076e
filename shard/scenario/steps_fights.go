package scenario

import (
	"fmt"
	"math"
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/saved"
)

// fightsArea is levels, health, blows and death.
func fightsArea() area {
	return area{
		title: "Fights",
		actions: []action{
			{"target", "[NAME...]", "Selects a target, or none.",
				func(s *stage, a *actor, args []string) { s.do(a, "target: %d", s.find(a, args...)) }},
			{"attack", "NAME...", "Strikes once.",
				func(s *stage, a *actor, args []string) { s.do(a, "attack: %d", s.find(a, args...)) }},
			{"release", "", "Leaves the corpse, as a ghost.", func(s *stage, a *actor, _ []string) { s.do(a, "release {}") }},
			{"revive", "at_corpse|by_healer|here|in_town", "Comes back to life.",
				func(s *stage, a *actor, args []string) { s.do(a, "revive: %s", strings.ToUpper(args[0])) }},
			{"smite", "BOT", "Kills a bot, or with a `*` at the end all whose names start so.",
				func(s *stage, a *actor, args []string) { s.do(a, "smite: %q", args[0]) }},
		},
		traits: []trait{
			{"level", "NUMBER", "Its level.", func(s *stage, c *saved.Character, value string) {
				c.Level = s.numberIn(value, 1, s.World.Player.MaxLevel)
				c.Experience = s.World.Player.ExperienceFor(c.Level)
			}},
			{"health", "NUMBER", "Its health, which is otherwise full.",
				func(s *stage, c *saved.Character, value string) { c.Health = s.numberIn(value, 1, math.MaxInt32) }},
		},
		event: narrateFights,
		look:  describeFighter,
		names: func(w *content.World, byKind map[string]string) {
			for kind, mob := range w.Mobs {
				byKind[kind] = mob.Name
			}
		},
	}
}

func narrateFights(s *stage, a *actor, event *proto.Event) {
	switch what := event.What.(type) {
	case *proto.Event_Hit:
		verb := map[bool]string{false: "hits", true: "kills"}[what.Hit.Fatal]
		attacker := a.who(what.Hit.Attacker)
		// A hit is told once, and not by every witness.
		if attacker == a.name || s.actors[attacker] == nil && what.Hit.Target == a.Arrival.Self {
			s.tell("%s", strings.TrimSuffix(fmt.Sprintf("%s %s %s with %d of %s",
				attacker, verb, a.names[what.Hit.Target], what.Hit.Damage, what.Hit.Skill), " of "))
		}
	case *proto.Event_Revived:
		s.tell("%s revives: %s", a.name, what.Revived.Way.Label())
	}
}

func describeFighter(_ *stage, a *actor, e *proto.Entity) string {
	if e.Kind >= proto.Kind_CORPSE {
		return ""
	}
	line := fmt.Sprintf(", %d/%d, %s", e.Status.Health, e.Status.MaxHealth, strings.ToLower(e.Status.State.String()))
	if e.Vx != 0 || e.Vy != 0 {
		line += fmt.Sprintf(", moving %.1f,%.1f", float64(e.Vx)/proto.UnitsPerCell, float64(e.Vy)/proto.UnitsPerCell)
	} else if e.Kind != proto.Kind_MOB {
		line += ", facing " + []string{"e", "se", "s", "sw", "w", "nw", "n", "ne"}[e.Status.Facing]
	}
	if e.Status.Target != 0 {
		line += ", targets " + a.names[e.Status.Target]
	}
	if e != a.me() {
		return line
	}
	for _, id := range a.Self.TargetedBy {
		line += ", targeted by " + a.names[id]
	}
	if a.Self.Experience > 0 {
		line += fmt.Sprintf(", level %d, xp %d/%d", e.Status.Level, a.Self.Experience, a.Self.NextLevel)
	}
	return line
}
