package zoneio

import (
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/nav"
)

// EntityID names an entity within one zone. It is never reused there, and 0 names nothing.
type EntityID uint64

// Command is what a client asks its character to do. command.proto says what each action does.
type Command struct {
	Seq uint32
	// Refused, if set, is why the command was refused on its way. The zone only answers it, which keeps the
	// answers in order.
	Refused proto.Reason
	Epoch   uint64
	Sender  Sender

	// Kind says which of the fields below is set.
	Kind      CommandKind
	Direction geom.Point
	Goal      nav.Cell
	Target    EntityID
	// Message has any other action. Nobody may change it.
	Message *proto.Command
}

// CommandKind tells the three most frequent commands from the rest. Those three are nearly all that clients send,
// so they are plain fields of a [Command], and cost no allocation.
type CommandKind uint8

// The kinds of command, each with its field of [Command].
const (
	Other  CommandKind = iota // Message
	Steer                     // Direction
	Walk                      // Goal
	Attack                    // Target
)

// Sender is what a zone needs to know of the account that sent a command.
type Sender struct {
	// MutedFor is how much longer it may not chat.
	MutedFor time.Duration
	// Tester is set if it may use the test commands.
	Tester bool
	// StaffCommand is set if it has a role, and has said one of the staff's commands.
	StaffCommand bool
}

// CommandOf returns the command in a message from a client.
func CommandOf(m *proto.Command) Command {
	c := Command{Seq: m.Seq, Epoch: m.Epoch}
	switch a := m.Action.(type) {
	case *proto.Command_Steer:
		c.Kind, c.Direction = Steer, geom.Point{X: a.Steer.GetX(), Y: a.Steer.GetY()}
	case *proto.Command_Walk:
		c.Kind, c.Goal = Walk, nav.Cell{X: a.Walk.GetX(), Y: a.Walk.GetY()}
	case *proto.Command_Attack:
		c.Kind, c.Target = Attack, EntityID(a.Attack)
	case nil:
		c.Refused = proto.Reason_INVALID
	default:
		c.Message = m
	}
	return c
}

// MaxOffer is how many kinds of goods one side of a trade may offer.
const MaxOffer = 16

// Stops reports whether c only has its character stand still.
func (c *Command) Stops() bool { return c.Kind == Steer && c.Direction == geom.Point{} }
