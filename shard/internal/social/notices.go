package social

import (
	"fmt"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
)

var rankNames = map[proto.Member_Rank]string{
	proto.Member_ORDINARY: "an ordinary member", proto.Member_OFFICER: "an officer", proto.Member_LEADER: "the leader",
}

// tellChanges tells the members of a group what has been done to them. Each node tells its own characters.
func (e *groupEditor) tellChanges(was, to Group) {
	is, label, by := to.normalized(), "the "+was.Circle.Label(), ""
	if was.Name != "" {
		label += " " + was.Name
	}
	if at := was.indexOf(to.ChangedBy); at >= 0 {
		by = was.Members[at].Name
	}
	for _, m := range was.Members {
		var text string
		switch at := is.indexOf(m.ID); {
		case m.ID == to.ChangedBy || at >= 0 && is.Members[at].Rank == m.Rank:
			continue
		case at >= 0:
			text = fmt.Sprintf("You are now %s of %s.", rankNames[is.Members[at].Rank], label)
		case by != "" && len(to.Members) == 0:
			text = fmt.Sprintf("%s has disbanded %s.", by, label)
		case by != "" && to.indexOf(m.ID) < 0:
			text = fmt.Sprintf("%s has removed you from %s.", by, label)
		default:
			text = fmt.Sprintf("You are no longer in %s.", label)
		}
		e.outbox.Messages = append(e.outbox.Messages, Notice(m.ID, text))
	}
}

// Notice returns a message that shows a character of this node a line from the server.
func Notice(to world.CharacterID, text string) Message {
	return Message{To: []world.CharacterID{to}, Notice: text, KeepForResume: true}
}

// Notify shows a character of this node a line from the server.
func (s *Service) Notify(id world.CharacterID, text string) {
	s.outbox.Messages = append(s.outbox.Messages, Notice(id, text))
}
