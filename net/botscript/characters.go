package botscript

import (
	"slices"
	"strings"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/luatask"
)

func chooseClass(c *call) (any, reason) {
	kind := strings.ToLower(c.args.Text(1, maxName))
	return true, c.persist(func() reason {
		why := c.do(client.ChooseClass(kind))
		chosen := func(class *proto.Class) bool { return class.Kind == kind }
		if why == linkLost && slices.ContainsFunc(c.view().Sheet.GetClasses(), chosen) {
			return done
		}
		return repeatable(why)
	})
}

func sheet(c *call) []any {
	s := c.view().Sheet
	stats, classes, offers := luatask.Table{}, luatask.Table{}, []any{}
	for _, stat := range s.GetStats() {
		stats = append(stats, stat.Kind, stat.Value)
	}
	for _, class := range s.GetClasses() {
		classes = append(classes, class.Kind, true)
	}
	for _, class := range s.GetOffers() {
		offers = append(offers, class.Kind)
	}
	return []any{luatask.Table{"stats", stats, "classes", classes, "offers", offers}}
}

func (c *call) isOwnPet(e *client.Entity) bool { return e.Appearance.GetOwner() == c.view().Self }

func pets(c *call) []any { return []any{c.list(target{call: c, kind: -1, fits: c.isOwnPet})} }

func order(c *call) (any, reason) {
	name := c.args.Text(1, maxName)
	number, known := proto.PetOrder_Order_value[strings.ToUpper(name)]
	if !known {
		c.args.Fail("the order must be follow, stay, attack or dismiss, not %q", name)
	}
	what, t := proto.PetOrder_Order(number), c.targetOr(2, c.isOwnPet)
	if what == proto.PetOrder_ATTACK {
		t = c.target(2, c.mayFight)
	}
	return true, c.persist(func() reason {
		switch e := t.find(); {
		case e == nil:
			return notInSight
		case what == proto.PetOrder_ATTACK:
			return repeatable(c.do(client.OrderPet(0, what, e.ID)))
		case what == proto.PetOrder_DISMISS:
			return c.do(client.OrderPet(e.ID, what, 0))
		case c.args.Has(2):
			return repeatable(c.do(client.OrderPet(e.ID, what, 0)))
		}
		return repeatable(c.do(client.OrderPet(0, what, 0)))
	})
}
