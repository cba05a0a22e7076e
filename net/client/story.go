package client

import "github.com/tickhold/tickhold/proto"

// Talk returns the command that begins a dialogue with an NPC.
func Talk(id uint64) *proto.Command { return &proto.Command{Action: &proto.Command_Talk{Talk: id}} }

// Choose returns the command that picks one of a dialogue's choices, counted from 0.
func Choose(d *proto.Dialogue, choice int) *proto.Command {
	return &proto.Command{
		Action: &proto.Command_Choose{Choose: &proto.Choose{Dialogue: d.Number, Choice: uint32(choice)}},
	}
}

// Buy returns the command to buy from the NPC of the latest dialogue.
func Buy(item string, count int64) *proto.Command {
	return &proto.Command{Action: &proto.Command_Buy{Buy: &proto.Goods{Item: item, Count: count}}}
}

// Sell returns the command to sell to the NPC of the latest dialogue.
func Sell(item string, count int64) *proto.Command {
	return &proto.Command{Action: &proto.Command_Sell{Sell: &proto.Goods{Item: item, Count: count}}}
}

// Abandon returns the command to give up a quest.
func Abandon(quest string) *proto.Command {
	return &proto.Command{Action: &proto.Command_Abandon{Abandon: quest}}
}

// Message returns the command that sends the world's scripts any JSON value, or "" for none.
func Message(name, json string) *proto.Command {
	return &proto.Command{Action: &proto.Command_Message{Message: &proto.GameMessage{Name: name, Json: json}}}
}
