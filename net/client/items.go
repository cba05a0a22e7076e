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

// Goods returns an amount of an item, or of "gold", for a command.
func Goods(item string, count int64) *proto.Goods { return &proto.Goods{Item: item, Count: count} }

// Instance returns the one item with an id, for a command.
func Instance(id string) *proto.Goods { return &proto.Goods{Instance: id, Count: 1} }

// UseInstance returns the command to use the item with an id.
func UseInstance(id string) *proto.Command {
	return &proto.Command{Action: &proto.Command_UseInstance{UseInstance: id}}
}

// EquipInstance returns the command to wear the item with an id.
func EquipInstance(id string) *proto.Command {
	return &proto.Command{Action: &proto.Command_EquipInstance{EquipInstance: id}}
}

// DropInstance returns the command to put the item with an id on the ground.
func DropInstance(id string) *proto.Command {
	return &proto.Command{Action: &proto.Command_Drop{Drop: Instance(id)}}
}

// SellInstance returns the command to sell the item with an id to the NPC that the character talks with.
func SellInstance(id string) *proto.Command {
	return &proto.Command{Action: &proto.Command_Sell{Sell: Instance(id)}}
}

// Destroy returns the command to be rid of goods for good, even if they are bound.
func Destroy(goods *proto.Goods) *proto.Command {
	return &proto.Command{Action: &proto.Command_Destroy{Destroy: goods}}
}

// Craft returns the command to make something by a recipe, so many times over.
func Craft(recipe string, count uint32) *proto.Command {
	return &proto.Command{Action: &proto.Command_Craft{Craft: &proto.Craft{Recipe: recipe, Count: count}}}
}

// Deposit returns the command to move goods from the bag to a container that is open.
func Deposit(container string, goods *proto.Goods) *proto.Command {
	transfer := &proto.Transfer{Container: container, Goods: goods}
	return &proto.Command{Action: &proto.Command_Transfer{Transfer: transfer}}
}

// Withdraw returns the command to move goods from a container that is open to the bag.
func Withdraw(container string, goods *proto.Goods) *proto.Command {
	transfer := &proto.Transfer{Container: container, Goods: goods, Withdraw: true}
	return &proto.Command{Action: &proto.Command_Transfer{Transfer: transfer}}
}
