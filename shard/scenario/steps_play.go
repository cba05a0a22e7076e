package scenario

import (
	"fmt"
	"strings"

	"github.com/tickhold/tickhold/proto"
)

// playArea is movement, and the messages of a game's own.
func playArea() area {
	return area{
		title: "Moving",
		actions: []action{
			{"walk", "X,Y", "Starts to walk to a cell.", towards("walk")},
			{"steer", "X,Y", "Walks in a direction, such as `1,0`, until `0,0`.", towards("steer")},
			{"face", "X,Y", "Stops, and turns in a direction.", towards("face")},
			{"approach", "NAME...", "Walks up to something in sight. Time passes until it is reached.", approach},
			{"fight", "NAME...", "Chases and strikes something in sight. Time passes until one dies.", fight},
			{"teleport", "PLACE...", "Goes straight to a place.", toPlace("teleport")},
			{"visit", "NAME", "Goes straight to another character.",
				func(s *stage, a *actor, args []string) { s.do(a, "teleport_to: %q", args[0]) }},
			{"way", "PLACE...", "Asks the way to a place.", toPlace("ask_way")},
			{"shard", "NUMBER", "Changes to a shard of this map, or with 0 to any other.",
				func(s *stage, a *actor, args []string) { s.do(a, "change_shard: %d", s.number(args[0])) }},
			{"send", "MESSAGE [JSON...]", "Sends a message of the game's own.",
				func(s *stage, a *actor, args []string) {
					s.do(a, "message {name: %q json: %q}", args[0], strings.Join(args[1:], " "))
				}},
		},
		event: narratePlay,
	}
}

func towards(command string) func(*stage, *actor, []string) {
	return func(s *stage, a *actor, args []string) {
		cell := s.cell(args[0])
		s.do(a, "%s {x: %d y: %d}", command, cell.X, cell.Y)
	}
}

// toPlace leaves it to the server to judge a map and a cell, so that a scenario can show a refusal.
func toPlace(command string) func(*stage, *actor, []string) {
	return func(s *stage, a *actor, args []string) {
		const format = "%s {map: %q x: %d y: %d}"
		if len(args) == 2 && strings.Contains(args[1], ",") {
			cell := s.cell(args[1])
			s.do(a, format, command, args[0], cell.X, cell.Y)
			return
		}
		to := s.place(args)
		s.do(a, format, command, s.World.Maps[to.Map].Name, to.X, to.Y)
	}
}

func narratePlay(s *stage, a *actor, event *proto.Event) {
	switch what := event.What.(type) {
	case *proto.Event_Waypoint:
		way, door := what.Waypoint, ""
		if way.Barrier != nil {
			door = fmt.Sprintf(" and open %d,%d", way.Barrier.X, way.Barrier.Y)
		}
		s.tell("%s should go to %d,%d%s; the way is %.2f", a.name, way.Cell.X, way.Cell.Y, door, way.Distance)
	case *proto.Event_Message:
		s.tell("%s gets %s %s", a.name, what.Message.Name, what.Message.Json)
	case *proto.Event_Failure:
		if a.chase != nil && what.Failure.Seq > a.chase.before {
			a.chase.refused = true
		}
		s.tell("%s failed #%d: %s", a.name, what.Failure.Seq, what.Failure.Reason.Label())
	}
}
