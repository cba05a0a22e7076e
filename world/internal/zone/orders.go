package zone

import (
	"reflect"

	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// HandleOrder declares the handler of one type of order. The character that it names need not be in the zone.
func HandleOrder[O zoneio.Order](z *State, handle func(saved.CharacterID, O)) {
	z.orders[reflect.TypeFor[O]()] = func(id saved.CharacterID, order zoneio.Order) { handle(id, order.(O)) }
}

// HandleCharacterOrder is [HandleOrder] for an order to a character in the zone. One that has crossed with the
// character's departure is dropped.
func HandleCharacterOrder[O zoneio.Order](z *State, handle func(*entity.Entity, O)) {
	HandleOrder(z, func(id saved.CharacterID, order O) {
		if e := z.Character(id); e != nil {
			handle(e, order)
		}
	})
}

// ApplyOrder calls the handler of an order.
func (z *State) ApplyOrder(id saved.CharacterID, order zoneio.Order) {
	z.orders[reflect.TypeOf(order)](id, order)
}
