package botscript

import (
	"strings"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/nav"
)

// placeToUse returns a cell from which the bot can use an object, if it can walk to one.
func (c *call) placeToUse(e *client.Entity) (cell nav.Cell, found bool) {
	return c.view().Beside(e.Object, c.here())
}

// touches reports whether a cell of an object is at most so many units away, with no wall between.
func (c *call) touches(o *proto.Object, units uint32) bool {
	at := c.controls.PlaceOf(c.view().Me())
	for cell := range (nav.Rect{X: o.X, Y: o.Y, Width: int32(o.Width), Height: int32(o.Height)}).Cells {
		if at.Distance(geom.Centre(cell)) <= float64(units) && c.view().Area.Grid.ClearBetween(at.Cell(), cell) {
			return true
		}
	}
	return false
}

// mayGetTo reports whether an entity is an object that the bot can walk up to.
func (c *call) mayGetTo(e *client.Entity) bool {
	if e.Object == nil {
		return false
	}
	_, found := c.placeToUse(e)
	return found
}

// isInUse reports whether another character has begun to use a shared object, and so would finish first.
func (c *call) isInUse(e *client.Entity) bool {
	return !e.Object.Personal && c.inbox.inUse[e.ID] > c.view().Time(c.controls.Now())
}

// offers reports whether an entity is an object that now has a use of some name, or with "" any.
func (c *call) offers(e *client.Entity, action string) bool {
	offered := c.view().StateOf(e).GetAction()
	return offered != "" && (action == "" || strings.EqualFold(offered, action))
}

func interact(c *call) (any, reason) {
	action := c.args.textOr(2, "")
	t := c.target(1, func(e *client.Entity) bool {
		return c.offers(e, action) && c.mayGetTo(e)
	})
	t.avoids = c.isInUse
	c.setTimeout(3, actionTimeout)
	return true, c.persist(func() reason {
		if !t.fixed && !c.until(func() bool { return t.find() != nil }) {
			return notInSight
		}
		if e := t.find(); e != nil && !c.offers(e, action) {
			return refusal(proto.Reason_NOT_USABLE)
		}
		why := t.use()
		if !t.fixed && (why == notInSight || why == refusal(proto.Reason_NOT_USABLE)) { // another was quicker
			return cutShort
		}
		return why
	})
}

// use walks up to an object, and uses it once.
func (t *target) use() reason {
	object, why := t.reach(nearRange)
	if why != done {
		return why
	}
	c, id, before := t.call, object.ID, t.call.view().StateOf(object)
	mayChange := len(object.Object.States) > 1
	c.halt() // an object that takes no time does not stop its user
	why = c.perform(client.Interact(id))
	if mayChange && (why == done || why == refusal(proto.Reason_NOT_USABLE)) {
		// The view that shows a shared object's new state may still be on its way.
		enough := c.clock.played + pollPause
		c.until(func() bool {
			e := c.view().Entity(id)
			return e == nil || c.view().StateOf(e) != before || c.clock.played >= enough
		})
	}
	return retryOn(why, proto.Reason_OUT_OF_RANGE)
}
