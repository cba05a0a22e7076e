package gateway

import (
	"github.com/tickhold/tickhold/net/internal/scan"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
)

const field, sized = scan.Field, scan.Sized

// commonCommand decodes a ClientMessage that is a steer, a walk or an attack. Those
// are nearly all that clients send, and the generated code allocates for each.
func commonCommand(message []byte) (c world.Command, ok bool) {
	outer := scan.Of(message)
	if !outer.Next() || outer.Tag != 1*field+sized {
		return c, false
	}
	for f := scan.Of(outer.Bytes); f.Next(); {
		switch first := c.Action == 0; {
		case f.Tag == 1*field:
			c.Seq = uint32(f.Number)
		case f.Tag == 2*field:
			c.Epoch = f.Number
		case f.Tag == 3*field+sized && first && readVector(f.Bytes, &c):
			c.Action = world.Steer
		case f.Tag == 4*field+sized && first && readVector(f.Bytes, &c):
			c.Action = world.Walk
		case f.Tag == 7*field && first:
			c.Action, c.Entity = world.Attack, world.EntityID(f.Number)
		default:
			return c, false
		}
	}
	return c, c.Action != 0 && !outer.Next()
}

func readVector(message []byte, c *world.Command) (ok bool) {
	for f := scan.Of(message); f.Next(); {
		switch f.Tag {
		case 1 * field:
			c.X = f.Signed()
		case 2 * field:
			c.Y = f.Signed()
		default:
			return false
		}
	}
	return true
}

func commandOf(m *proto.Command) world.Command {
	c := world.Command{Seq: m.Seq, Epoch: m.Epoch}
	switch a := m.Action.(type) {
	case *proto.Command_Steer:
		c.Action, c.X, c.Y = world.Steer, a.Steer.X, a.Steer.Y
	case *proto.Command_Walk:
		c.Action, c.X, c.Y = world.Walk, a.Walk.X, a.Walk.Y
	case *proto.Command_Face:
		c.Action, c.X, c.Y = world.Face, a.Face.X, a.Face.Y
	case *proto.Command_Target:
		c.Action, c.Entity = world.Target, world.EntityID(a.Target)
	case *proto.Command_Attack:
		c.Action, c.Entity = world.Attack, world.EntityID(a.Attack)
	case *proto.Command_Say:
		c.Action, c.Text = world.Say, a.Say
	case *proto.Command_AskWay:
		c.Action, c.Text, c.X, c.Y = world.AskWay, a.AskWay.Map, a.AskWay.X, a.AskWay.Y
	case *proto.Command_ChangeShard:
		c.Action, c.Shard = world.ChangeShard, int(a.ChangeShard)
	case *proto.Command_ForceShard:
		c.Action, c.Shard = world.ForceShard, int(a.ForceShard)
	case *proto.Command_Release:
		c.Action = world.Release
	case *proto.Command_Revive:
		c.Action, c.Way = world.Revive, a.Revive
	case *proto.Command_Smite:
		c.Action, c.Text = world.Smite, a.Smite
	case *proto.Command_Teleport:
		c.Action, c.Text, c.X, c.Y = world.Teleport, a.Teleport.Map, a.Teleport.X, a.Teleport.Y
	case *proto.Command_TeleportTo:
		c.Action, c.Text = world.TeleportTo, a.TeleportTo
	case *proto.Command_PickUp:
		c.Action, c.Entity = world.PickUp, world.EntityID(a.PickUp)
	case *proto.Command_Drop:
		c.Action, c.Goods = world.Drop, goodsOf(a.Drop)
	case *proto.Command_Use:
		c.Action, c.Text = world.Use, a.Use
	case *proto.Command_Equip:
		c.Action, c.Text = world.Equip, a.Equip
	case *proto.Command_Unequip:
		c.Action, c.Text = world.Unequip, a.Unequip
	case *proto.Command_Trade:
		c.Action, c.Entity = world.Trade, world.EntityID(a.Trade)
	case *proto.Command_Offer:
		// One more than is allowed is enough to have it refused.
		c.Action, c.Goods = world.Offer, goodsOf(a.Offer.Goods[:min(len(a.Offer.Goods), world.MaxOffer+1)]...)
	case *proto.Command_Confirm:
		c.Action, c.Version = world.Confirm, a.Confirm
	case *proto.Command_Talk:
		c.Action, c.Entity = world.Talk, world.EntityID(a.Talk)
	case *proto.Command_Choose:
		c.Action, c.Version, c.X = world.Choose, a.Choose.Dialogue, int32(a.Choose.Choice)
	case *proto.Command_Buy:
		c.Action, c.Goods = world.Buy, goodsOf(a.Buy)
	case *proto.Command_Sell:
		c.Action, c.Goods = world.Sell, goodsOf(a.Sell)
	case *proto.Command_Abandon:
		c.Action, c.Text = world.Abandon, a.Abandon
	case *proto.Command_Message:
		c.Action, c.Text, c.Data = world.Message, a.Message.Name, a.Message.Json
	case *proto.Command_Cast:
		c.Action, c.Text, c.Entity = world.Cast, a.Cast.Skill, world.EntityID(a.Cast.Target)
	case *proto.Command_Assign:
		c.Action, c.X, c.Text, c.Data = world.Assign, int32(a.Assign.Slot), a.Assign.Skill, a.Assign.Item
	case *proto.Command_Chat:
		c.Action, c.X, c.Text, c.Data = world.Chat, int32(a.Chat.Channel), a.Chat.Text, a.Chat.To
	case *proto.Command_Petition:
		c.Action, c.X, c.Y, c.Data = world.Petition, int32(a.Petition.Circle), int32(a.Petition.Verb), a.Petition.Name
	case *proto.Command_Conjure:
		c.Action, c.Goods = world.Conjure, goodsOf(a.Conjure)
	default:
		c.Refused = proto.Reason_INVALID
	}
	return c
}

func goodsOf(list ...*proto.Goods) (goods []world.Goods) {
	for _, g := range list {
		goods = append(goods, world.Goods{Item: g.Item, Count: g.Count})
	}
	return goods
}
