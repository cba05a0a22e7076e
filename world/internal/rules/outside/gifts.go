package outside

import (
	"fmt"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/saved"
)

// receiveGift leaves a gift waiting while the bag has no room for it, or the world lacks its item.
func (o *outside) receiveGift(e *entity.Entity, gift realmio.Gift) (done bool) {
	w := o.z.World
	goods := saved.Goods{Item: w.CurrentName(content.ItemThing, gift.Item, gift.Edition), Count: gift.Count}
	if !o.items.CanMake(goods) {
		o.fault("a gift of %d %s waits, as the world has no such item", goods.Count, goods.Item)
		return false
	}
	name := goods.Item
	if item := w.Item(goods.Item); item != nil {
		name = item.Name
	}
	refusal := o.items.Exchange(e, nil, []saved.Goods{goods}, "operator")
	switch {
	case refusal == zone.Accepted:
		o.tell(e, "The staff have given you %d %s.", goods.Count, name)
	case refusal.Reason == proto.Reason_BAG_FULL:
		o.tell(e, "A gift of %d %s waits until your bag has room for it.", goods.Count, name)
	}
	return refusal == zone.Accepted
}

func (o *outside) tell(e *entity.Entity, format string, args ...any) {
	o.z.Views.TellIfRoom(e, &proto.Event{What: &proto.Event_Notice{Notice: fmt.Sprintf(format, args...)}})
}
