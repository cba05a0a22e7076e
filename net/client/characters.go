package client

import "github.com/tickhold/tickhold/proto"

// ChooseClass returns the command to take one of the classes that the sheet offers.
func ChooseClass(kind string) *proto.Command {
	return &proto.Command{Action: &proto.Command_ChooseClass{ChooseClass: kind}}
}

// Select returns the command to make an entity the character's target, or with 0 to have none.
func Select(id uint64) *proto.Command {
	return &proto.Command{Action: &proto.Command_Target{Target: id}}
}

// Cancel returns the command to stop casting, crafting or using an object.
func Cancel() *proto.Command {
	return &proto.Command{Action: &proto.Command_Cancel{Cancel: &proto.Cancel{}}}
}

// OrderPet returns the command that tells a pet what to do, or with 0 all of them. Only an attack has a target.
func OrderPet(pet uint64, order proto.PetOrder_Order, target uint64) *proto.Command {
	return &proto.Command{Action: &proto.Command_OrderPet{
		OrderPet: &proto.PetOrder{Pet: pet, Order: order, Target: target},
	}}
}
