package botscript

import (
	"strings"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
)

// target is what a script has named: one entity, or the nearest with a name or of a type.
type target struct {
	call *call // that seeks it
	name string
	kind proto.Kind // -1 unless the name is that of a type
	// fits leaves out what the action cannot be done to.
	fits func(*client.Entity) bool
	// avoids, if set, picks out those that will do only if no other does.
	avoids func(*client.Entity) bool
	// id is the entity that was named or found, and arrival the number of the view that it is from.
	id      uint64
	arrival int
	fixed   bool // no other entity will do
}

// target reads an argument that names a target.
func (c *call) target(i int, fits func(*client.Entity) bool) target {
	t := target{call: c, kind: -1, fits: fits, arrival: c.inbox.arrivals}
	c.args.Unwrap(i, "id")
	if c.args.IsNumber(i) {
		t.id, t.fixed = c.args.ID(i), true
		return t
	}
	t.name = c.args.Text(i, maxName)
	for number, name := range proto.Kind_name {
		if strings.EqualFold(name, t.name) {
			t.kind = proto.Kind(number)
		}
	}
	return t
}

// targetOr reads one that is optional. With none, any entity that fits will do.
func (c *call) targetOr(i int, fits func(*client.Entity) bool) target {
	if !c.args.Has(i) {
		return target{call: c, kind: -1, fits: fits}
	}
	return c.target(i, fits)
}

func (t *target) matches(e *client.Entity, self uint64) bool {
	if t.fixed {
		return e.ID == t.id
	}
	named := t.name == "" || e.Kind == t.kind || strings.EqualFold(e.Name, t.name) ||
		e.Loot != nil && strings.EqualFold(e.Loot.GetGoods().GetItem(), t.name) ||
		e.Object != nil && strings.EqualFold(e.Object.Kind, t.name)
	return named && e.ID != self && (isAlive(e) || e.Kind == proto.Kind_CORPSE) && t.fits(e)
}

func (t *target) isAvoided(e *client.Entity) bool { return t.avoids != nil && t.avoids(e) }

// find returns a target's entity, or nil. It keeps to the one that it found before while that will do.
func (t *target) find() *client.Entity {
	c := t.call
	view := c.view()
	if t.arrival == c.inbox.arrivals && t.id != 0 {
		if e := view.Entity(t.id); e != nil && t.matches(e, view.Self) && (t.fixed || !t.isAvoided(e)) {
			return e
		}
	}
	if t.fixed {
		return nil
	}
	c.args.Charge(len(view.Entities) / entitiesPerInstruction)
	e := c.controls.Nearest(func(e *client.Entity) bool { return t.matches(e, view.Self) && !t.isAvoided(e) })
	if e == nil && t.avoids != nil {
		e = c.controls.Nearest(func(e *client.Entity) bool { return t.matches(e, view.Self) })
	}
	if e != nil {
		t.id, t.arrival = e.ID, c.inbox.arrivals
	}
	return e
}

// reach walks until a target is within so many units, and returns it.
func (t *target) reach(units uint32) (*client.Entity, reason) {
	c := t.call
	chasedTo := nav.Cell{X: -1}
	for {
		e := t.find()
		switch {
		case e == nil:
			return nil, notInSight
		case e.Object == nil && c.controls.Reaches(e, units), e.Object != nil && c.touches(e.Object, units):
			return e, done
		case c.expired():
			c.halt()
			return nil, timedOut
		}
		there, found := c.controls.PlaceOf(e).Cell(), true
		if e.Object != nil {
			there, found = c.placeToUse(e)
		}
		if !found {
			return nil, refusal(proto.Reason_NO_PATH)
		}
		if there != chasedTo || !c.moving() {
			chasedTo = there
			if why := repeatable(c.do(client.Walk(there))); why != done && why != cutShort {
				return nil, why
			}
		}
		c.await()
		if why := refusal(c.inbox.command.failure); why != done && why != cutShort {
			return nil, why
		}
	}
}
