package scenario

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/suggest"
)

// charactersArea is stats, classes, appearances, activities and pets.
func charactersArea() area {
	return area{
		title: "Stats, classes and pets",
		actions: []action{
			{"sheet", "", "Shows its classes, the stats that are shown, and whether it is protected.", tellSheet},
			{"class", "CLASS", "Makes a choice that is still open.",
				func(s *stage, a *actor, args []string) { s.do(a, "choose_class: %q", args[0]) }},
			{"cancel", "", "Stops casting, crafting or using an object.",
				func(s *stage, a *actor, _ []string) { s.do(a, "cancel {}") }},
			{"order", "follow|stay|attack|dismiss [NAME...]", "Orders its pets. The name is whom to attack, or the pet.",
				orderPets},
		},
		traits: []trait{{"class", "CLASS,...", "Its classes, with their kits.", startAs}},
		event:  narrateActivity,
		look:   describeAppearance,
	}
}

func startAs(s *stage, c *saved.Character, value string) {
	for kind := range strings.SplitSeq(content.Key(value), ",") {
		if s.World.Classes[kind] == nil {
			s.fail("there is no class %q%s", kind, suggest.Hint(kind, slices.Sorted(maps.Keys(s.World.Classes))))
		}
		if !c.StartAs(s.World, kind) {
			s.fail("%s is a second class for the choice %q", kind, s.World.Classes[kind].Choice)
		}
	}
}

func orderPets(s *stage, a *actor, args []string) {
	field := "pet"
	if args[0] == "attack" {
		field = "target"
	}
	s.do(a, "order_pet {order: %s %s: %d}", strings.ToUpper(args[0]), field, s.find(a, args[1:]...))
}

func tellSheet(s *stage, a *actor, _ []string) {
	s.mustHaveArrived(a)
	parts := []string{fmt.Sprintf("level %d", a.me().Status.Level)}
	for _, class := range a.Sheet.GetClasses() {
		parts = append(parts, class.Name)
	}
	for _, stat := range a.Sheet.GetStats() {
		parts = append(parts, fmt.Sprintf("%s %v", stat.Name, stat.Value))
	}
	for _, class := range a.Sheet.GetOffers() {
		parts = append(parts, "may become "+class.Name)
	}
	if a.me().Appearance.GetImmune() {
		parts = append(parts, "protected")
	}
	s.tell("%s's sheet: %s", a.name, strings.Join(parts, ", "))
}

func narrateActivity(s *stage, a *actor, event *proto.Event) {
	activity := event.GetActivity()
	if activity == nil || !s.speaksFor(a, activity.Actor) {
		return
	}
	who, doing := a.names[activity.Actor], strings.ToLower(activity.Sort.String())+" "+activity.Kind
	if activity.Interrupted {
		s.tell("%s stops %s", who, doing)
	} else {
		s.tell("%s begins %s, for %d ms", who, doing, activity.Ends-activity.Began)
	}
}

// describeAppearance leaves out a character's protection, which nearly every test would begin with.
func describeAppearance(_ *stage, a *actor, e *proto.Entity) (line string) {
	add := func(applies bool, words string) {
		if applies {
			line += ", " + words
		}
	}
	appearance := e.Appearance
	add(e.Kind < proto.Kind_MOB && e.Look != "", "looks like "+e.Look)
	add(appearance.GetFaction() != "", "of "+appearance.GetFaction())
	add(appearance.GetOwner() != 0, "pet of "+a.names[appearance.GetOwner()])
	add(appearance.GetStunned(), "stunned")
	add(appearance.GetRooted(), "rooted")
	add(appearance.GetImmune() && e.Kind == proto.Kind_MOB, "immune")
	add(appearance.GetShown() != "", "shows "+appearance.GetShown())
	return line
}
