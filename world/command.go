package world

import (
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/zoneio"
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

func commandOf(in *zoneio.Command) Command {
	c := Command{Seq: in.Seq, Epoch: in.Epoch, Refused: in.Refused, MutedFor: in.Sender.MutedFor, ForStaff: in.Sender.StaffCommand}
	switch in.Kind {
	case zoneio.Steer:
		c.Action, c.X, c.Y = Steer, in.Direction.X, in.Direction.Y
	case zoneio.Walk:
		c.Action, c.X, c.Y = Walk, in.Goal.X, in.Goal.Y
	case zoneio.Attack:
		c.Action, c.Entity = Attack, in.Target
	}
	switch a := in.Message.GetAction().(type) {
	case *proto.Command_Steer:
		c.Action, c.X, c.Y = Steer, a.Steer.X, a.Steer.Y
	case *proto.Command_Walk:
		c.Action, c.X, c.Y = Walk, a.Walk.X, a.Walk.Y
	case *proto.Command_Face:
		c.Action, c.X, c.Y = Face, a.Face.X, a.Face.Y
	case *proto.Command_Target:
		c.Action, c.Entity = Target, EntityID(a.Target)
	case *proto.Command_Attack:
		c.Action, c.Entity = Attack, EntityID(a.Attack)
	case *proto.Command_Say:
		c.Action, c.Text = Say, a.Say
	case *proto.Command_AskWay:
		c.Action, c.Text, c.X, c.Y = AskWay, a.AskWay.Map, a.AskWay.X, a.AskWay.Y
	case *proto.Command_ChangeShard:
		c.Action, c.Shard = ChangeShard, int(a.ChangeShard)
	case *proto.Command_ForceShard:
		c.Action, c.Shard = ForceShard, int(a.ForceShard)
	case *proto.Command_Release:
		c.Action = Release
	case *proto.Command_Revive:
		c.Action, c.Way = Revive, a.Revive
	case *proto.Command_Smite:
		c.Action, c.Text = Smite, a.Smite
	case *proto.Command_Teleport:
		c.Action, c.Text, c.X, c.Y = Teleport, a.Teleport.Map, a.Teleport.X, a.Teleport.Y
	case *proto.Command_TeleportTo:
		c.Action, c.Text = TeleportTo, a.TeleportTo
	case *proto.Command_PickUp:
		c.Action, c.Entity = PickUp, EntityID(a.PickUp)
	case *proto.Command_Drop:
		c.Action, c.Goods = Drop, goodsOf(a.Drop)
	case *proto.Command_Use:
		c.Action, c.Text = Use, a.Use
	case *proto.Command_Equip:
		c.Action, c.Text = Equip, a.Equip
	case *proto.Command_Unequip:
		c.Action, c.Text = Unequip, a.Unequip
	case *proto.Command_Trade:
		c.Action, c.Entity = Trade, EntityID(a.Trade)
	case *proto.Command_Offer:
		// One more than is allowed is enough to have it refused.
		c.Action, c.Goods = Offer, goodsOf(a.Offer.Goods[:min(len(a.Offer.Goods), MaxOffer+1)]...)
	case *proto.Command_Confirm:
		c.Action, c.Version = Confirm, a.Confirm
	case *proto.Command_Talk:
		c.Action, c.Entity = Talk, EntityID(a.Talk)
	case *proto.Command_Choose:
		c.Action, c.Version, c.X = Choose, a.Choose.Dialogue, int32(a.Choose.Choice)
	case *proto.Command_Buy:
		c.Action, c.Goods = Buy, goodsOf(a.Buy)
	case *proto.Command_Sell:
		c.Action, c.Goods = Sell, goodsOf(a.Sell)
	case *proto.Command_Abandon:
		c.Action, c.Text = Abandon, a.Abandon
	case *proto.Command_Message:
		c.Action, c.Text, c.Data = Message, a.Message.Name, a.Message.Json
	case *proto.Command_Cast:
		c.Action, c.Text, c.Entity = Cast, a.Cast.Skill, EntityID(a.Cast.Target)
	case *proto.Command_Assign:
		c.Action, c.X, c.Text, c.Data = Assign, int32(a.Assign.Slot), a.Assign.Skill, a.Assign.Item
	case *proto.Command_Chat:
		c.Action, c.X, c.Text, c.Data = Chat, int32(a.Chat.Channel), a.Chat.Text, a.Chat.To
	case *proto.Command_Petition:
		c.Action, c.X, c.Y, c.Data = Petition, int32(a.Petition.Circle), int32(a.Petition.Verb), a.Petition.Name
	case *proto.Command_Conjure:
		c.Action, c.Goods = Conjure, goodsOf(a.Conjure)
	}
	if c.Action.ForTests() && !in.Sender.Tester {
		c.Refused = proto.Reason_FORBIDDEN
	}
	return c
}

func goodsOf(list ...*proto.Goods) (goods []Goods) {
	for _, g := range list {
		goods = append(goods, Goods{Item: g.Item, Count: g.Count})
	}
	return goods
}
