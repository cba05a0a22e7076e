package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
)

// objectsArea is NPCs and their quests.
func objectsArea() area {
	return area{
		title: "NPCs and quests",
		actions: []action{
			{"talk", "NAME...", "Talks to an NPC.",
				func(s *stage, a *actor, args []string) { s.do(a, "talk: %d", s.find(a, args...)) }},
			{"choose", "NUMBER", "Picks a choice of the dialogue, from 1.", func(s *stage, a *actor, args []string) {
				number := stateOf[talkState](a).dialogue.GetNumber()
				s.do(a, "choose {dialogue: %d choice: %d}", number, uint32(s.number(args[0])-1))
			}},
			{"journal", "", "Shows the quests under way, and those on offer.", tellJournal},
			{"abandon", "QUEST", "Gives up a quest.",
				func(s *stage, a *actor, args []string) { s.do(a, "abandon: %q", args[0]) }},
		},
		event: narrateObjects,
		names: func(w *content.World, byKind map[string]string) {
			for kind, npc := range w.NPCs {
				byKind[kind] = npc.Name
			}
		},
	}
}

// talkState is the latest dialogue that a client was sent.
type talkState struct{ dialogue *proto.Dialogue }

func narrateObjects(s *stage, a *actor, event *proto.Event) {
	if d := event.GetDialogue(); d != nil {
		stateOf[talkState](a).dialogue = d
		tellDialogue(s, a, d)
	}
}

func tellDialogue(s *stage, a *actor, d *proto.Dialogue) {
	if d.Npc == 0 {
		s.tell("%s's talk is over", a.name)
		return
	}
	line := fmt.Sprintf("%s to %s: %s", a.names[d.Npc], a.name, d.Text)
	for _, c := range d.Choices {
		line += " [" + c.Text + "]"
	}
	for i, w := range slices.Concat(d.Sells, d.Buys) {
		verb := map[bool]string{true: "sells", false: "buys"}[i < len(d.Sells)]
		line += fmt.Sprintf(" (%s %s for %d)", verb, w.Item.Name, w.Price)
	}
	s.tell("%s", line)
}

func tellJournal(s *stage, a *actor, _ []string) {
	s.mustHaveArrived(a)
	s.tell("%s has finished %d", a.name, a.Journal.GetFinished())
	for _, t := range slices.Concat(a.Journal.GetTasks(), a.Journal.GetLeads()) {
		s.tell("%s's %s: %s, %d/%d; %s %s at %s %d,%d", a.name, t.Quest, cmp.Or(t.Text, "on offer"), t.Have, t.Need,
			strings.ToLower(t.Goal.String()), t.Target, t.Place.GetMap(), t.Place.GetX(), t.Place.GetY())
	}
}
