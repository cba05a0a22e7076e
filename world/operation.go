package world

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
)

// Verb is the kind of an [Operation].
type Verb uint8

// The verbs, each with the fields of [Operation] that it reads.
const (
	Inspect  Verb = iota
	Move          // Map, Cell
	Kill          // nothing
	Raise         // nothing
	Announce      // Text
	Halt          // nothing
)

// Operation is the order by which an operator acts on a character. The zone
// reports [Operated].
type Operation struct {
	Verb Verb
	Map  string
	Cell nav.Cell
	Text string
}

// Operated gives a character as it is after an [Operation].
type Operated struct {
	Character Character
	Refusal   proto.Reason
}

func (Operation) order() {}
func (Operated) news()   {}

func (z *Zone) operate(e *entity, op Operation) proto.Reason {
	switch op.Verb {
	case Move:
		return z.setOut(e, Trip{Purpose: Moved, Map: op.Map, Cell: op.Cell}).reason
	case Kill:
		if !e.alive() {
			return proto.Reason_DEAD
		}
		if z.kill(e, ""); e.alive() {
			return proto.Reason_CANCELLED
		}
	case Raise:
		return z.raise(e)
	case Halt:
		z.halt(e)
		z.endTrade(e, proto.Trade_CALLED_OFF)
	case Announce:
		z.tell(e, &proto.Event{What: &proto.Event_Announcement{Announcement: op.Text}})
	}
	return proto.Reason_NONE
}

// raise revives e where it is, with no wait and out of turn.
func (z *Zone) raise(e *entity) proto.Reason {
	switch p := e.player; {
	case e.alive():
		return proto.Reason_NOT_DEAD
	case p.trip != nil:
		return proto.Reason_IN_TRANSIT
	}
	if e.player.revival = (revival{way: proto.Revival_BY_OPERATOR}); !z.resurrect(e) {
		return proto.Reason_CANCELLED
	}
	return proto.Reason_NONE
}
