package client

import "github.com/tickhold/tickhold/proto"

// PickUp returns the command to pick up an entity of the kind LOOT.
func PickUp(id uint64) *proto.Command {
	return &proto.Command{Action: &proto.Command_PickUp{PickUp: id}}
}

// Drop returns the command to put some of an item, or of "gold", on the ground.
func Drop(item string, count int64) *proto.Command {
	return &proto.Command{Action: &proto.Command_Drop{Drop: &proto.Goods{Item: item, Count: count}}}
}

// Use returns the command to use up one of an item.
func Use(item string) *proto.Command { return &proto.Command{Action: &proto.Command_Use{Use: item}} }

// Equip returns the command to wear an item.
func Equip(item string) *proto.Command {
	return &proto.Command{Action: &proto.Command_Equip{Equip: item}}
}

// Unequip returns the command to take an item off.
func Unequip(item string) *proto.Command {
	return &proto.Command{Action: &proto.Command_Unequip{Unequip: item}}
}

// Trade returns the command that asks an entity to trade or agrees to its asking,
// or with 0 calls the trade off.
func Trade(id uint64) *proto.Command { return &proto.Command{Action: &proto.Command_Trade{Trade: id}} }

// Offer returns the command that sets all that the character gives in its trade.
func Offer(goods ...*proto.Goods) *proto.Command {
	return &proto.Command{Action: &proto.Command_Offer{Offer: &proto.Offer{Goods: goods}}}
}

// Confirm returns the command to agree to the offers of one version of a trade.
func Confirm(version uint32) *proto.Command {
	return &proto.Command{Action: &proto.Command_Confirm{Confirm: version}}
}

// Conjure returns the test command that makes some of an item, or of any with "".
func Conjure(item string, count int64) *proto.Command {
	return &proto.Command{Action: &proto.Command_Conjure{Conjure: &proto.Goods{Item: item, Count: count}}}
}
