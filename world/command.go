package world

import (
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
)

// Action is the kind of a command. command.proto says what each one does.
type Action uint8

// The actions, each with the fields of [Command] that it reads.
const (
	Steer       Action = iota + 1 // X, Y
	Walk                          // X, Y
	Face                          // X, Y
	Target                        // Entity
	Attack                        // Entity
	Say                           // Text, MutedFor, ForStaff
	AskWay                        // Text (a map), X, Y
	ChangeShard                   // Shard
	Release                       // nothing
	Revive                        // Way
	PickUp                        // Entity
	Drop                          // Goods
	Use                           // Text (an item)
	Equip                         // Text (an item)
	Unequip                       // Text (an item)
	Trade                         // Entity
	Offer                         // Goods
	Confirm                       // Version
	Talk                          // Entity
	Choose                        // Version (of the dialogue), X (the choice)
	Buy                           // Goods
	Sell                          // Goods
	Abandon                       // Text (a quest)
	Message                       // Text (its name), Data
	Conjure                       // Goods
	ForceShard                    // Shard
	Smite                         // Text (a character)
	Teleport                      // Text (a map), X, Y
	TeleportTo                    // Text (a character)
	Cast                          // Text (a skill), Entity
	Assign                        // X (the slot), Text (a skill), Data (an item)
	Chat                          // X (the channel), Text, Data (whom a whisper is for), MutedFor
	Petition                      // X (the circle), Y (the verb), Data (a name)
)

// Command is what a client asks its character to do.
type Command struct {
	Seq    uint32
	Epoch  uint64
	Action Action
	// Refused, if set, is why the command was refused on its way. The zone only
	// answers it, which keeps the answers in order.
	Refused proto.Reason

	X, Y   int32
	Entity EntityID
	Shard  int
	Text   string
	Way    proto.Revival
	// Goods has exactly one, but for an Offer. Nobody may change it.
	Goods   []Goods
	Version uint32
	// Data is unchecked. For a Message it is JSON.
	Data string
	// MutedFor is how much longer its account may not chat.
	MutedFor time.Duration
	// ForStaff marks a line that is one of the staff's commands, from an account with a role.
	ForStaff bool
}

// ForTests reports whether the action is one that players may not take.
func (a Action) ForTests() bool {
	return a == Conjure || a == ForceShard || a == Smite || a == Teleport || a == TeleportTo
}

func (a Action) movesValue() bool {
	return a == PickUp || a == Drop || a == Use || a == Confirm || a == Conjure
}

// needsNoBody reports whether the action is open in every state of life.
func (a Action) needsNoBody() bool {
	switch a {
	case AskWay, Smite, Abandon, Message, Say, Chat, Petition, Assign:
		return true
	}
	return false
}

func (c *Command) vector() Point  { return Point{c.X, c.Y} }
func (c *Command) cell() nav.Cell { return nav.Cell{X: c.X, Y: c.Y} }

// refusal is why a command did nothing. The zero value means that it was done.
type refusal struct {
	reason proto.Reason
	wait   Time // if waiting would help
}

var accepted refusal

func refuse(reason proto.Reason) refusal { return refusal{reason: reason} }

func (z *Zone) waitUntil(t Time) refusal { return refusal{proto.Reason_COOLDOWN, t - z.now} }

func (z *Zone) obey(e *entity, c *Command) refusal {
	switch {
	case c.Refused != proto.Reason_NONE:
		return refuse(c.Refused)
	case c.Epoch != e.player.Epoch:
		return refuse(proto.Reason_STALE_EPOCH)
	case z.config.Frozen && c.Action.movesValue():
		return refuse(proto.Reason_SAVES_BEHIND)
	}
	if reason := e.hindrance(c.Action); reason != proto.Reason_NONE {
		return refuse(reason)
	}
	switch c.Action {
	case Release:
		return z.release(e, c.Seq)
	case Revive:
		return z.revive(e, c.Way, c.Seq)
	case Smite:
		return z.smite(c.Text)
	case AskWay:
		return z.askWay(e, c)
	case Steer:
		z.steer(e, c.vector())
		return accepted
	case Walk:
		return z.walk(e, c.cell(), c.Seq)
	case Face:
		z.halt(e)
		z.face(e, c.vector())
		return accepted
	case Target:
		return z.choose(e, c.Entity)
	case Attack:
		return z.strike(e, c.Entity)
	case Say:
		return z.say(e, c)
	case Chat:
		return z.chat(e, Said{c.Seq, proto.Chat_Channel(c.X), c.Data, c.Text}, c.MutedFor)
	case Petition:
		return z.petition(e, Petitioned{c.Seq, proto.Roll_Circle(c.X), proto.Petition_Verb(c.Y), c.Data})
	case Cast:
		return z.cast(e, c.Text, c.Entity)
	case Assign:
		return z.assign(e, int(c.X), Shortcut{c.Text, c.Data})
	case Talk:
		return z.talk(e, c.Entity)
	case Choose:
		return z.reply(e, c.Version, int(c.X))
	case Abandon:
		return z.abandon(e, c.Text)
	case Message:
		return z.hearMessage(e, c.Text, c.Data)
	case ChangeShard, ForceShard:
		return z.changeShard(e, c)
	case Teleport:
		return z.teleport(e, c)
	case TeleportTo:
		return z.setOut(e, Trip{Purpose: ToCharacter, Seq: c.Seq, Name: c.Text})
	}
	return z.deal(e, c)
}

// deal obeys the commands about items.
func (z *Zone) deal(e *entity, c *Command) refusal {
	switch c.Action {
	case PickUp:
		return z.pickUp(e, c.Entity)
	case Drop:
		return z.drop(e, c.Goods[0])
	case Use:
		return z.use(e, c.Text)
	case Equip, Unequip:
		return z.wear(e, c.Text, c.Action == Equip)
	case Trade:
		return z.propose(e, c.Entity)
	case Offer:
		return z.offer(e, c.Goods)
	case Confirm:
		return z.confirm(e, c.Version)
	case Buy, Sell:
		return z.shop(e, c.Goods[0], c.Action == Buy)
	case Conjure:
		return z.conjure(e, c.Goods[0])
	}
	return refuse(proto.Reason_INVALID)
}

// hindrance returns what in the state of e's life keeps it from an action.
func (e *entity) hindrance(action Action) proto.Reason {
	forTheDead := action == Release || action == Revive
	forGhosts := action == Steer || action == Walk || action == Face
	switch {
	case action.needsNoBody():
	case e.alive() && forTheDead:
		return proto.Reason_NOT_DEAD
	case e.alive():
	case !forTheDead && (!forGhosts || e.life == Dead):
		return proto.Reason_DEAD
	case e.player.revival.waiting:
		return proto.Reason_REVIVING
	case e.life == Released || forTheDead && e.player.trip != nil:
		return proto.Reason_IN_TRANSIT
	}
	return proto.Reason_NONE
}

// placeOf returns the place that a command names.
func (z *Zone) placeOf(c *Command) (nav.Place, refusal) {
	m := z.world.Map(c.Text)
	switch {
	case m == nil:
		return nav.Place{}, refuse(proto.Reason_NO_SUCH_MAP)
	case !m.Grid.Free(c.cell()):
		return nav.Place{}, refuse(proto.Reason_BLOCKED)
	}
	return nav.Place{Map: m.Index, Cell: c.cell()}, accepted
}
