package gateway

import (
	"fmt"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
)

// chunkSize is how much of a map goes in one frame.
const chunkSize = proto.MaxServerFrame - 64

// endings puts the roster's reasons into words.
var endings = map[proto.Reason]string{
	proto.Reason_TAKEN_OVER:        "the character has been logged in from elsewhere",
	proto.Reason_SHUTTING_DOWN:     "the server is shutting down",
	proto.Reason_NO_SUCH_CHARACTER: "the account has no such character",
	proto.Reason_CHARACTER_ONLINE:  "the character is in the world",
	proto.Reason_KICKED:            "an operator has logged the character out",
	proto.Reason_BUSY:              "the character is being deleted",
	proto.Reason_SESSION_OVER:      "there is no such session to resume; log in again",
	proto.Reason_MAP_CLOSED:        "the world's start is closed for a few minutes, because its shards kept crashing",
	proto.Reason_SERVER_ERROR:      "the database failed",
}

func (s *session) startRoute(now time.Time, id world.CharacterID) {
	s.phase, s.seq, s.route = playing, 0, shard.NewRoute(id, s.newSink(), s.config.Limits.Queue)
	s.route.Resident, s.route.Serial, s.route.ViewRate = s.resident, s.gateway.serials.Add(1), s.viewRate
	s.sendToken(now, s.route.Serial)
}

func (s *session) enter(now time.Time, id world.CharacterID) {
	if s.owns(id) {
		s.startRoute(now, id)
		s.tellRoster(roster.Login{Route: s.route})
	}
}

func (s *session) leave() {
	s.phase = leaving
	s.tellRoster(roster.Logout{Route: s.route})
}

// ended handles the roster's last word on an Enter or a deletion.
func (s *session) ended(reason proto.Reason) {
	was := s.phase
	if was == over {
		return
	}
	switch s.phase, s.route = choosing, nil; {
	case reason == proto.Reason_TAKEN_OVER || reason == proto.Reason_KICKED || reason == proto.Reason_SHUTTING_DOWN:
		s.drop(reason, endings[reason])
	case reason == proto.Reason_SESSION_OVER:
		s.refuseLogin(sessionOver)
	case reason == proto.Reason_MAP_CLOSED:
		s.drop(reason, endings[reason])
	case reason != proto.Reason_NONE:
		s.refuse(reason, endings[reason])
	case was == amending:
		s.ask(amending, request{task: listCharacters, account: s.account})
	default:
		s.send(&proto.ServerMessage{Body: &proto.ServerMessage_Left{Left: &proto.Left{}}})
	}
}

// inOrder counts a command, and drops a client that has misnumbered it.
func (s *session) inOrder(seq uint32) bool {
	if s.seq++; seq != s.seq {
		s.drop(proto.Reason_GARBLED, fmt.Sprintf("command %d came when %d was due", seq, s.seq))
	}
	return s.phase != over
}

func (s *session) command(c world.Command) {
	if !s.inOrder(c.Seq) {
		return
	}
	if c.Action.ForTests() && !s.mayTest() {
		c.Refused = proto.Reason_FORBIDDEN
	}
	if c.Action == world.Say || c.Action == world.Chat {
		s.stamp(&c)
	}
	s.route.Push(c)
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

func (s *session) sendChunk(get *proto.GetMap) {
	data := s.gateway.world.Load().maps[string(get.Hash)].data
	if data == nil {
		s.refuse(proto.Reason_NO_SUCH_MAP, "no map has that hash")
		return
	}
	chunks := uint32((len(data) + chunkSize - 1) / chunkSize)
	if get.Chunk >= chunks {
		s.refuse(proto.Reason_INVALID, fmt.Sprintf("the map's chunks are 0 to %d", chunks-1))
		return
	}
	chunk := data[get.Chunk*chunkSize:]
	if chunk = chunk[:min(len(chunk), chunkSize)]; !s.visit.Fetch(s.heard, len(chunk)) {
		s.drop(proto.Reason_FLOODING, "too many maps have been fetched from your address; keep those that you have")
		return
	}
	s.send(&proto.ServerMessage{Body: &proto.ServerMessage_MapChunk{MapChunk: &proto.MapChunk{
		Hash: get.Hash, Chunk: get.Chunk, Chunks: chunks, Data: chunk,
	}}})
}
